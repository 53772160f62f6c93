"""The text of a Word document as HTML, as it reads with every tracked change accepted.

python-docx and mammoth drop the word under a ruby, so this reads the XML itself. Headers, footers,
footnotes and comments are other parts of the file, and are never opened.
"""

import html
import re
import zipfile
from pathlib import Path

from lxml import etree

from corpus_builder.files.decoding import refusing_damage
from corpus_builder.files.formats import MOST_MARKUP, MOST_UNCLEANED, check_size

_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_STRICT_NAMESPACE = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_W = f"{{{_NAMESPACE}}}"
_PREFIX = {"w": _NAMESPACE}

_HIDDEN_RUNS = "//w:vanish[not(@w:val='0' or @w:val='false')]/../parent::w:r"
_CENTRED = "w:pPr/w:jc[@w:val='center']"  # Most titles are set by hand, and have no style.
_CHARACTERS = {f"{_W}br": "<br>", f"{_W}cr": "<br>", f"{_W}tab": " ", f"{_W}noBreakHyphen": "-"}
_CONTENT = [*_CHARACTERS, *(_W + tag for tag in ("t", "rt", "instrText", "fldChar", "fldSimple"))]
_HEADING_STYLE = re.compile(r"(?i)title|heading ?\d")
_CONTENTS_STYLE = re.compile(r"(?i)toc ?(?:\d|heading)")
# Word's other way to write ruby is a field: EQ \* jc2 \o\ad(\s\up 9(はし),橋). \o\ac(○,印) circles.
_OVERLAY = re.compile(r"(?is)\s*EQ\b.*?\\o[^(]*\((?:\\s[^(]*\((.*?)\)|.)[,;](.*)\)\s*")


def read_word(path: Path) -> str:
    """Return the paragraphs of a .docx file, with those of tables and text boxes, as HTML."""
    with refusing_damage(path, "Word document"), zipfile.ZipFile(path) as archive:

        def parse(name: str) -> etree._Element:
            check_size(archive.getinfo(name).file_size, MOST_MARKUP, path)
            data = archive.read(name).replace(_STRICT_NAMESPACE, _NAMESPACE.encode())
            return etree.fromstring(data)

        names = archive.namelist()  # Word Online calls the main part document2.xml.
        body = parse("word/document2.xml" if "word/document2.xml" in names else "word/document.xml")
        styles = parse("word/styles.xml").iter(f"{_W}name") if "word/styles.xml" in names else ()
    check_size(sum(len(node.text or "") for node in body.iter(f"{_W}t")), MOST_UNCLEANED, path)
    # Japanese Word gives its styles ids such as a3, but English names.
    style_names = {name.getparent().get(f"{_W}styleId"): name.get(f"{_W}val") for name in styles}
    run_on = set(body.xpath("//w:p[w:pPr/w:rPr/w:del]", namespaces=_PREFIX))
    _arrange_as_shown(body)
    pieces, text = [], ""
    for paragraph in body.iter(f"{_W}p"):
        style_id = paragraph.xpath("string(w:pPr/w:pStyle/@w:val)", namespaces=_PREFIX)
        style = style_names.get(style_id) or style_id
        text += "" if _CONTENTS_STYLE.match(style) else _text(paragraph)
        if paragraph not in run_on:  # A tracked change may delete the end of a paragraph.
            is_centred = paragraph.find(_CENTRED, _PREFIX) is not None and "。" not in text
            tag = "h1" if is_centred or _HEADING_STYLE.fullmatch(style) else "p"
            pieces.append(f"<{tag}>{text}</{tag}>")
            text = ""
    return "".join(pieces) + text


def _arrange_as_shown(body: etree._Element) -> None:
    """Remove what Word hides. Put each reading after its word, and each box after its paragraph."""
    etree.strip_elements(body, f"{_W}del", f"{_W}moveFrom", "{*}Fallback")  # That repeats a box.
    for run in body.xpath(_HIDDEN_RUNS, namespaces=_PREFIX):
        run.clear()
    for reading in body.findall(f".//{_W}rt"):
        reading.text = "".join(reading.itertext(f"{_W}t", with_tail=False))
        del reading[:]
        reading.getparent().append(reading)
    for box in reversed(body.findall(f".//{_W}p//{_W}txbxContent")):
        next(box.iterancestors(f"{_W}p")).addnext(box)


def _text(paragraph: etree._Element) -> str:
    """Return the text of a paragraph as HTML."""
    pieces, instruction = [], ""
    for node in paragraph.iter(_CONTENT):
        if node.tag == f"{_W}t":
            pieces.append(html.escape(node.text or ""))
        elif node.tag == f"{_W}rt":
            pieces.append(f"<rt>{html.escape(node.text)}</rt>")
        elif node.tag == f"{_W}instrText":
            instruction += node.text or ""
        elif node.tag in _CHARACTERS:
            pieces.append(_CHARACTERS[node.tag])
        else:
            if overlay := _OVERLAY.fullmatch(html.escape(node.get(f"{_W}instr", instruction))):
                pieces.append(overlay.expand(r"\2<rt>\1</rt>"))
            instruction = ""
    return "".join(pieces)
