"""Word, PDF, Markdown and Aozora Bunko give the sentences that a reader sees."""

import datetime
import shutil
import zipfile

import pypdfium2
import pytest

from benchmarks.documents import LAYOUTS, convert_to_pdf, paragraph, ruby, run, write_word
from corpus_builder import Article, Settings, UserError, load_articles, split_sentences
from tests.samples import write

DAY = datetime.date(2024, 4, 9)
READINGS = Settings(brackets="none")


def text_of(path, settings=None):
    [article], _ = load_articles(path, settings or Settings())
    return article.text


# Word


def field(*parts):
    code = "".join(f"<w:r><w:instrText>{part}</w:instrText></w:r>" for part in parts)
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    return mark("begin") + code + mark("end")


BOX = f"<w:txbxContent><w:p>{run('箱だ。')}</w:p></w:txbxContent>"
CELL = "<w:tc><w:p>{}</w:p></w:tc>".format
WORD_CASES = {
    "tracked changes": (
        f"<w:p>{run('橋は')}<w:del><w:r><w:delText>狭</w:delText></w:r>{ruby('旧', 'きゅう')}"
        f"</w:del><w:ins>{run('広')}</w:ins><w:moveFrom>{run('昔')}</w:moveFrom>{run('い。')}</w:p>",
        "橋は広い。",
    ),
    "a deleted paragraph mark": (
        f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('広い')}</w:p><w:p>{run('橋だ。')}</w:p>",
        "広い橋だ。",
    ),
    "a text box": (
        f"<w:p>{run('橋は')}<w:r><mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}"
        f"</mc:Fallback></mc:AlternateContent></w:r>{run('広い。')}</w:p>",
        "橋は広い。\n箱だ。",
    ),
    "a table": (
        f"<w:tbl><w:tr>{CELL(run('場所'))}{CELL(run('町役場'))}</w:tr></w:tbl>",
        "場所\n町役場",
    ),
    "a link and hidden text": (
        f"<w:p>{field('HYPERLINK x')}<w:hyperlink>{run('橋')}</w:hyperlink><w:r><w:rPr><w:vanish/>"
        f"</w:rPr><w:t>秘</w:t></w:r><w:r><w:rPr><w:vanish w:val='0'/></w:rPr>"
        "<w:t>だ。</w:t></w:r></w:p>",
        "橋だ。",
    ),
    "a table of contents": (paragraph("橋 1", "TOC1") + paragraph("橋だ。"), "橋だ。"),
    "a line break and markup": (
        f"<w:p>{run('<p>と書く。')}<w:r><w:br/></w:r>{run('&amp;だ。')}</w:p>",
        "<p>と書く。\n&amp;だ。",
    ),
    "a circled character": (
        "<w:p>" + field(r"eq \o\ac(○,印)") + run("を押す。") + "</w:p>",
        "印を押す。",
    ),
}


@pytest.mark.parametrize("case", WORD_CASES)
def test_word_gives_the_text_as_it_is_shown(tmp_path, case):
    body, expected = WORD_CASES[case]
    assert text_of(write_word(tmp_path / "a.docx", body)) == expected


@pytest.mark.parametrize(
    "word",
    [
        ruby("大橋", "おおはし"),
        field(r'EQ \* jc2 \* "Font:ＭＳ 明朝" \* hps10 \o\ad(\s\up 9(', "おおはし", "),大", "橋)"),
        r'<w:fldSimple w:instr=" EQ \* jc0 \o(\s\up 9(おおはし);大橋) "/>',
    ],
    ids=["element", "field", "simple field"],
)
def test_ruby_in_word(tmp_path, word):
    top = paragraph("2024年4月9日") + paragraph("橋の話", "a3")
    path = write_word(tmp_path / "a.docx", f"{top}<w:p>{word}{run('です。')}</w:p>")
    assert load_articles(path)[0] == [Article("a", DAY, "橋の話", "大橋です。")]
    assert text_of(path, READINGS) == "大橋（おおはし）です。"


