"""The text of a PDF as HTML, with its readings as ruby and its wrapped lines joined.

A PDF only places characters on pages. They are taken in the order in which they are drawn, which
is the order of reading even in columns and tables, and their positions tell the rest.
"""

import html
import math
import re
import unicodedata
from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median

import pypdfium2
from more_itertools import map_reduce, split_when
from pypdfium2 import raw as pdfium

from corpus_builder.errors import UserError
from corpus_builder.files.decoding import Note, refusing_damage
from corpus_builder.files.formats import MOST_UNCLEANED, check_size
from corpus_builder.text.characters import HIRAGANA, KANJI, KATAKANA

_OCR_REMEDY = "Turn it into text with OCR, or give the file that it was made from."

# Distances are in multiples of the font size.
_SAME_LINE = 0.6
_CELL_GAP = 4
_RUBY_SIZE = 0.7
_RUBY_DISTANCE = 1.8
_PARAGRAPH_GAP = 4
_KINSOKU_SLACK = 3
"""The room that a wrapped line may lack beyond the next word, since 。 and 」 start no line."""
_NARROWEST_CELL = 6
_NARROWEST_COLUMN = 11
_HEADING_SIZE = 1.15

# These are shares of a page's height, from its top or bottom edge.
_MARGIN = 0.13
_OUTER_MARGIN = 0.07

_READING = re.compile(rf"[{HIRAGANA}{KATAKANA}ー・\s]+")
_INSIDE_A_WORD = re.compile(f"[{KANJI}\\ud800-\\udfff]{{2}}")
_TAKES_RUBY = re.compile(rf"[^\W{HIRAGANA}]")
_BEFORE_A_BREAK = re.compile(rf"[{HIRAGANA}、。]|.\s")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:p|page)?\W*\d+(?:\s*(?:[/／]|of)\s*\d+)?\s*(?:ページ|頁)?\W*")
_ITEM = re.compile(r"[・●○◆◇■□▼▽▲△★☆※•①-⑳]|[(（]\d[)）]|\d\d?[.．)）](?!\d)")
# Fonts draw a kanji and its radical with one glyph, and some programs then write the radical.
_RADICALS = str.maketrans("⺟⺠⻁⻄⻑⻘⻝⻤⻨⻩⻫⻭⻯⻲", "母民虎西長青食鬼麦黄斉歯竜亀")
_RADICALS |= {code: ord(unicodedata.normalize("NFKC", chr(code))) for code in range(0x2F00, 0x2FD6)}


@dataclass(slots=True, eq=False)
class _Glyph:
    """A character on a page. Its position is that of its centre, from the centre of the page."""

    text: str
    """The character, and any spaces after it."""
    size: float
    along: float
    """Its position in the direction of writing: to the right, or down if it is `vertical`."""
    across: float
    """Its position in the direction in which lines follow each other: down, or to the left."""
    from_edge: float
    """Its distance from the top or bottom of the page, as a share of the height."""
    vertical: bool = False
    reading: str = ""


_Line = list[_Glyph]


def read_pdf(path: Path, warn: Note) -> str:
    """Return the paragraphs of a PDF as HTML, without running headers and page numbers."""
    pages, count = [], 0
    with refusing_damage(path, "PDF"), pypdfium2.PdfDocument(path) as document:
        for page in document:
            text = page.get_textpage()
            count += text.count_chars()
            check_size(count, MOST_UNCLEANED, path)
            pages.append(_glyphs(page, text, path))
            page.close()
    if not any(pages):
        raise UserError("the PDF has no text layer, only pictures", path, _OCR_REMEDY)
    if not all(pages):
        warn(f"warning: {path}: page {pages.index([]) + 1} has no text layer")
    page_lines = [_lines(_attach_readings(glyphs), _CELL_GAP) for glyphs in pages]
    sizes = (glyph.size for lines in page_lines for line in lines for glyph in line)
    heading_size = _HEADING_SIZE * median(sizes)
    paragraphs = _paragraphs(_without_headers(page_lines, heading_size), heading_size)
    markup = "".join(_markup(paragraph, heading_size) for paragraph in paragraphs)
    # PDFium gives the two halves of a character such as 𠮷 apart.
    return markup.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_RADICALS)


# Characters


