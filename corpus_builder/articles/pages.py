"""A saved web page's address, date, headline and main text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import lxml.html
import orjson
from lxml import etree
from lxml.html import HtmlElement

from corpus_builder.articles.main_text import main_text, visible_text
from corpus_builder.files.dates import is_spelled_as_date

_URL = etree.XPath("//link[@rel='canonical']/@href | //meta[@property='og:url']/@content")
_STATED_DATE = etree.XPath(
    "//meta[@property='article:published_time' or @name='pubdate' or @name='date']/@content"
    " | //*[@itemprop='datePublished']/@content | //*[@itemprop='datePublished']/@datetime"
)
_STATED_TITLE = etree.XPath("//meta[@property='og:title']/@content | //title/text()")
_IN_ARTICLE = etree.XPath("ancestor::article | ancestor::main")
_BANNER = etree.XPath("ancestor-or-self::*[self::header or @id='header' or @class='logo']")
_SITE_NAME_MARK = re.compile(r"\s*[|｜]\s*|\s+[-–—]\s+")


class Page(NamedTuple):
    url: str
    published: str
    title: str
    body: str
    """Markup, which is cleaned like that of any other body."""


def read_page(source: str) -> Page:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(source.replace("\0", "").encode(), parser)
    if root is None or (body := root.find("body")) is None:
        return Page("", "", "", "")
    titles = [title.strip() for title in _STATED_TITLE(root) if title.strip()]
    dates = [*_STATED_DATE(root), *_linked_data(root, "datePublished")]
    url = next(iter(_URL(root)), "").strip()
    headline = _headline(body, titles)
    if headline is not None:
        title = _markup(headline)
        dates += headline.xpath("ancestor::article[1]//time/@datetime")
    else:
        title = _SITE_NAME_MARK.split(titles[0])[0] if titles else ""
    text, shown_dates = main_text(body, headline)
    published = next(filter(is_spelled_as_date, [*dates, *shown_dates]), "")
    return Page(str(url), str(published), title, _markup(text))


def _headline(body: HtmlElement, titles: list[str]) -> HtmlElement | None:
    """The heading that the page's title names, or else an h1. One in the banner names the site."""
    parts = ["".join(part.split()) for t in titles for part in (t, *_SITE_NAME_MARK.split(t))]
    ranks = {}
    for heading in body.iter("h1", "h2", "h3"):
        text = visible_text(heading)
        named = text in parts or (len(text) > 5 and any(part.startswith(text) for part in parts))
        leads = any(part.startswith(text) for part in parts[:1])
        in_article = bool(_IN_ARTICLE(heading))
        if (
            text
            and (named or heading.tag == "h1")
            and (leads or in_article or not _BANNER(heading))
        ):
            ranks[heading] = named and in_article, not _BANNER(heading), leads, named, in_article
    return max(ranks, key=ranks.__getitem__, default=None)


def _linked_data(root: HtmlElement, key: str) -> Iterator[Any]:
    for script in root.xpath("//script[@type='application/ld+json']/text()"):
        with suppress(orjson.JSONDecodeError):
            data = orjson.loads(str(script))
            items = data.get("@graph", [data]) if isinstance(data, dict) else data
            for item in items if isinstance(items, list) else []:
                if isinstance(item, dict) and key in item:
                    yield item[key]


def _markup(element: HtmlElement) -> str:
    return f"<div>{lxml.html.tostring(element, encoding='unicode', with_tail=False)}</div>"