def test_the_date_of_a_letter_follows_its_reference_number(tmp_path):
    lines = "み建第12号", "令和6年4月9日", "橋を直します。"
    path = write_word(tmp_path / "a.docx", "".join(map(paragraph, lines)))
    assert load_articles(path)[0] == [Article("a", DAY, "", "み建第12号\n橋を直します。")]


def test_a_word_file_is_measured_before_it_is_unpacked(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, True, 1) as file:
        file.writestr("word/document.xml", b" " * (1 + 2**25))
    with pytest.raises(UserError, match=r"a\.docx: more than 33,554,432"):
        load_articles(path)


# PDF

PARAGRAPHS = [
    "町役場によると、山川一郎町長（58）は12日、「橋は古くなった。来月から直したい」と話して、"
    "工事の間は自転車も自動車も北側の仮の橋を渡るように住民に呼びかけました。",
    "工事の予定",
    "𠮷田さんはMidori Bridgeという名前を考えました。",
    "日時：４月９日の午前１０時から午後３時まで",
    "場所：町役場",
    "持って行く物の準備",
    "水を買います。",
]
CELLS = [
    "避難所に行くときは、水と食べ物を持って行ってください。",
    "地震のときは机の下に入って頭を守ってください。",
]

SET = '<w:p><w:pPr><w:jc w:val="{}"/></w:pPr>{}</w:p>'.format
NOTICE = (
    SET("right", run("令和６年４月９日"))
    + SET("center", '<w:r><w:rPr><w:sz w:val="32"/></w:rPr><w:t>橋の話</w:t></w:r>')
    + SET("right", run("みどり町役場建設課道路係長"))
    + SET("left", run(PARAGRAPHS[0]))
    + SET("right", run("以上"))
    + SET("right", run("建設課"))
)


@pytest.fixture(scope="module")
def pdfs(tmp_path_factory):
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice")
    folder = tmp_path_factory.mktemp("pdfs")
    title, short = paragraph("橋の話", "a3"), paragraph("自転車も東京へ行く。")
    text = title + "".join(map(paragraph, PARAGRAPHS))
    long = title + paragraph(PARAGRAPHS[0] * 30)
    paths = [write_word(folder / f"{layout}.docx", long, layout) for layout in LAYOUTS]
    cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in CELLS)
    grid = '<w:tblGrid><w:gridCol w:w="2400"/><w:gridCol w:w="2400"/></w:tblGrid>'
    layout = '<w:tblPr><w:tblW w:w="4800" w:type="dxa"/><w:tblLayout w:type="fixed"/></w:tblPr>'
    text += f"<w:tbl>{layout}{grid}<w:tr>{cells}</w:tr></w:tbl><w:p/>"
    paths += write_word(folder / "text.docx", text), write_word(folder / "short.docx", short)
    convert_to_pdf([*paths, write_word(folder / "notice.docx", NOTICE)], folder)
    return folder


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_pdf_of_several_pages_loses_its_ruby_headers_and_wrapping(pdfs, layout):
    path = pdfs / f"{layout}.pdf"
    assert len(pypdfium2.PdfDocument(path)) > 1
    assert load_articles(path)[0] == [Article(layout, None, "橋の話", PARAGRAPHS[0] * 30)]


def test_headings_items_and_cells_of_a_pdf_stay_apart(pdfs):
    assert split_sentences(text_of(pdfs / "text.pdf")) == PARAGRAPHS + CELLS


@pytest.mark.parametrize("name", ["notice.docx", "notice.pdf"])
def test_a_notice_with_a_centred_title_and_lines_set_flush_right(pdfs, name):
    text = f"みどり町役場建設課道路係長\n{PARAGRAPHS[0]}\n以上\n建設課"
    assert load_articles(pdfs / name)[0] == [Article("notice", DAY, "橋の話", text)]


def test_the_readings_of_a_pdf_can_be_kept(pdfs):
    expected = "自転車（じてんしゃ）も東京（とうきょう）へ行（い）く。"
    assert text_of(pdfs / "short.pdf", READINGS) == expected


