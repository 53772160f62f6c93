"""Find the address, date, headline and main text of a saved web page.

The text runs from the headline to the end of the box that holds most sentences. Extractors made for
English count words, and drop short or linked paragraphs. In Japanese the end of a sentence is the
better sign of text, and it works for an article of one sentence too.
"""

import html
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import dropwhile, filterfalse, islice, pairwise, takewhile
from typing import Any, NamedTuple

import orjson
from selectolax.lexbor import LexborHTMLParser

from corpus_builder.files.dates import names_a_day, shown_date
from corpus_builder.text import markup
from corpus_builder.text.markup import HEADINGS, ITEMS, Box, Paragraph

_URL = "link[rel=canonical], meta[property='og:url']"
_STATED_DATE = (
    "meta:is([property='article:published_time'], [name=pubdate], [name=date]),"
    " head > [itemprop=datePublished]"
)
_SITE_NAME_MARK = re.compile(r"\s*[|｜]\s*|\s+[-–—]\s+")

_TITLE_BOX = re.compile(r"(?<!\S)h[1-3](?!\S)|title")
_SITE_FRAME = re.compile(r"(?<!\S)(?:(?:header|logo|banner|aside)(?!\S)|footer)")
_BOILERPLATE = re.compile(
    r"(?<![a-z])(?:[glr]?nav[a-z]*|menu|a?side(?:bar|menu)?|foot(?:er)?|banner|contentinfo|address"
    r"|complementary|(?:bread)?crumbs?|topicpath|pankuzu|share|sharing|social|sns|related|ranking"
    r"|recommend[a-z]*|comments?|ads?|advert[a-z]*|promo|copyright|cookies?|newsletter|pager|tags"
    r"|pagination|(?<!^)caption|author|byline|profile|toc|modal|popup|dialog|noprint|form|fieldset"
    r"|inquiry|contact|toiawase|feedback|enquete|legend|tooltip|paywall|login)(?![a-z])"
)
_ARTICLE_BOX = re.compile(r"^(?:article|main)(?!\S)|(?<![a-z])(?:body|entry.content)(?![a-z])")
_STOCK_LINE = re.compile(
    r"(?i)©|(?:copyright|\(c\))(?!.*。)|.{0,40}PDF.{0,60}(?:adobe|acrobat)|ページ(?:番号|ID)"
    r"|.{0,12}(?:ここ(?:から本文|まで)|本文ここから|ページの先頭)(?:本文)?(?:です。?|.戻る)?$"
    r"|.{0,4}(?:更新|公開|掲載)日\W*$|…[^。]{1,30}$"
)
"""Notices of rights and of a PDF viewer, spoken signposts, bare labels, and colour keys."""
_END_MATTER = re.compile(
    r"この(?:ページ|記事)(?:[にのへ].{0,12}(?:問い?合|担当|発信元|作成)|は.{0,20}(?:担当し|会員限定|有料記事))"
)
_SENTENCE_END = re.compile(
    r"[。．｡︒]|[.!?！？][\"”」』）)]?$|(?:[a-z]{2}\.|[でま](?:す|した)|ません|ださい)(?!\S)"
)
_DAY_WITHOUT_YEAR = re.compile(r"\W?(\d\d?)月(\d\d?)日[\W\d時分月火水木金土日]*(?:更新|配信)?")
_EVENT = re.compile("開催|(?<![新開載稿])日時|期[間限日]|締")
_LISTS = ("ul", "ol", "dl", "table")
_LONGEST_TEASER = 5
"""The most paragraphs that a preview of another page has, with its linked heading."""
_MOST = 0.75
"""The share of a box's sentences that one child must hold to be taken for the whole text."""
_COLUMN = 0.6
"""The share of all that follows the headline which makes a box around it the article's column."""
_MARKED_WEIGHT = 2.5
"""How many times a sentence counts in a box that is marked as the article or its body."""


class Page(NamedTuple):
    """An article. Whatever it lacks is empty, and the title and body are markup to be cleaned."""

    url: str
    date: str
    title: str
    body: str


