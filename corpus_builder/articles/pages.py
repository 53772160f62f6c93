"""Find the address, date, headline and main text of a saved web page.

Extractors made for English count words, and drop short or linked paragraphs. In Japanese the end of
a sentence is the better sign of text, and it works for an article of one sentence too.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import lxml.html
import orjson
from lxml import etree
from lxml.html import HtmlElement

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

_NEVER_TEXT = (
    *("script", "style", "noscript", "template", "svg", "iframe", "figure", "figcaption"),
    *("button", "select", "textarea", "label", "nav", "dialog", "aside", "footer"),
)
_BOILERPLATE_TAGS = ("header", "address", "form")
_BOILERPLATE_NAMES = re.compile(
    r"(?<![a-z])(?:[gl]?nav[a-z]*|menu|side(?:bar|menu)?|footer|header|banner|contentinfo"
    r"|complementary|breadcrumbs?|topicpath|share|sharing|social|sns|related|recommend[a-z]*"
    r"|ranking|comments?|ads?|advert[a-z]*|promo|copyright|cookies?|newsletter|pager|pagination"
    r"|caption|author|byline|profile|tags|toc|modal|popup|noprint)"
    r"(?![a-z])"
)
_NOTE_MARK_NAMES = re.compile("editsection|reference|footnote|noprint")
_LISTS = ("ul", "ol", "dl", "table")
_BLOCKS = {
    *("p", "div", "li", "dd", "dt", "td", "th", "blockquote", "pre", "section", "article"),
    *("main", "body", "center", "time", "h1", "h2", "h3", "h4", "h5", "h6", *_BOILERPLATE_TAGS),
}
_SENTENCE_END = re.compile(r"[。．｡]|[.!?！？][\"”」』）)]?\s*$|\w\w\.\s")
_COPYRIGHT = re.compile(r"(?i)©|(?:copyright|\(c\))(?!.*。)")
_DATELINE = re.compile(r"\W?\d+月\d+日[\W\d時分月火水木金土日]*(?:更新|配信)?")
_TEXT = etree.XPath(".//text()[not(ancestor::rt or ancestor::rp)]")
_DECLARED_MAIN = etree.XPath(".//main | .//*[@itemprop='articleBody']")
_MAIN_SHARE = 0.75


def read_page(source: str) -> tuple[str, str, str, str]:
    """Return the address, date, title and body of the article in a page's HTML.

    Whatever the page lacks is empty. The title and body are markup, and are cleaned like any other.
    """
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    root = etree.fromstring(source.replace("\0", "").encode(), parser)
    if root is None or (body := root.find("body")) is None:
        return "", "", "", ""
    titles = [title.strip() for title in _STATED_TITLE(root) if title.strip()]
    dates = [*_STATED_DATE(root), *_linked_dates(root)]
    url = next(iter(_URL(root)), "").strip()
    headline = _headline(body, titles)
    if headline is not None:
        title = _markup(headline)
        dates += headline.xpath("ancestor::article[1]//time/@datetime")
    else:
        title = _SITE_NAME_MARK.split(titles[0])[0] if titles else ""
    text, shown_dates = _main_text(body, headline)
    published = next(filter(is_spelled_as_date, [*dates, *shown_dates]), "")
    return str(url), str(published), title, _markup(text)


def _headline(body: HtmlElement, titles: list[str]) -> HtmlElement | None:
    """Return the heading that the page's title names, or else an h1.

    A heading in the banner usually names the site, so it counts only if the title starts with it.
    """
    parts = [part for title in titles for part in (title, *_SITE_NAME_MARK.split(title))]
    parts = ["".join(part.split()) for part in parts]
    ranks = {}
    for heading in body.iter("h1", "h2", "h3"):
        text = _visible_text(heading)
        named = text in parts or (len(text) > 5 and any(part.startswith(text) for part in parts))
        leads = any(part.startswith(text) for part in parts[:1])
        in_article, in_banner = bool(_IN_ARTICLE(heading)), bool(_BANNER(heading))
        if text and (named or heading.tag == "h1") and (leads or in_article or not in_banner):
            ranks[heading] = named and in_article, not in_banner, leads, named, in_article
    return max(ranks, key=ranks.__getitem__, default=None)


def _linked_dates(root: HtmlElement) -> Iterator[Any]:
    """Yield the dates of publication in the page's JSON-LD."""
    for script in root.xpath("//script[@type='application/ld+json']/text()"):
        with suppress(orjson.JSONDecodeError):
            data = orjson.loads(str(script))
            items = data.get("@graph", [data]) if isinstance(data, dict) else data
            for item in items if isinstance(items, list) else []:
                if isinstance(item, dict) and "datePublished" in item:
                    yield item["datePublished"]


def _markup(element: HtmlElement) -> str:
    return f"<div>{lxml.html.tostring(element, encoding='unicode', with_tail=False)}</div>"


# The main text


def _main_text(body: HtmlElement, headline: HtmlElement | None) -> tuple[HtmlElement, list[str]]:
    """Return the article's element, pruned in place, and the dates that the page shows."""
    etree.strip_elements(body, *_NEVER_TEXT, with_tail=False)
    above_headline = set() if headline is None else {headline, *headline.iterancestors()}
    _drop_boilerplate(body, above_headline)
    blocks = _blocks(body)
    prose = _prose(blocks)
    main = _container(body, prose, above_headline)
    dates, before_text = [], True
    for block, (text, outside_links) in blocks.items():
        if block in (main, body) or (prose[block] and block is not headline):
            before_text &= block is not main and main not in block.iterancestors()
            continue
        is_link = 2 * len(outside_links) < len(text)
        date = "" if is_link or block is headline else _shown_date(block, text, before_text)
        dates.append(date)
        is_notice = _COPYRIGHT.match(text) or (before_text and _DATELINE.fullmatch(text))
        if is_link or is_notice or date or block is headline:
            block.drop_tree()
    _trim(main, prose)
    return main, dates


