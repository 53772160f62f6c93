"""Find the address, date, headline and main text of a saved web page.

The text runs from the headline to the end of the box that holds most sentences. Extractors made for
English count words, and drop short or linked paragraphs. In Japanese the end of a sentence is the
better sign of text, and it works for an article of one sentence too.
"""

import html
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import count, pairwise, takewhile
from typing import Any, NamedTuple

import orjson
from selectolax.lexbor import LexborHTMLParser

from corpus_builder.files.dates import names_a_day, shown_date
from corpus_builder.text import markup
from corpus_builder.text.markup import HEADINGS, ITEMS, Box, Paragraph

_URL = "link[rel=canonical], meta[property='og:url']"
_STATED_DATE = (
    "meta[property='article:published_time'], meta[name=pubdate], meta[name=date],"
    " head [itemprop=datePublished]"
)
_SITE_NAME_MARK = re.compile(r"\s*[|｜]\s*|\s+[-–—]\s+")

_BOILERPLATE = re.compile(
    r"(?<![a-z])(?:[glr]?nav[a-z]*|menu|a?side(?:bar|menu)?|foot(?:er)?|banner|contentinfo|address"
    r"|complementary|(?:bread)?crumbs?|topicpath|pankuzu|share|sharing|social|sns|related|ranking"
    r"|recommend[a-z]*|comments?|ads?|advert[a-z]*|promo|copyright|cookies?|newsletter|pager|tags"
    r"|pagination|caption|author|byline|profile|toc|modal|popup|dialog|noprint|form|fieldset"
    r"|inquiry|contact|toiawase|feedback|enquete|legend)(?![a-z])"
)
_ARTICLE_BODY = re.compile(r"^(?:article|main) |(?<![a-z])(?:body|entry.content)(?![a-z])")
_STOCK_LINE = re.compile(
    r"(?i)©|(?:copyright|\(c\))(?!.*。)|.*PDF.*(?:adobe|acrobat).*reader|ページ(?:番号|ID)|.{0,4}更新日\W*$"
    r"|.{0,12}(?:ここ(?:から|まで)|ページの先頭)(?:本文)?(?:です。?)?$"
)
_CONTACT_HEADING = re.compile(r"この(?:ページ|記事)[にの].{0,12}(?:問い?合|担当|発信元|作成)")
_SENTENCE_END = re.compile(r"[。．｡︒]|(?:[.!?！？]|[でま]す|ください)[\"”」』）)]?$|[a-z]{2}\. ")
_DAY_WITHOUT_YEAR = re.compile(r"\W?(\d\d?)月(\d\d?)日[\W\d時分月火水木金土日]*(?:更新|配信)?")
_MAIN_SHARE = 0.75


class Page(NamedTuple):
    """An article. Whatever it lacks is empty, and the title and body are markup to be cleaned."""

    url: str
    date: str
    title: str
    body: str


def read_page(source: str) -> Page:
    """Return the article in a web page's HTML."""
    tree = markup.parse_html(source)
    url, titles = next(iter(_values(tree, _URL)), ""), _values(tree, "[property='og:title'], title")
    dates = [*_linked_dates(tree, titles), *_values(tree, _STATED_DATE)]
    paragraphs = markup.visible_paragraphs(tree)
    headline = _headline(paragraphs, titles)
    start = paragraphs.index(headline) + 1 if headline else 0
    content = _content(paragraphs, headline)
    date_lines = _date_lines(paragraphs, start, content, f"{url} {tree.body and tree.body.id}")
    below = [each for each in paragraphs[start:] if each in content and each not in date_lines]
    text = _main_text([each for each in below if not _STOCK_LINE.match(each.text)], headline)
    dates += (date_lines[line] for line in sorted(date_lines, key=lambda line: "更新" in line.text))
    date = next(filter(names_a_day, dates), "")
    title = html.escape(_SITE_NAME_MARK.split(titles[0])[0] if titles else "")
    return Page(url, str(date), _markup([headline]) if headline else title, _markup(text))


def read_fragment(source: str) -> Page:
    """Return the article in HTML that is all content, such as a converted document.

    A heading at the top is its title, and a line there that only gives a date is its date.
    """
    paragraphs = markup.visible_paragraphs(markup.parse_html(source))
    title, date = "", ""
    while paragraphs:
        if not date and (date := shown_date(paragraphs[0].text)):
            del paragraphs[0]
        elif not title and paragraphs[0].tag in HEADINGS:
            title = _markup([paragraphs.pop(0)])
        else:
            break
    return Page("", date, title, _markup(paragraphs))


def _markup(paragraphs: Sequence[Paragraph]) -> str:
    """Return paragraphs as markup from which cleaning gets exactly their text and readings."""
    return f"<pre>{html.escape(markup.plain_text(paragraphs))}</pre>"


