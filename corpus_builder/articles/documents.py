"""Files that hold one article each: text, Aozora Bunko's text, Markdown, pages, Word and PDF.

Every reader gives text or HTML, with readings as `<ruby>`, so that one cleaning serves them all.
Each library is imported only for its own format.
"""

import html
import re
import tomllib
from functools import partial
from pathlib import Path

from corpus_builder.articles.pages import Page, read_fragment, read_page
from corpus_builder.files import formats
from corpus_builder.files.dates import names_a_day
from corpus_builder.files.decoding import Note, refusing_damage
from corpus_builder.files.formats import Format, InspectedFile
from corpus_builder.text.characters import KANJI, LATIN

_LIVEDOOR = re.compile(r"(https?://\S+)\s*?\n(\d{4}-\d\d-\d\dT\S+)\s*?\n(.*)\n?((?s:.*))")
_RUBY = r"<ruby>\g<word><rt>\g<reading></rt></ruby>"

_FRONT_MATTER = re.compile(r"(?s)(---|\+\+\+) *\n((?=[^\n]*[:=]).*?\n)\1")
_MARKDOWN_RUBY = re.compile(r"\{(?P<word>[^{|}\n]{1,30})\|(?P<reading>[ぁ-ヿ|]{1,60})\}")
_FOOTNOTE = re.compile(r"(?m)^\[\^[\w-]+\]:.*|\[\^[\w-]+\]")
_CODE_BLOCK = re.compile(r"(?s)<pre><code class=.*?</pre>")

_AOZORA = re.compile(r"［＃|\n底本：|\n【テキスト中に現れる記号について】")
_AOZORA_LEGEND = re.compile(r"(?ms)\A\s*^-{10,}\s.*?^-{10,}\s")
_AOZORA_NOTE = re.compile(r"(※?)［＃((?:[^［］\n]|［＃[^［］\n]*］)*+)］")
# Without a ｜ to mark its start, a reading belongs to the kanji or the Latin word before it.
_AOZORA_WORD = rf"(?<=｜)[^｜《\n]{{1,40}}|[{KANJI}]{{1,20}}|[{LATIN}]{{1,40}}|."
_AOZORA_RUBY = rf"｜?(?P<word>{_AOZORA_WORD})《(?P<reading>[^《》\n]+)》"


def read_document(file: InspectedFile, warn: Note) -> Page:
    """Return the address, date, title and uncleaned body of a file. What it lacks is empty."""
    if file.format is Format.WORD:
        from corpus_builder.articles.word import read_word

        return read_fragment(read_word(file.path))
    if file.format is Format.PDF:
        from corpus_builder.articles.pdf import read_pdf

        return read_fragment(read_pdf(file.path, warn))
    text = formats.read_text(file.path, file.encoding, warn, formats.MOST_MARKUP)
    if file.format is Format.PAGE:
        return read_page(text)
    if file.format is Format.TEXT and not _AOZORA.search(text):
        layout = _LIVEDOOR.match(text)
        return Page(*layout.groups()) if layout else Page("", "", "", text)
    markup_length = len(text.encode("ascii", "ignore"))  # Embedded pictures are ASCII too.
    formats.check_size(len(text) - markup_length, formats.MOST_UNCLEANED, file.path)
    return _read_aozora(text) if file.format is Format.TEXT else _read_markdown(text, file.path)


# Markdown


def _read_markdown(source: str, path: Path) -> Page:
    """Read Markdown. Its front matter outweighs a heading and a date at the top of the text."""
    import yaml
    from markdown_it import MarkdownIt

    about, text = {}, source
    if front := _FRONT_MATTER.match(source):
        parse = tomllib.loads if front[1] == "+++" else partial(yaml.load, Loader=yaml.BaseLoader)
        with refusing_damage(path, "front matter", "Correct it."):
            stated = parse(front[2]).items()
        about = {
            key.lower(): str(value) for key, value in stated if not isinstance(value, list | dict)
        }
        text = source[front.end() :]
    parser = MarkdownIt().enable(["table", "strikethrough"])
    markup = parser.render(_MARKDOWN_RUBY.sub(_RUBY, _FOOTNOTE.sub("", text)))
    if "title" in about and not markup.startswith("<h1>"):
        markup = f"<h1>{html.escape(about['title'])}</h1>{markup}"  # A subheading is then no title.
    # CommonMark leaves the asterisks of **「語」**は, since no space follows them.
    _, date, title, body = read_fragment(_CODE_BLOCK.sub("", markup).replace("**", ""))
    date = about["date"] if names_a_day(about.get("date")) else date
    return Page(about.get("url", ""), date, about.get("title") or title, body)


# Aozora Bunko


def _read_aozora(source: str) -> Page:
    """Read a work without its header, legend, notes and colophon. Every 《》 in it is a reading."""
    work = "\n".join(map(str.rstrip, source.partition("\n底本：")[0].split("\n")))
    header, _, body = work.strip("\n").partition("\n\n")
    if "。" in header or not body:  # An excerpt has no header.
        header, body = "", f"{header}\n{body}"
    title, body = header.partition("\n")[0], _AOZORA_LEGEND.sub("", body)
    return Page("", "", _aozora_markup(title), _aozora_markup(body))


def _aozora_markup(text: str) -> str:
    """Return lines as paragraphs of HTML, without notes and with their readings as ruby."""
    text = html.escape(_AOZORA_NOTE.sub(_noted_character, text))
    return "<p>" + re.sub(_AOZORA_RUBY, _RUBY, text).replace("\n", "<p>")


def _noted_character(note: re.Match[str]) -> str:
    """Return the character that a note after ※ gives by its code, or nothing for any other note."""
    if not note[1]:
        return ""
    if code := re.search(r"U\+((?![dD][89a-fA-F])[23]?[0-9A-Fa-f]{4})", note[2]):
        return chr(int(code[1], 16))
    if code := re.search(r"\b(?:第[34]水準)?([12])-(\d\d?)-(\d\d?)\b", note[2]):
        plane = b"\x8f" if code[1] == "2" else b""
        row_and_cell = bytes(0xA0 + min(int(number), 95) for number in code.groups()[1:])
        return (plane + row_and_cell).decode("euc_jis_2004", "ignore") or "〓"
    return "〓"