def _shown_date(block: HtmlElement, text: str, before_text: bool) -> str:
    """Return the date in a line such as 公開日：2019年4月2日, or "" if the block is no such line.

    Below the start of the text, only a block that is marked up as a date counts.
    """
    if not (before_text or block.tag == "time" or "date" in block.get("class", "")):
        return ""
    stated = block.xpath("descendant-or-self::time/@datetime")
    date = str(stated[0]) if stated else re.sub(r"^[^\d平令昭A-Z]{1,8}|[]】］]$", "", text)
    return date if len(text) < 50 and is_spelled_as_date(date) else ""


def _visible_text(element: HtmlElement) -> str:
    """Return an element's text without readings and spaces."""
    return "".join("".join(_TEXT(element)).split())


def _blocks(body: HtmlElement) -> dict[HtmlElement, tuple[str, str]]:
    """Return each block's own text, and the part of that text which is outside links."""
    pieces: dict[HtmlElement, tuple[list[str], list[str]]] = {}
    around, links = [body], 0
    for event, element in etree.iterwalk(body, ("start", "end")):
        starts, is_block = event == "start", element.tag in _BLOCKS and _is_block(element)
        if element.tag == "a" and "href" in element.attrib:
            links += 1 if starts else -1
        if is_block and starts:
            around.append(element)
        elif is_block:
            around.pop()
        text = element.text if starts else element.tail
        if text and text.strip() and not (starts and element.tag in ("rt", "rp")):
            whole, outside_links = pieces.setdefault(around[-1], ([], []))
            whole.append(text.strip())
            outside_links.append("" if links else text.strip())
    return {block: ("".join(whole), "".join(rest)) for block, (whole, rest) in pieces.items()}


def _is_block(element: HtmlElement) -> bool:
    """Tell whether a block element stands alone. A date inside a sentence does not."""
    return element.tag != "time" or not (element.tail or "").strip()


def _prose(blocks: dict[HtmlElement, tuple[str, str]]) -> Counter[HtmlElement]:
    """Count the characters of sentences that each element holds, at any depth."""
    prose: Counter[HtmlElement] = Counter()
    for block, (text, outside_links) in blocks.items():
        ends = _SENTENCE_END.search(text if block.tag == "p" and outside_links else outside_links)
        if ends and not _COPYRIGHT.match(text):
            for element in (block, *block.iterancestors()):
                prose[element] += len(text)
    return prose


def _drop_boilerplate(body: HtmlElement, above_headline: set[HtmlElement]) -> None:
    """Drop menus, side bars and other boilerplate, unless it turns out to hold the article."""
    prose = _prose(_blocks(body))
    for element in list(filter(_is_boilerplate, body.iterdescendants())):
        # A wrapper may have a name such as has-sidebar.
        holds_article = element in above_headline or prose[element] > 0.9 * prose[body]
        if not holds_article and not _DECLARED_MAIN(element):
            element.drop_tree()


def _is_boilerplate(element: HtmlElement) -> bool:
    """Tell whether an element is hidden, or has the tag, id, class or role of boilerplate."""
    if element.tag in _BOILERPLATE_TAGS or not element.attrib:
        return element.tag in _BOILERPLATE_TAGS
    names = " ".join(element.get(name, "") for name in ("id", "class", "role"))
    names = re.sub("(?<=[a-z])(?=[A-Z])", " ", names).lower()
    is_box = element.tag in _BLOCKS or element.tag in _LISTS
    return bool(
        "hidden" in element.attrib
        or re.search(r"display:\s*none", element.get("style", ""))
        or (_BOILERPLATE_NAMES if is_box else _NOTE_MARK_NAMES).search(names)
    )


def _container(
    body: HtmlElement, prose: Counter[HtmlElement], above_headline: set[HtmlElement]
) -> HtmlElement:
    """Return the innermost box with most of the sentences that leaves no lead or section out."""
    main = body
    while len(main):
        child = max(main, key=prose.__getitem__)
        if not prose[child] or child.tag in ("p", "blockquote", "pre", "ul", "ol", "dl"):
            break
        share = prose[child] / prose[main]
        others = [other for other in main if other is not child and prose[other]]
        is_part = (main.tag == "article" and others) or any(
            other.tag in ("p", "section") or other.get("class") == child.get("class")
            for other in others
        )
        has_lead = (
            main in above_headline
            and child not in above_headline
            and any(prose[other] for other in child.itersiblings(preceding=True))
        )
        is_declared = child.tag in ("article", "main") and share > 0.3
        if not is_declared and (share < _MAIN_SHARE or is_part or has_lead):
            break
        main = child
    return main


def _trim(main: HtmlElement, prose: Counter[HtmlElement]) -> None:
    """Drop the boxes without a sentence before and after the text, and headings after it."""
    if not prose[main]:
        return
    for child in list(main):  # Dropping a child moves the text after it into `main.text`.
        if prose[child] or _is_text(child, "h2", "h3", "h4") or (main.text or "").strip():
            break
        child.drop_tree()
    for child in list(main)[::-1]:
        if prose[child] or _is_text(child) or (child.tail or "").strip():
            break
        child.drop_tree()


def _is_text(element: HtmlElement, *other_tags: str) -> bool:
    """Tell whether an element has text and is inline, a paragraph or one of `other_tags`."""
    is_box = element.tag in _BLOCKS and element.tag not in ("p", *other_tags)
    return not is_box and bool(_visible_text(element))