def read_page(source: str) -> Page:
    """Return the article in a web page's HTML."""
    tree = markup.parse_html(source)
    url = next(iter(_values(tree, _URL)), "")
    titles = [*_values(tree, "meta[property='og:title']"), *_values(tree, "title")[:1]]
    dates = [*_values(tree, _STATED_DATE), *_linked_dates(tree, titles)]
    paragraphs = markup.visible_paragraphs(tree)
    headline = _headline(paragraphs, titles)
    start = paragraphs.index(headline) + 1 if headline else 0
    content = _content(paragraphs, headline)
    date_lines = _date_lines(paragraphs, start, content, f"{url} {tree.body and tree.body.id}")
    dates += (date_lines[line] for line in sorted(date_lines, key=lambda line: "更新" in line.text))
    text = _main_text(paragraphs[start:], content.difference(date_lines), headline)
    title = html.escape(_SITE_NAME_MARK.split(titles[0])[0] if titles else "")
    date = str(next(filter(names_a_day, dates), ""))
    return Page(url, date, _markup([headline]) if headline else title, _markup(text))


def read_fragment(source: str) -> Page:
    """Return the article in HTML that is all content, such as a converted document.

    A heading at the top is its title. Its date is the first line if that only gives a date, or else
    the second, below a title or a letter's reference number.
    """
    paragraphs = markup.visible_paragraphs(markup.parse_html(source))
    date = ""
    for paragraph in takewhile(lambda line: "。" not in line.text, paragraphs[:2]):
        if not date and (date := shown_date(paragraph.text)):
            paragraphs.remove(paragraph)
    title = [paragraphs.pop(0)] if paragraphs and paragraphs[0].tag in HEADINGS else []
    return Page("", date, _markup(title), _markup(paragraphs))


def _markup(paragraphs: list[Paragraph]) -> str:
    """Return paragraphs escaped, so that cleaning gets exactly their text and readings."""
    return html.escape(markup.plain_text(paragraphs))


def _values(tree: LexborHTMLParser, selector: str) -> list[str]:
    """Return the content, address or text of each selected element that has one."""
    nodes = tree.css(selector)
    values = (each.attrs.get("content") or each.attrs.get("href") or each.text() for each in nodes)
    return list(filter(None, map(str.strip, values)))


def _headline(paragraphs: list[Paragraph], titles: list[str]) -> Paragraph | None:
    """Return the heading that the page's title names, or else an h1 with much of the text below.

    A heading in the banner usually names the site, so it counts only if the title starts with it.
    """
    titles = ["".join(title.split()) for title in titles]
    lengths = [len(paragraph.text) * _is_prose(paragraph) for paragraph in paragraphs]
    ranks = {}
    for number, paragraph in enumerate(paragraphs):
        names = " ".join(box.names for box in paragraph.boxes[-2:])
        if not (_TITLE_BOX.search(names) and (text := "".join(paragraph.text.split()))):
            continue
        leads = any(title.startswith(text) for title in titles)
        is_named = leads or any(text in title and 3 * len(text) > len(title) for title in titles)
        is_h1 = "h1" in names.split() and 4 * sum(lengths[number:]) >= sum(lengths)
        in_frame = _is_in_site_frame(paragraph)
        if (is_named or is_h1) and (leads or not in_frame):
            heads_text = any(lengths[number + 1 : number + 16])
            ranks[paragraph] = is_named, not in_frame, heads_text, is_h1, is_named * len(text)
    return max(ranks, key=ranks.__getitem__, default=None)


def _is_in_site_frame(paragraph: Paragraph) -> bool:
    """Tell whether a paragraph is in the site's header, footer or aside, and not an article's."""
    outer = takewhile(lambda box: box.tag not in ("article", "main", "section"), paragraph.boxes)
    return any(_SITE_FRAME.search(box.names) for box in outer)


# The main text


def _content(paragraphs: list[Paragraph], headline: Paragraph | None) -> set[Paragraph]:
    """Return the paragraphs that are neither links nor in a box of boilerplate or a teaser.

    A teaser is a small box that opens with a linked heading. A link that is set as a paragraph of
    the text, and not as an item or a button, stays.
    """
    kept = [each for each in paragraphs if each.tag == "p" or not _is_link(each)]
    prose = _characters(filter(_is_prose, kept))
    total = max(prose.values(), default=0)
    # A wrapper may have a name such as has-sidebar.
    wrappers = {box for box in prose if prose[box] > 0.9 * total and "foot" not in box.names}
    wrappers.update(headline.boxes if headline else ())
    lines = Counter(box for paragraph in paragraphs for box in paragraph.boxes)
    firsts = {box: paragraph for paragraph in paragraphs[::-1] for box in paragraph.boxes}
    boxes = {box for paragraph in kept for box in paragraph.boxes} - wrappers
    unwanted = {box for box in boxes if lines[box] <= _LONGEST_TEASER and _is_teaser(firsts[box])}
    unwanted.update(box for box in boxes if _BOILERPLATE.search(box.names))
    return {paragraph for paragraph in kept if unwanted.isdisjoint(paragraph.boxes)}