def test_a_pdf_without_text(pdfs, tmp_path):
    document = pypdfium2.PdfDocument.new()
    document.new_page(595, 842)
    document.save(tmp_path / "scan.pdf")
    with pytest.raises(UserError, match=r"scan\.pdf: the PDF has no text layer"):
        load_articles(tmp_path)
    document.import_pages(pypdfium2.PdfDocument(pdfs / "short.pdf"))
    document.save(tmp_path / "scan.pdf")
    assert "page 1 has no text layer" in str(load_articles(tmp_path)[1])


@pytest.mark.parametrize("name", ["a.docx", "a.pdf", "a.xlsx", "a.parquet"])
@pytest.mark.parametrize("start", [b"", b"\xd0\xcf\x11\xe0", b"PK\x03\x04", b"%PDF-1.4"])
def test_a_damaged_or_encrypted_file_is_named(tmp_path, name, start):
    write(tmp_path / name, start + bytes(range(256)))
    with pytest.raises(UserError, match=rf"(?s){name}: not a readable .*password"):
        load_articles(tmp_path)


# Markdown

MARKDOWN = """
**「大橋」**は{広|ひろ}い[^1]。![写真](a.png)道も
[新しい](https://example.org)。

## 予定

- 式は`日曜`だ。

| 場所 |
|---|
| 役場 |

[^1]: 注だ。
"""


@pytest.mark.parametrize(
    "top",
    [
        "---\ntitle: 橋の話\ndate: 2024-04-09\ntags: [町]\n---",
        '+++\ntitle = "橋の話"\ndate = 2024-04-08T22:00:00Z\n+++',
        "# 橋の話\n\n2024年4月9日\n",
    ],
)
def test_markdown(tmp_path, top):
    write(tmp_path / "a.md", top + MARKDOWN, "utf-8-sig")
    write(tmp_path / "README.md", "説明です。")
    text = "「大橋」は広い。道も新しい。\n予定\n式は日曜だ。\n場所\n役場"
    assert load_articles(tmp_path)[0] == [Article("a", DAY, "橋の話", text)]


def test_a_subheading_under_front_matter_stays_in_the_text(tmp_path):
    path = write(tmp_path / "a.md", "---\ntitle: 010\ndate: 未定\n---\n## 予定\n式だ。")
    assert load_articles(path)[0] == [Article("a", None, "010", "予定\n式だ。")]


def test_a_long_document_is_refused_before_it_is_converted(tmp_path):
    text = "雨" * 400_001
    word = write_word(tmp_path / "a.docx", f"<w:p>{run(text)}</w:p>")
    for path in word, write(tmp_path / "a.md", text):
        with pytest.raises(UserError, match="more than 400,000 characters"):
            load_articles(path)


def test_front_matter_that_is_not_valid(tmp_path):
    with pytest.raises(UserError, match=r"a\.md: not a readable front matter"):
        load_articles(write(tmp_path / "a.md", "---\ntitle: [\n---\n雨だ。"))


# Aozora Bunko

AOZORA = """森の朝
見本花子

-------------------------------------------------------
【テキスト中に現れる記号について】

《》：ルビ
-------------------------------------------------------

［＃３字下げ］一［＃「一」は中見出し］
　狐《こんこ》は｜一本の木《いっぽんのき》を※［＃「てへん＋劣」、第3水準1-84-77］《むし》った。
※［＃「口＋世」、U+546D、1-2］と※［＃「無い字」、3-4］だ［＃「だ」に傍点］。

底本：「見本」見本書房
入力：見本
"""


@pytest.mark.parametrize("line_end", ["\r\n", " \n"])
def test_aozora_bunko(tmp_path, line_end):
    path = write(tmp_path / "a.txt", AOZORA.replace("\n", line_end), "cp932")
    text = "一\n狐は一本の木を挘った。\n呭と〓だ。"
    assert load_articles(path)[0] == [Article("a", None, "森の朝", text)]
    assert "狐（こんこ）は一本の木（いっぽんのき）を" in text_of(path, READINGS)
