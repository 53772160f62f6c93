import datetime
import os
import unicodedata

import pytest

from corpus_builder import Article, Settings, UserError, load_articles
from tests.samples import BUS, WHALE, record, write

DAY = datetime.date(2019, 4, 2)
MENU = '<ul><li><a href="/">ホーム</a></li><li><a href="/2">港に船が着きました。</a></li></ul>'
LEGAL = "<p>このサイトの記事と写真の無断転載を固く禁じます。</p>"
FIRST = '<a href="/y"><ruby>雪<rt>ゆき</rt></ruby>がたくさん</a>ふる。'
TEXT = f"<p>{FIRST}</p><h2>道路</h2><p>1&lt;b&gt;2だ。</p>"
LAYOUTS = {
    "semantic": f"<header><h1>町の新聞</h1><nav>{MENU}</nav></header><main><article><h1>大雪</h1>"
    f'<header><time datetime="2019-04-01T22:00Z">今朝</time></header>{TEXT}<h2>関連</h2>{MENU}'
    f"</article><aside>{LEGAL}</aside></main><footer>{LEGAL}</footer>",
    "boxes": f'<div id="header">{MENU}</div><div class="has-sidebar"><h1>大雪</h1>'
    f'<p>公開日：2019年4月2日</p><div class="body">{TEXT}</div><div class="shareBox">共有</div>'
    f'<div id="sidebar">{LEGAL}</div></div><div class="siteFooter">{LEGAL}</div>',
    "lead": f'{MENU}<div><h1>大雪</h1><div class="date">2019/4/2</div>'
    f'<div class="lead">{FIRST}</div>'
    "<div><h2>道路</h2><figure><figcaption>駅前。</figcaption></figure>1&lt;b&gt;2だ。</div></div>"
    "<div>Copyright 2019 Town News. All rights reserved.</div>",
    "table": '<script type="application/ld+json">{"datePublished": "2019-04-02"}</script>'
    f"<table><tr><td>{MENU}</td><td><h2>大雪</h2>{TEXT}<p hidden>印刷した。</p></td></tr></table>",
}


def page(body, title="大雪 | 町の新聞"):
    return f"<!DOCTYPE html><html><head><title>{title}</title></head><body>{body}</body></html>"


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_a_page_gives_its_article_alone(tmp_path, layout, encoding):
    write(tmp_path / "snow.html", page(LAYOUTS[layout]), encoding)
    write(tmp_path / "snow_files" / "frame.html", page(LEGAL))
    assert load_articles(tmp_path)[0] == [
        Article("snow", DAY, "大雪", "雪がたくさんふる。\n道路\n1<b>2だ。")
    ]


def test_a_page_without_a_headline_or_text(tmp_path):
    link = '<link rel="canonical" href="http://x/1">'
    write(tmp_path / "a" / "index.html", page("<p>雨だ。</p>").replace("<title>", link + "<title>"))
    write(tmp_path / "b.html", page(MENU))
    write(tmp_path / "c.html", "")
    articles, summary = load_articles(tmp_path)
    assert articles == [Article("a", None, "大雪", "雨だ。", {"url": "http://x/1"})]
    assert summary.dropped == {"empty body": 2} and "b.html:1" in str(summary)


def test_a_text_file_is_an_article(tmp_path):
    write(tmp_path / unicodedata.normalize("NFD", "バス.1.txt"), f"本文\r\n{BUS}\r\n", "cp932")
    write(tmp_path / "whale.TXT", f"1,000年前, 海だった。\n{WHALE}", "utf-16")
    write(tmp_path / "README.txt", "記事の一覧です。")
    articles, summary = load_articles(tmp_path)
    assert articles == [
        Article("whale", None, "", f"1,000年前, 海だった。\n{WHALE}"),
        Article("バス.1", None, "", f"本文\n{BUS}"),
    ]
    assert "README.txt" in str(summary)
    with pytest.raises(UserError, match=r"README\.txt: not data"):
        load_articles(tmp_path / "README.txt")


def test_the_livedoor_layout(tmp_path):
    content = f"http://x/1/\n2019-04-02T14:30:00+0900\n港の話\n　{WHALE}\n\n{BUS}\n"
    write(tmp_path / "town" / "town-1.txt", content)
    for name in "town/LICENSE.txt", "CHANGES.txt", "README.txt":
        write(tmp_path / name, "このコーパスの説明です。")
    assert load_articles(tmp_path)[0] == [
        Article("town-1", DAY, "港の話", f"{WHALE}\n{BUS}", {"url": "http://x/1/"})
    ]


def test_text_beside_dumps_is_not_an_article(tmp_path):
    write(tmp_path / "data" / "mai2019.txt", record("190402001", WHALE))
    write(tmp_path / "形式.txt", "タグの説明です。")
    write(tmp_path / "index.html", page(LEGAL))
    articles, summary = load_articles(tmp_path)
    assert [article.id for article in articles] == ["190402001"]
    assert len(summary.notes) == 2


def test_a_spreadsheets_text_export_is_not_one_article(tmp_path):
    with pytest.raises(UserError, match="the columns are 番, 文面"):
        load_articles(write(tmp_path / "a.txt", "番\t文面\n1\t雨だ。\n", "utf-16"))


def test_equal_names_in_different_folders(tmp_path):
    write(tmp_path / "0402" / "1.txt", WHALE)
    write(tmp_path / "0403" / "1.txt", BUS)
    with pytest.raises(UserError, match="id=path"):
        load_articles(tmp_path)
    articles = load_articles(tmp_path, Settings(column="id=path"))[0]
    assert [article.id for article in articles] == ["0402/1", "0403/1"]


def test_a_name_that_is_not_utf8(cli, tmp_path):
    write(tmp_path / "in" / os.fsdecode("雨.txt".encode("cp932")), WHALE)
    write(tmp_path / "in" / "bus.txt", BUS)
    cli(
        "align-articles",
        "--source",
        tmp_path / "in",
        "--target",
        tmp_path / "in",
        "-o",
        tmp_path / "o",
    )
    assert "\\\\x89J" in (tmp_path / "o").read_text("utf-8")


def test_many_skipped_files_make_few_notes(tmp_path):
    for number in range(50):
        write(tmp_path / f"{number}.png", bytes(range(256)))
    write(tmp_path / "a.txt", BUS)
    notes = load_articles(tmp_path)[1].notes
    assert (len(notes), notes[-1]) == (21, "more skipped files: 30")