def _glyphs(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage, path: Path) -> list[_Glyph]:
    """Return the characters of a page as it is shown, each with its direction of writing."""
    left, bottom, right, top = page.get_bbox()
    # Positions are complex numbers, so multiplying by i undoes a quarter turn of the page.
    turn, height = 1j ** (page.get_rotation() // 90), page.get_height()
    handle, box, matrix = text.raw, pdfium.FS_RECTF(), pdfium.FS_MATRIX()
    indexes = range(text.count_chars())
    characters = "".join(chr(pdfium.FPDFText_GetUnicode(handle, index)) for index in indexes)
    characters = re.sub("[\uf020-\uf0ff]", "•", characters)  # Word's bullets, from symbol fonts.
    sample = indexes[::10]
    if sum(pdfium.FPDFText_HasUnicodeMapError(handle, n) for n in sample) > len(sample) / 2:
        raise UserError("the PDF's fonts do not say which characters they draw", path, _OCR_REMEDY)
    glyphs: list[_Glyph] = []
    for index, character in enumerate(characters):
        if not character.isspace():
            pdfium.FPDFText_GetLooseCharBox(handle, index, box)
            pdfium.FPDFText_GetMatrix(handle, index, matrix)
            size = abs(pdfium.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.a, matrix.b)
            x, y = box.left + box.right - left - right, top + bottom - box.top - box.bottom
            centre = complex(x, y) / 2 * turn
            from_edge = 0.5 - abs(centre.imag) / height
            glyphs.append(_Glyph(character, round(size, 1), centre.real, centre.imag, from_edge))
        elif glyphs and character not in "\r\n":
            # PDFium adds a space at every gap, which is right only between words in ASCII.
            is_word_gap = re.fullmatch("[!-~”] [!-~“]", characters[index - 1 : index + 2])
            if is_word_gap or not pdfium.FPDFText_IsGenerated(handle, index):
                glyphs[-1].text += character
    _find_directions(glyphs)
    return glyphs


def _find_directions(glyphs: list[_Glyph]) -> None:
    """Mark each unbroken run of characters that mostly steps down, and turn its positions."""
    runs, downward = [glyphs[:1]], [0]
    for last, glyph in pairwise(glyphs):
        right, down = abs(glyph.along - last.along), abs(glyph.across - last.across)
        if right + down > _CELL_GAP * max(last.size, glyph.size):
            runs.append([])
            downward.append(0)
        elif last.size == glyph.size:
            downward[-1] += 1 if down > right else -1
        runs[-1].append(glyph)
    on_page = sum(downward)
    for run, votes in zip(runs, downward, strict=True):
        for glyph in run if (votes or on_page) > 0 else ():
            glyph.vertical, glyph.along, glyph.across = True, glyph.across, -glyph.along


def _lines(glyphs: Iterable[_Glyph], widest_gap: float = math.inf) -> list[_Line]:
    """Divide characters into lines. A gap that is wider than `widest_gap` ends a line too."""

    def starts_a_line(last: _Glyph, glyph: _Glyph) -> bool:
        size = max(last.size, glyph.size)
        is_level = abs(glyph.across - last.across) < _SAME_LINE * size
        follows = -size < glyph.along - last.along < widest_gap * size
        return not (is_level and follows and glyph.vertical == last.vertical)

    return list(split_when(glyphs, starts_a_line))


def _text(line: _Line) -> str:
    return "".join(glyph.text for glyph in line)


# Readings


def _attach_readings(glyphs: list[_Glyph]) -> list[_Glyph]:
    """Return a page's characters without its readings, which go into the characters below them.

    A reading is in a line of small kana just above, or to the right of, a line of larger text.
    """
    by_size = map_reduce(glyphs, lambda glyph: glyph.size)
    lines = [line for same_size in by_size.values() for line in _lines(same_size)]
    readings = set()
    for line in (line for line in lines if _READING.fullmatch(_text(line))):
        below = (other for other in lines if _lies_under(other[0], line[0]))
        bases = [base for other in below for base in other if _TAKES_RUBY.match(base.text)]
        bases.sort(key=lambda base: base.along)
        halfway = [(first.along + second.along) / 2 for first, second in pairwise(bases)]
        for glyph in line if bases else ():
            base = bases[bisect(halfway, glyph.along)]
            if abs(base.along - glyph.along) < 3 * base.size:
                base.reading += glyph.text.strip()
                readings.add(glyph)
    return [glyph for glyph in glyphs if glyph not in readings]


def _lies_under(base: _Glyph, small: _Glyph) -> bool:
    """Tell whether the line of `small` has the size and the height of ruby on that of `base`."""
    is_near = 0 < base.across - small.across < _RUBY_DISTANCE * base.size
    return is_near and small.size < _RUBY_SIZE * base.size and base.vertical == small.vertical


# Paragraphs


def _without_headers(pages: list[list[_Line]], heading_size: float) -> list[_Line]:
    """Return the lines of all pages, but not their numbers, headers and footers.

    A header is repeated on other pages, or stands apart at the very edge and is no heading.
    """
    repeats = Counter(_text(line) for page in pages for line in page if line[0].from_edge < _MARGIN)

    def is_header(line: _Line, page: list[_Line]) -> bool:
        first, text = line[0], _text(line)
        is_in_margin = first.from_edge < _MARGIN and not first.vertical
        if not is_in_margin or "。" in text or first.size > heading_size:
            return False
        gaps = (abs(other[0].across - first.across) for other in page if not other[0].vertical)
        has_neighbour = any(first.size < gap < 2.5 * first.size for gap in gaps)
        stands_apart = first.from_edge < _OUTER_MARGIN and not has_neighbour
        is_repeated = repeats[text] >= max(2, len(pages) / 3)
        return stands_apart or is_repeated or bool(_PAGE_NUMBER.fullmatch(text))

    return [line for page in pages for line in page if not is_header(line, page)]


def _paragraphs(lines: list[_Line], heading_size: float) -> list[_Line]:
    """Join each line with the next if that line's first word would not have fitted on it.

    The page's right margin is taken to mirror its left one. The edge of a column or cell counts
    only in a heading, or in text that goes on to a full stop.
    """
    starts = map_reduce(lines, lambda line: line[0].vertical, lambda line: line[0].along)
    margins = {vertical: -min(positions) for vertical, positions in starts.items()}
    paragraphs = [list(line) for line in lines[-1:]]
    for index in reversed(range(len(lines) - 1)):
        line, following = lines[index : index + 2]
        last = line[-1]
        edge = margins[last.vertical] if len(line) >= _NARROWEST_COLUMN else math.inf
        if _is_finished(paragraphs[-1]) or last.size > heading_size:
            edge = min(edge, _column_edge(lines, index))
        if _may_continue(line, following) and last.along + _first_word_width(following) > edge:
            if re.fullmatch("[a-z,.][A-Za-z]", last.text + following[0].text[0]):
                last.text += " "
            paragraphs[-1][:0] = line
        else:
            paragraphs.append(list(line))
    return paragraphs[::-1]


def _column_edge(lines: list[_Line], index: int) -> float:
    """Return where the column or cell of a line ends, or infinity if the line is too short to tell.

    A line is at the edge if a neighbour breaks off at the same place, and the next goes no further.
    Otherwise, the longest line nearby shows the edge.
    """
    line, following = lines[index : index + 2]
    end, leeway = line[-1].along, 1.5 * line[-1].size
    broken = [other for other in (*lines[index - 1 : index], following) if not _is_finished(other)]
    is_flush = any(abs(other[-1].along - end) < leeway for other in broken)
    if is_flush and following[-1].along < end + leeway and len(line) >= _NARROWEST_CELL:
        return end
    nearby = lines[max(0, index - 2) : index + 3]
    ends = [other[-1].along for other in nearby if other[0].along < end + leeway]
    return max(ends) if ends and len(line) >= _NARROWEST_COLUMN else math.inf


def _is_finished(line: _Line) -> bool:
    return line[-1].text[0] in "。．.！？」"


def _first_word_width(line: _Line) -> float:
    """Return the most room that the start of a line may have needed on the line before."""
    end = next((glyph for glyph in line if _BEFORE_A_BREAK.match(glyph.text)), line[-1])
    return end.along - line[0].along + _KINSOKU_SLACK * end.size


def _may_continue(line: _Line, following: _Line) -> bool:
    """Tell whether a line is set like the one before it, and is no list item or other cell.

    A date or a sender's name that is set flush right reaches the margin, but is not continued.
    """
    last, first = line[-1], following[0]
    is_alike = math.isclose(last.size, first.size, rel_tol=0.08) and last.vertical == first.vertical
    gap = first.across - last.across  # It is negative at the top of a page or column.
    is_next = abs(gap) > _SAME_LINE * last.size and gap < _PARAGRAPH_GAP * last.size
    is_set_right = gap > 0 and line[0].along - first.along > _CELL_GAP * last.size
    is_label = is_set_right and "、" not in _text(line)
    return is_alike and is_next and not is_label and not _ITEM.match(_text(following))


def _markup(paragraph: _Line, heading_size: float) -> str:
    """Return a paragraph as HTML. One in larger type than most of the text is a heading.

    The readings of neighbouring kanji go together, since a PDF does not say where a word ends.
    """
    tag = "h1" if min(glyph.size for glyph in paragraph) > heading_size else "p"
    pieces = []
    for word in split_when(paragraph, lambda a, b: not _INSIDE_A_WORD.match(a.text + b.text)):
        text, reading = html.escape(_text(word)), "".join(glyph.reading for glyph in word)
        pieces.append(re.sub(r"\S+", rf"\g<0><rt>{reading}</rt>", text) if reading else text)
    return f"<{tag}>{''.join(pieces).removeprefix('•')}</{tag}>"
