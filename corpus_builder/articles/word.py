"""The text of a Word document as HTML, as it reads with every tracked change accepted.

python-docx and mammoth drop the word under a ruby, so this walks the XML itself. Headers, footers,
footnotes and comments are other parts of the file, and are never opened.
"""

import html
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from lxml import etree
from lxml.etree import _Element

from corpus_builder.files.decoding import refusing_damage
from corpus_builder.files.formats import check_size

# {*} matches any namespace, since "strict" documents have another. A Fallback repeats a text box.
_NOT_SHOWN = ("{*}del", "{*}moveFrom", "{*}Fallback")
_CHARACTERS = {"br": "<br>", "cr": "<br>", "tab": " ", "noBreakHyphen": "-"}
_RUBY_PARTS = ("{*}rubyBase", "{*}rt")
_OFF = ("0", "false", "off")
_HEADING_STYLE = re.compile(r"(?i)title|heading ?\d")
_CONTENTS_STYLE = re.compile(r"(?i)toc ?(?:\d|heading)")
# Word's other way to write ruby is a field: EQ \* jc2 \o\ad(\s\up 9(はし),橋). \o\ac(○,印) circles.
_OVERLAY = re.compile(
    r"(?is)\s*EQ\b.*?\\o\s*(?:\\a[a-z]\s*)?\((?:\\s\s*\\(?:up|do)\s*\d+\s*\((.*?)\)|.)[,;](.*)\)\s*"
)


def read_word(path: Path, most_bytes: int) -> str:
    """Return the paragraphs of a .docx file, with those of tables and text boxes, as HTML."""
    with refusing_damage(path, "Word document"), zipfile.ZipFile(path) as archive:

        def parse(name: str) -> _Element:
            check_size(archive.getinfo(name).file_size, most_bytes, path)
            return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))

        # Word Online calls the main part document2.xml.
        names = archive.namelist()
        body = parse("word/document2.xml" if "word/document2.xml" in names else "word/document.xml")
        styles = parse("word/styles.xml").iter("{*}style") if "word/styles.xml" in names else ()
    # Japanese Word gives its styles ids such as a3, but English names.
    style_names = {_attribute(style, "styleId"): _value(style, "{*}name") for style in styles}
    run_on = set(body.iterfind(".//{*}pPr/{*}rPr/{*}del/../../.."))  # Their end is deleted.
    etree.strip_elements(body, *_NOT_SHOWN)
    pieces, text = [], ""
    for paragraph in body.iter("{*}p"):
        style = _value(paragraph, "{*}pPr/{*}pStyle")
        style = style_names.get(style) or style
        text += "" if _CONTENTS_STYLE.match(style) else _text(paragraph)
        if paragraph not in run_on:
            tag = "h1" if _HEADING_STYLE.fullmatch(style) else "p"
            pieces.append(f"<{tag}>{text}</{tag}>")
            text = ""
    return "".join(pieces) + text


def _text(element: _Element) -> str:
    """Return the markup of a paragraph or of a part of one, without the text boxes in it."""
    pieces, instruction = [], ""
    for name, node in _content(element):
        if name == "t":
            pieces.append(html.escape(node.text or ""))
        elif name == "ruby":
            word, reading = ("".join(map(_text, node.iterchildren(part))) for part in _RUBY_PARTS)
            pieces.append(_ruby(word, reading))
        elif name == "instrText":
            instruction += node.text or ""
        elif name in ("fldChar", "fldSimple"):
            if overlay := _OVERLAY.fullmatch(html.escape(instruction + _attribute(node, "instr"))):
                pieces.append(_ruby(overlay[2], overlay[1]))
            instruction = ""
        elif name in _CHARACTERS:
            pieces.append(_CHARACTERS[name])
    return "".join(pieces)


def _content(element: _Element) -> Iterator[tuple[str, _Element]]:
    """Yield the elements that are shown inside this one, in order, with their local names."""
    for child in element.iterchildren("{*}*"):
        name = child.tag.rpartition("}")[2]
        if name == "rPr" and _is_hidden(child):
            return
        yield name, child
        if len(child) and name not in ("p", "pPr", "rPr", "ruby"):
            yield from _content(child)


def _is_hidden(properties: _Element) -> bool:
    return any(_attribute(mark, "val") not in _OFF for mark in properties.iterchildren("{*}vanish"))


def _ruby(word: str, reading: str | None) -> str:
    return f"<ruby>{word}<rt>{reading}</rt></ruby>" if reading else word


def _value(element: _Element, path: str) -> str:
    """Return the value of a property, such as a paragraph's style, or "" if it is not set."""
    found = element.find(path)
    return "" if found is None else _attribute(found, "val")


def _attribute(element: _Element, name: str) -> str:
    """Return an attribute that is in the element's own namespace, or "" if it has none."""
    return str(element.get(f"{element.tag.rpartition('}')[0]}}}{name}", ""))
