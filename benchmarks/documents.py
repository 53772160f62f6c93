"""Write an article as a Word file with ruby, as a PDF made from that, and in the other formats."""

import gzip
import html
import re
import subprocess
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from corpus_builder import Article
from corpus_builder.text.mecab import shared_tagger

_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_NAMESPACES = (
    f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{_RELATIONS}"'
    f' xmlns:mc="{_SCHEMAS}/markup-compatibility/2006"'
)
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}

_STYLES = (
    '<w:docDefaults><w:rPrDefault><w:rPr><w:sz w:val="22"/><w:lang w:eastAsia="ja-JP"/>'
    '<w:rFonts w:eastAsia="Noto Sans CJK JP"/></w:rPr></w:rPrDefault></w:docDefaults>'
    '<w:style w:type="paragraph" w:styleId="a3"><w:name w:val="Title"/>'
    '<w:rPr><w:sz w:val="32"/></w:rPr></w:style>'
)
_PAGE_NUMBER = '<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'
LAYOUTS = {
    "horizontal": "",
    "vertical": '<w:textDirection w:val="tbRl"/>',
    "two-columns": '<w:cols w:num="2" w:space="425"/>',
}


def run(text: str) -> str:
    """Return a run of text in Word's XML."""
    return f'<w:r><w:t xml:space="preserve">{html.escape(text)}</w:t></w:r>'


def ruby(word: str, reading: str) -> str:
    """Return a word with its reading in Word's XML."""
    return (
        '<w:r><w:ruby><w:rubyPr><w:rubyAlign w:val="distributeSpace"/><w:hps w:val="11"/>'
        '<w:hpsRaise w:val="20"/><w:hpsBaseText w:val="22"/><w:lid w:val="ja-JP"/></w:rubyPr>'
        f'<w:rt><w:r><w:rPr><w:sz w:val="11"/></w:rPr><w:t>{reading}</w:t></w:r></w:rt>'
        f"<w:rubyBase>{run(word)}</w:rubyBase></w:ruby></w:r>"
    )


def paragraph(text: str, style: str = "") -> str:
    """Return a paragraph in Word's XML, with ruby on its kanji."""
    runs = (ruby(word, reading) if reading else run(word) for word, reading in _readings(text))
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{properties}{''.join(runs)}</w:p>"


def write_word(path: Path, body: str, layout: str = "horizontal") -> Path:
    """Write an A4 document with this XML as its body, and with a header and page numbers."""
    section = (
        '<w:sectPr><w:headerReference w:type="default" r:id="header"/>'
        '<w:footerReference w:type="default" r:id="footer"/><w:pgSz w:w="11906" w:h="16838"/>'
        '<w:pgMar w:top="1985" w:right="1701" w:bottom="1701" w:left="1701" w:header="851"'
        f' w:footer="992"/>{LAYOUTS[layout]}</w:sectPr>'
    )
    parts = {
        "document": ("document", f"<w:body>{body}{section}</w:body>"),
        "styles": ("styles", _STYLES),
        "header": ("hdr", f"<w:p>{run('みどり町のニュース')}</w:p>"),
        "footer": ("ftr", f"<w:p>{run('- ')}{_PAGE_NUMBER}{run(' -')}</w:p>"),
    }
    types = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{_TYPE}.{name}+xml"/>'
        for name in parts
    ).replace(".document+", ".document.main+")
    types += (
        '<Default Extension="rels"'
        ' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        content_types = f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">{types}</Types>'
        archive.writestr("[Content_Types].xml", content_types)
        archive.writestr("_rels/.rels", _relations({"officeDocument": "word/document.xml"}))
        others = {name: f"{name}.xml" for name in ("styles", "header", "footer")}
        archive.writestr("word/_rels/document.xml.rels", _relations(others))
        for name, (root, content) in parts.items():
            archive.writestr(f"word/{name}.xml", f"<w:{root} {_NAMESPACES}>{content}</w:{root}>")
    return path


def word_body(article: Article) -> str:
    """Return an article's title and paragraphs in Word's XML."""
    return paragraph(article.title, "a3") + "".join(map(paragraph, article.text.split("\n")))


def convert_to_pdf(paths: Sequence[Path], folder: Path) -> None:
    """Convert Word files with LibreOffice, many at a time, since it is slow to start."""
    with tempfile.TemporaryDirectory() as profile:
        options = f"-env:UserInstallation={Path(profile).as_uri()}", "--convert-to", "pdf"
        for start in range(0, len(paths), 200):  # It takes no more than 248 files.
            command = "soffice", *options, "--outdir", folder, *paths[start : start + 200]
            subprocess.run(command, check=True, capture_output=True)


def write_articles_as(suffix: str, articles: Sequence[Article], folder: Path, layout: str) -> None:
    """Write a file for each article, named after its id."""
    folder.mkdir(parents=True)
    if suffix == ".pdf":
        write_articles_as(".docx", articles, words := folder.with_suffix(".word"), layout)
        convert_to_pdf(sorted(words.iterdir()), folder)
        return
    for article in articles:
        path, lines = folder / f"{article.id}{suffix}", article.text.split("\n")
        if suffix == ".docx":
            write_word(path, word_body(article), layout)
        elif suffix == ".md":
            path.write_text("\n\n".join([f"# {article.title}", *lines]), "utf-8")
        elif suffix == ".html":
            paragraphs = "".join(f"<p>{html.escape(line)}</p>" for line in lines)
            path.write_text(f"<html><h1>{html.escape(article.title)}</h1>{paragraphs}", "utf-8")
        else:
            data = article.text.encode()
            path.write_bytes(gzip.compress(data) if suffix.endswith(".gz") else data)


def _readings(text: str) -> Iterator[tuple[str, str]]:
    """Yield the pieces of a text, each with MeCab's reading if it is made of kanji."""
    position = 0
    for line in shared_tagger(r"%m\t%f[7]\n", "").parse(text).splitlines():
        word, _, reading = line.partition("\t")
        if parts := re.fullmatch("([一-鿿々]+)([ぁ-ん]*)", word):
            start = text.index(word, position)
            yield text[position:start], ""
            yield parts[1], reading.translate(_HIRAGANA).removesuffix(parts[2])
            position = start + len(parts[1])
    yield text[position:], ""


def _relations(targets: dict[str, str]) -> str:
    entries = "".join(
        f'<Relationship Id="{kind}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{entries}</Relationships>'