def _values(tree: LexborHTMLParser, selector: str) -> list[str]:
    """Return what the selected elements state, those with a `content` or `href` first."""
    nodes = sorted(tree.css(selector), key=lambda node: node.tag == "title")
    values = (
        node.attrs.sget("content") or node.attrs.sget("href") or node.text() for node in nodes
    )
    return list(filter(None, map(str.strip, values)))


def _headline(paragraphs: list[Paragraph], titles: list[str]) -> Paragraph | None:
    """Return the heading that the page's title names, or else an h1 or a line with the title.

    A heading in the banner usually names the site, so it counts only if the title starts with it.
    """
    titles = ["".join(title.split()) for title in titles]
    parts = {part for title in titles for part in _SITE_NAME_MARK.split(title)}
    ranks = {}
    for paragraph in paragraphs:
        level = next((box.tag for box in paragraph.boxes[-3:] if box.tag in HEADINGS), "")
        text = "".join(paragraph.text.split())
        if not text or not (level or text in parts):
            continue
        leads = any(title.startswith(text) for title in titles)
        named = leads or any(text in title and 3 * len(text) > len(title) for title in titles)
        is_apart = any(_is_boilerplate(box.names) for box in paragraph.boxes)
        in_banner = _is_in_banner(paragraph)
        if (leads or not in_banner) and (named or level == "h1") and (level or not is_apart):
            ranks[paragraph] = bool(level), named, not in_banner, not is_apart, named * len(text)
    return max(ranks, key=ranks.__getitem__, default=None)


def _is_in_banner(paragraph: Paragraph) -> bool:
    """Tell whether a paragraph is in the header of the site, rather than that of an article."""
    for box in paragraph.boxes:
        if box.tag in ("article", "main", "section") or "main" in box.names.split():
            return False
        if {"header", "logo", "banner"}.intersection(box.names.split()):
            return True
    return False


# The main text


def _content(paragraphs: list[Paragraph], headline: Paragraph | None) -> set[Paragraph]:
    """Return the paragraphs that are neither links nor in a box of boilerplate."""
    paragraphs = [each for each in paragraphs if not (_is_link(each) or _is_in_banner(each))]
    prose = _prose(paragraphs)
    total = max(prose.values(), default=0)
    # A wrapper may have a name such as has-sidebar.
    wrappers = {box for box in prose if prose[box] > 0.9 * total and "foot" not in box.names}
    wrappers.update(headline.boxes if headline else ())
    boxes = {box for paragraph in paragraphs for box in paragraph.boxes} - wrappers
    boilerplate = {box for box in boxes if _is_boilerplate(box.names)}
    return {paragraph for paragraph in paragraphs if boilerplate.isdisjoint(paragraph.boxes)}


def _is_link(paragraph: Paragraph) -> bool:
    """Tell whether a paragraph is mostly links, and not a sentence that merely contains them."""
    text, linked = paragraph.text, " ".join(markup.READING.sub("", paragraph.linked).split())
    return 2 * len(linked) > len(text) and text.count("。") == linked.count("。")


@lru_cache(maxsize=1 << 12)
def _is_boilerplate(names: str) -> bool:
    """Tell whether a box has the tag, id, class or role of a menu, side bar or the like."""
    return bool(_BOILERPLATE.search(re.sub("(?<=[a-z])(?=[A-Z])", " ", names).lower()))


def _is_prose(paragraph: Paragraph) -> bool:
    """Tell whether a paragraph has a sentence. A note with ※ may as well explain the page."""
    return bool(_SENTENCE_END.search(paragraph.text)) and not paragraph.text.startswith("※")


def _prose(paragraphs: list[Paragraph]) -> Counter[Box]:
    """Count the characters of sentences that each box holds, at any depth."""
    prose: Counter[Box] = Counter()
    for paragraph in filter(_is_prose, paragraphs):
        for box in paragraph.boxes:
            prose[box] += len(paragraph.text)
    return prose


def _main_text(paragraphs: list[Paragraph], headline: Paragraph | None) -> list[Paragraph]:
    """Return the article's text, given the content below its headline."""
    paragraphs = list(takewhile(lambda each: not _CONTACT_HEADING.match(each.text), paragraphs))
    prose = _prose(paragraphs)
    main = _main_box(paragraphs, prose)
    inside = [number for number, each in enumerate(paragraphs) if main in each.boxes]
    if inside:
        lead = paragraphs[: inside[0]] if headline else []
        paragraphs = [*filter(_is_prose, lead), *paragraphs[inside[0] : inside[-1] + 1]]
    kinds = {box.kind for box in prose}
    sure = [number for number, each in enumerate(paragraphs) if _is_surely_text(each, kinds)]
    if not sure:
        return []
    start = sure[0]
    while start and paragraphs[start - 1].tag in HEADINGS:
        start -= 1
    text = paragraphs[start : sure[-1] + 1]
    return [each for each, following in pairwise([*text, None]) if not _is_bare(each, following)]