def _is_teaser(paragraph: Paragraph) -> bool:
    """Tell whether a paragraph is a heading that links to another page."""
    return bool(_TITLE_BOX.search(paragraph.boxes[-1].names)) and _is_link(paragraph)


def _is_link(paragraph: Paragraph) -> bool:
    """Tell whether a paragraph is mostly links, and not a sentence that merely contains them."""
    text, linked = paragraph.text, markup.one_line(paragraph.linked)
    is_mostly = 2 * len(linked) > len(text)
    return is_mostly and len(_SENTENCE_END.findall(text)) <= len(_SENTENCE_END.findall(linked))


def _is_prose(paragraph: Paragraph) -> bool:
    """Tell whether a paragraph has a sentence. A short note with ※ may only explain the page."""
    is_note = paragraph.text.startswith("※") and len(paragraph.text) < 80
    return bool(_SENTENCE_END.search(paragraph.text)) and not (is_note or _is_link(paragraph))


def _characters(paragraphs: Iterable[Paragraph]) -> Counter[Box]:
    """Count the characters of these paragraphs that each box holds, at any depth."""
    counts: Counter[Box] = Counter()
    for paragraph in paragraphs:
        for box in paragraph.boxes:
            counts[box] += len(paragraph.text)
    return counts


def _main_text(
    below: list[Paragraph], content: set[Paragraph], headline: Paragraph | None
) -> list[Paragraph]:
    """Return the article's text, given the paragraphs below its headline.

    It is the main box with any lead above it, less what does not fit in at either end. A page
    without a sentence has a text only if it is not mostly links and boilerplate.
    """
    text: list[Paragraph] = []
    for paragraph in filter(content.__contains__, below):
        is_end_matter = _END_MATTER.match(paragraph.text) and not _is_link(paragraph)
        if is_end_matter and any(map(_is_prose, text)):
            break
        if not (is_end_matter or _STOCK_LINE.match(paragraph.text)):
            text.append(paragraph)
    prose = _characters(filter(_is_prose, text))
    if not prose:
        return text if 2 * sum(not _is_link(each) for each in text) > len(below) else []
    main = _main_box(text, prose, headline, _columns(headline, below) if headline else set())
    lead = takewhile(lambda each: main not in each.boxes, text if headline else [])
    text = [*filter(_starts_text, lead), *(each for each in text if main in each.boxes)]
    kinds = {box.kind for box in prose}
    while not (_is_prose(text[-1]) or _fits(text[-1], kinds)):
        text.pop()
    text = list(dropwhile(lambda each: not (_starts_text(each) or _fits(each, kinds)), text))
    return [each for each, after in pairwise(text) if not _heads_nothing(each, after)] + text[-1:]


def _heads_nothing(paragraph: Paragraph, following: Paragraph) -> bool:
    """Tell whether a paragraph is a heading whose section is gone, as a list of links is."""
    return "h1" <= following.tag <= paragraph.tag <= "h6" and not _is_prose(paragraph)


def _columns(headline: Paragraph, below: list[Paragraph]) -> set[Box]:
    """Return the boxes around the headline that hold its article, or most of what follows it."""
    boxes, sizes, article = headline.boxes, _characters(below), _article_around(headline)
    wide = {inner for outer, inner in pairwise(boxes) if sizes[inner] > _COLUMN * sizes[outer]}
    return wide.union(boxes[: boxes.index(article)] if article else ())


def _main_box(
    text: list[Paragraph], prose: Counter[Box], headline: Paragraph | None, columns: set[Box]
) -> Box:
    """Return the innermost box with most of the sentences that leaves no later section out.

    A box below the headline is divided only for one that is marked as the body. A list or table is
    never divided, unless it has tables inside and so lays out the page.
    """
    marked = columns.union(box for box in prose if _ARTICLE_BOX.search(box.names))
    weights = {box: prose[box] * (_MARKED_WEIGHT if box in marked else 1) for box in prose}
    paths = (each.boxes for each in text if _is_prose(each))
    path = max(paths, key=lambda boxes: [weights[box] for box in boxes])
    for depth, (main, child) in enumerate(pairwise(path), 1):
        children = [each.boxes[depth] for each in text if each.boxes[depth:]]
        later = set(children[children.index(child) :]) - {child}
        is_continued = any(_continues(child, box, prose) for box in later)
        text = [each for each in text if child in each.boxes]
        inside = {box.tag for each in text for box in each.boxes[depth + 1 :]}
        is_part = child is path[-1] or (child.tag in _LISTS and "table" not in inside)
        if weights[child] <= _MOST * prose[main] or is_part or is_continued:
            return main
        if headline and child not in headline.boxes and path[depth + 1] not in marked:
            return child
    return path[0]