def _is_bare(paragraph: Paragraph, following: Paragraph | None) -> bool:
    """Tell whether a paragraph is a heading whose section is gone, as a list of links is."""
    is_heading = paragraph.tag in HEADINGS and not _is_prose(paragraph)
    return is_heading and following is not None and "h1" <= following.tag < paragraph.tag


def _main_box(paragraphs: list[Paragraph], prose: Counter[Box]) -> Box | None:
    """Return the innermost box with most of the sentences that leaves no later section out."""
    main = None
    for depth in count():
        children = list(dict.fromkeys(p.boxes[depth] for p in paragraphs if p.boxes[depth:]))
        child = max(children, key=prose.__getitem__, default=None)
        if child is None or not prose[child]:
            break
        later = children[children.index(child) + 1 :]
        paragraphs = [each for each in paragraphs if child in each.boxes]
        share = prose[child] / (prose[main] or prose[child])
        is_paragraph = any(each.boxes[-1] is child and _is_prose(each) for each in paragraphs)
        is_part = child.tag in ("ul", "ol", "dl", "blockquote") or any(
            other.kind == child.kind if other.tag == "div" else prose[other] or other.tag == "table"
            for other in later
        )
        is_declared = child.tag in ("article", "main") or (
            _ARTICLE_BODY.search(child.names) and not (is_paragraph or is_part)
        )
        if depth and (
            share < 0.3 if is_declared else share < _MAIN_SHARE or is_paragraph or is_part
        ):
            break
        main = child
    return main


def _is_surely_text(paragraph: Paragraph, kinds: set[str]) -> bool:
    """Tell whether a paragraph may start or end the text, given the kinds of box with sentences.

    Without a sentence, it must not lie in a kind of box that the text never uses.
    """
    if _is_prose(paragraph):
        return True
    boxes = paragraph.boxes[:-1] if paragraph.text.endswith("。") else paragraph.boxes
    styled = (box for box in boxes if box.tag in ("div", "p") and box.names.strip() != box.tag)
    return paragraph.tag not in HEADINGS and all(box.kind in kinds for box in styled)


# The date


def _linked_dates(tree: LexborHTMLParser, titles: list[str]) -> list[Any]:
    """Return the dates of publication in the page's JSON-LD, the article's own first."""
    items: list[Any] = []
    for script in tree.css("script[type='application/ld+json']:not(aside *)"):
        with suppress(orjson.JSONDecodeError):
            items.append(orjson.loads(script.text()))
    dated = []
    for item in items:  # The list grows as nested items are found.
        if isinstance(item, list):
            items += item
        elif isinstance(item, dict):
            items += item.get("@graph"), item.get("mainEntity")
            dated += [item] if "datePublished" in item else []

    def rank(item: dict[str, Any]) -> tuple[bool, bool]:
        is_named = str(item.get("headline")) in "".join(titles)
        return is_named, bool(re.search("Article|Posting", str(item.get("@type"))))

    return [item["datePublished"] for item in sorted(dated, key=rank, reverse=True)]


def _date_lines(
    paragraphs: list[Paragraph], start: int, content: set[Paragraph], address: str
) -> dict[Paragraph, str]:
    """Return the paragraphs that date the article, each with its date.

    Any date counts between the headline, which ends at `start`, and the text. Elsewhere it needs a
    label or markup. A day that lacks its year takes it from the same day in the page's address.
    """
    above, below = paragraphs[max(start - 5, 0) : start], paragraphs[start:]
    head = list(takewhile(lambda each: not (each in content and _starts_text(each)), below))
    near = {*head[:12], *content.intersection(above)}
    scope = _scope(paragraphs[start - 1]) if start else None
    lines = {}
    for previous, paragraph in pairwise([*paragraphs[:1], *paragraphs]):
        text, is_marked = (
            paragraph.text,
            paragraph.date or "date" in paragraph.boxes[-1].kind.lower(),
        )
        if any(box.tag in ("dd", "td") for box in paragraph.boxes[-2:]):
            text = f"{previous.text} {text}"
        is_labelled = paragraph in content and re.search("更新|公開|掲載", text)
        is_own = is_marked and paragraph.tag not in ITEMS and _scope(paragraph) is scope
        if _is_prose(paragraph) or not (paragraph in near or is_labelled or is_own):
            continue
        if date := paragraph.date or shown_date(text, unlabelled=bool(is_marked)):
            lines[paragraph] = date
        elif day := _DAY_WITHOUT_YEAR.fullmatch(text):
            stamp = re.search(rf"20\d\d{day[1]:0>2}{day[2]:0>2}", address.replace("/", ""))
            lines[paragraph] = stamp[0] if stamp else ""
    return lines


def _starts_text(paragraph: Paragraph) -> bool:
    return _is_prose(paragraph) or paragraph.tag in HEADINGS


def _scope(paragraph: Paragraph) -> Box:
    """Return the article element that a paragraph belongs to, or else the box around its own."""
    articles = [box for box in paragraph.boxes if box.tag == "article"]
    return articles[-1] if articles else paragraph.boxes[-2:][0]