def _continues(box: Box, later: Box, prose: Counter[Box]) -> bool:
    """Tell whether a later box looks like a further part of the text in `box`."""
    if later.tag == "div":
        return later.kind == box.kind or (later in prose and "more" in later.names)
    return (later in prose and later.tag != "td") or later.tag in _LISTS


def _starts_text(paragraph: Paragraph) -> bool:
    """Tell whether a paragraph is a sentence or a heading."""
    return _is_prose(paragraph) or paragraph.tag in HEADINGS


def _fits(paragraph: Paragraph, kinds: set[str]) -> bool:
    """Tell whether a line without a sentence is in a table, or in the kinds of box that have some.

    At either end of the text, any other is a label, a button or a key to the page's colours.
    """
    if paragraph.tag in HEADINGS or _is_link(paragraph):
        return False
    styled = (box for box in paragraph.boxes if box.tag in ("div", "p") and box.names != box.tag)
    return paragraph.tag in ("th", "td") or all(box.kind in kinds for box in styled)


# The date


def _linked_dates(tree: LexborHTMLParser, titles: list[str]) -> list[Any]:
    """Return the dates of publication in the page's JSON-LD, the article's own first."""
    items: list[Any] = []
    for script in tree.css("script[type='application/ld+json']:not(aside *)"):
        with suppress(orjson.JSONDecodeError):
            items.append(orjson.loads(script.text()))
    for item in items:  # The list grows as nested items are found.
        if isinstance(item, list):
            items += item
        elif isinstance(item, dict):
            items += item.get("@graph"), item.get("mainEntity")

    def rank(item: dict[str, Any]) -> tuple[bool, bool]:
        is_named = str(item.get("headline")) in "".join(titles)
        return is_named, bool(re.search("Article|Posting", str(item.get("@type"))))

    things = sorted((item for item in items if isinstance(item, dict)), key=rank, reverse=True)
    return [thing.get("datePublished") for thing in things]


def _date_lines(
    paragraphs: list[Paragraph], start: int, content: set[Paragraph], address: str
) -> dict[Paragraph, str]:
    """Return the paragraphs that date the article, each with its date.

    Any date counts around the headline, which is above `start`. Further off it needs a label like
    更新日, or markup within the article. A day without a year takes that from the page's address.
    """
    above = content.intersection(paragraphs[max(start - 5, 0) : start])
    head = takewhile(lambda each: not (each in content and _starts_text(each)), paragraphs[start:])
    near = {*filterfalse(_is_in_site_frame, above), *islice(head, 12)}
    near.update(paragraphs[start : start + 1])
    article = _article_around(paragraphs[start - 1]) if start else None
    lines = {}
    for number, line in enumerate(paragraphs):
        tags = {box.tag for box in line.boxes[-2:]}
        label = paragraphs[max(number - 1, 0)]
        is_value = tags & {"dd", "td"} and label.tag != "dd"
        text = f"{label.text} {line.text}" if is_value else line.text
        in_text = number >= start and (line in content or "footer" in tags)
        is_labelled = re.search("更新|公開|掲載" if in_text else "(?:更新|公開|掲載)日", text)
        is_marked = bool(line.date or "date" in line.boxes[-1].names) and not _EVENT.search(text)
        is_own = is_marked and in_text and not tags & {*ITEMS} and _article_around(line) is article
        if not (line in near or is_labelled or is_own) or "。" in line.text:
            continue
        if date := (is_marked and line.date) or shown_date(text, unlabelled=is_marked):
            lines[line] = date
        elif day := _DAY_WITHOUT_YEAR.fullmatch(text):
            stamp = re.search(rf"20\d\d{day[1]:0>2}{day[2]:0>2}", address.replace("/", ""))
            lines[line] = stamp[0] if stamp else ""
    return lines


def _article_around(paragraph: Paragraph) -> Box | None:
    """Return the innermost article or main element around a paragraph, if there is one."""
    return next((box for box in paragraph.boxes[::-1] if box.tag in ("article", "main")), None)
