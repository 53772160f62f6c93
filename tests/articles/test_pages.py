"""Pages built as news sites and cities build them. All their text is invented."""

import json

import pytest

import corpus_builder as cb
from corpus_builder.articles.pages import read_fragment
from tests.samples import write

TITLE = "川の橋が新しくなる"
ONE, TWO, THREE = "町の古い橋が新しくなりました。", "前より広いです。", "日曜日に会を開きます。"
TEXT = f"{ONE}\n{TWO}\n{THREE}"
H1, BODY = f"<h1>{TITLE}</h1>", f"<p>{ONE}</p><p>{TWO}</p><p>{THREE}</p>"
LINKS = "".join(f'<li><a href="/{n}">第{n}回の祭りがありました。</a>' for n in range(20))
OTHER = "このサイトは、どなたにも分かりやすい言葉で町の出来事を毎日お伝えしています。"
KEY = "<ul><li>…動物の名前<li>…食べ物の名前</ul>"


@pytest.fixture
def read(tmp_path):
    def read(body, head=f"<title>{TITLE} | みどり町</title>", **settings):
        page = write(tmp_path / "a.html", f"<!DOCTYPE html>{head}{body}")
        [article] = cb.load_articles(page, cb.Settings(**settings))[0]
        return article.title, str(article.date), article.text

    return read


UNDATED = {
    "no head or body": H1 + BODY,
    "unclosed boxes": f"<nav><div>案内</nav>{H1}<figure><div>橋の写真です。</figure>{BODY}",
    "text after the body": f"<body>{H1}<p>{ONE}<p>{TWO}</body></html><p>{THREE}",
    "a colour key with notes": f'<article>{H1}<div class="a">{BODY}</div><div class="b">{KEY}'
    f'<p class="pc">※{OTHER}<p class="sp">※{OTHER}</div></article>',
    "a colour key among the paragraphs": f'{H1}{BODY}<div class="b">{KEY}<p>※{OTHER}</div>',
    "a bare colour key": f"{H1}{BODY}{KEY}",
    "a body that continues": f'{H1}<div class="entry-body"><p>{ONE}<p>{TWO}</div>'
    f'<div class="entry-more"><p>{THREE}</div>',
    "help beside a named body": f'<article>{H1}<div class="story-body">{BODY}</div>'
    f'<div class="b">{KEY}<p>{OTHER}</div></article>',
    "lines for screen readers": f'{H1}<p class="skip">本文を読み上げます。<p>{ONE}'
    f'<span class="visually-hidden">別の窓で開きます。</span><p>{TWO}<p>{THREE}'
    '<p style="position:absolute;left:-9999px">終わりです。<p class="x">本文ここまでです。',
    "a contact box": f'{H1}{BODY}<div id="tmp_inquiry"><p>{OTHER}</div>',
    "a contact section": f"{H1}{BODY}<h2>このページに関するお問い合わせ</h2><p>{OTHER}",
    "a link to the contact": f'{H1}<p><a href="#c">このページに関するお問い合わせ</a>{BODY}',
    "a paywall": f"{H1}<p>この記事は会員限定です。{BODY}<p>この記事は会員限定です。<p>{OTHER}",
    "a survey": f"{H1}{BODY}<form><p>役に立ちましたか？<input></form>",
    "a notice above the headline": f"<div><p>{OTHER}</div><div>{H1}{BODY}</div>",
    "a notice far below": f'<div id="page">{H1}<div>{BODY}</div><ul>{LINKS}</ul></div>'
    f'<div id="consent">{OTHER}</div>',
    "a heading over links": f"{H1}<h2>関連</h2><ul>{LINKS}</ul><h2>{ONE}</h2><p>{TWO}<p>{THREE}",
    "previews of other pages": f'{H1}{BODY}<div><h3><a href="/b">祭り</a></h3><p>{OTHER}</div>',
    "links at either end": f'{H1}<p><a href="/a">前へ</a>{BODY}<p><a href="/b">{OTHER}</a>',
    "a link to the top": f'{H1}<p>{ONE}<p><a href="#">ページの先頭へ戻る</a><p>{TWO}<p>{THREE}',
    "a site's name as h1": f'<div id="top"><h1>みどり町</h1></div><h2>{TITLE}</h2>{BODY}',
    "a widget's h1 at the end": f"{BODY}<div><h1>Original text</h1></div>",
    "a caption": f'{H1}<div><img src="a"><span class="caption">橋の写真です。</span></div>{BODY}',
    "tables for layout": f"<table><tr><td><table><tr><td>{BODY}</table><td>晴れです。</table>",
    "today's date far above": f'<p class="date">2030年1月1日<ul>{LINKS}</ul>{H1}{BODY}',
    "a receipt number": f'{H1}<p class="no">受付番号：6-2-9</p>{BODY}',
    "an impossible date": f'<meta name="date" content="2024-13-45">{H1}{BODY}',
    "today's date in the banner": f"<header><p>2030年1月1日</p></header>{H1}{BODY}",
    "other articles' dates": f"<article>{H1}{BODY}</article><article><time datetime=2020-01-01>"
    '元日</time></article><div class="side"><meta itemprop="datePublished" content="2020-01-01">',
    "a day without a year": f"{H1}<p>[06月03日 11時30分]</p>{BODY}",
}
DATED = {
    "a label above": f'<div class="social"><p>更新日：2024年6月3日</div>{H1}{BODY}',
    "a label below": f"{H1}{BODY}<p>最終更新日 令和6（2024）年6月3日（月曜日）",
    "a label behind": f"{H1}<p>２０２４年６月３日　１４時３０分　掲載</p>{BODY}",
    "a label in a list": f"{H1}<dl><dt>更新日<dd>2024/6/3</dl>{BODY}",
    "beside a page number": f"{H1}<p>ページ番号1037461　更新日 2024年6月3日　印刷</p>{BODY}",
    "behind a page number": f"{H1}<p>記事ID：0001638 2024年6月3日更新 総務課</p>{BODY}",
    "published and updated": f"{H1}<ul><li>[更新日：2025年1月1日]<li>[公開日：2024.6.3]</ul>{BODY}",
    "the article's footer": f"<article>{H1}{BODY}<footer><time datetime=2024-06-03>月曜</time>",
    "microdata": f'<aside><meta itemprop="datePublished" content="2020-01-01"></aside>{H1}'
    f'<meta itemprop="datePublished" content="2024-06-03">{BODY}',
    "microdata in the head": f'<meta itemprop="datePublished" content="2024-06-03">{H1}{BODY}',
    "the year from the page's id": f'<body id="news20240603_k1"><div id="newstitle"><h2>{TITLE}'
    f'</h2><p id="newsDate">[06月03日 11時30分]</p></div><div id="newsarticle">{BODY}</div>',
    "a time in the headline": f'<div id="main"><header><p class="title"><span>{TITLE}</span>'
    '<time datetime="2024-06-03T08:05">6月3日</time><a href="/t">交通</a></p></header>'
    f'<div id="textbody">{ONE}</div><div id="textmore">{TWO}<br><br>{THREE}</div></div>',
}


@pytest.mark.parametrize("layout", [*UNDATED, *DATED])
def test_a_page_gives_its_headline_date_and_text(read, layout):
    date = "2024-06-03" if layout in DATED else "None"
    assert read((UNDATED | DATED)[layout]) == (TITLE, date, TEXT)


@pytest.mark.parametrize("long", range(3))
@pytest.mark.parametrize(
    "layout",
    [
        '<div id="textbody">{}</div><div id="textmore">{}</div>'
        '<div class="news_add"><h3>今後は</h3><div>{}</div></div>',
        '<div class="detail-body"><p class="summary">{}</p><div class="more none-mobile">'
        '<section class="content--body"><div class="body-text">{}</div></section>'
        '<section class="content--body"><h2>今後は</h2><div class="body-text">{}</div></section>',
        '<div class="free"><p>{}</div><div class="free"><p>{}</div>'
        '<div class="free"><h2>今後は</h2><p>{}</div>',
    ],
)
def test_no_part_of_an_article_is_lost_however_long_another_is(read, layout, long):
    parts = [text * (20 if number == long else 1) for number, text in enumerate([ONE, TWO, THREE])]
    assert read(H1 + layout.format(*parts))[2] == "{}\n{}\n今後は\n{}".format(*parts)


@pytest.mark.parametrize(
    ("markup", "lines"),
    [
        ('<p>開催日：<time datetime="2024-06-03">6月3日</time>', "開催日：6月3日"),
        ("<h2>日時</h2><p>2024年6月3日", "日時\n2024年6月3日"),
        ("<table><tr><th>締切<td>2024年6月3日</table>", "締切\n2024年6月3日"),
        ("<p>合格発表：2024年6月3日", "合格発表：2024年6月3日"),
        ("<p>※雨の日は休みです。", "※雨の日は休みです。"),
        (
            '<p><a href="/b">みどり町の橋の一覧</a>を見てください。',
            "みどり町の橋の一覧を見てください。",
        ),
    ],
)
def test_an_events_date_and_a_note_are_text(read, markup, lines):
    assert read(H1 + markup + BODY)[1:] == ("None", f"{lines}\n{TEXT}")


@pytest.mark.parametrize(
    ("markup", "lines"),
    [
        (f'<p><a href="/b">橋の一覧</a><p>{TWO}', f"橋の一覧\n{TWO}"),
        ('<div class="fees"><table><caption>料金<tr><td>100円</table></div>', "料金\n100円"),
        (f"<div><h2><button>駐車場</button></h2><p>{TWO}</div>", f"駐車場\n{TWO}"),
        (f'<div><h2><a href="#p">駐車場</a></h2><p>{TWO}</div>', f"駐車場\n{TWO}"),
        (f'<div class="note">{TWO}</div>', TWO),
    ],
)
def test_a_short_last_section_is_text(read, markup, lines):
    page = f'{H1}<div class="blocks"><div class="text">{BODY}</div>{markup}</div>'
    assert read(page)[2] == f"{TEXT}\n{lines}"


@pytest.mark.parametrize(
    "nest", [lambda it: it, lambda it: {"@graph": [it]}, lambda it: [{"mainEntity": it}]]
)
def test_the_articles_json_ld_outranks_a_side_bars(read, nest):
    own = {"@type": "NewsArticle", "headline": TITLE, "datePublished": "2024-06-03"}
    other = own | {"headline": "祭り", "datePublished": "2020-01-01"}
    scripts = "".join(
        f'<script type="application/ld+json">{json.dumps(data)}</script>'
        for data in (other, nest(own))
    )
    side = '<div><time itemprop="datePublished" datetime="2020-01-01">元日</time></div>'
    assert read(scripts + side + H1 + BODY)[1] == "2024-06-03"


def test_a_list_of_links_is_no_article(tmp_path):
    top, end = '<span class="hide">ページの先頭です。</span>', f'<div id="footer"><p>{OTHER}</div>'
    write(tmp_path / "a.html", f"{top}<main>{H1}<h2>案内</h2><ul>{LINKS}</ul><p>20件</main>{end}")
    write(tmp_path / "b.html", BODY)
    articles, summary = cb.load_articles(tmp_path)
    assert ([article.id for article in articles], summary.dropped) == (["b"], {"empty body": 1})


def test_a_pages_readings_can_be_kept(read):
    body = (
        "<h1><ruby>橋<rt>はし</ruby></h1><p><ruby>町<rp>(<rt aria-hidden=true>まち<rp>)</ruby>だ。"
    )
    assert read(body, "", brackets="none") == ("橋（はし）", "None", "町（まち）だ。")


def test_deep_nesting_loses_no_text(read):
    assert read(H1 + "<div><b>" * 2000 + BODY)[2] == TEXT


def test_a_fragment_loses_only_its_title_and_date():
    page = read_fragment(f'{H1}<p>2024年6月3日<p class="menu"><a href="/">案内</a>{BODY}')
    assert (cb.clean_text(page.title), page.date) == (TITLE, "2024年6月3日")
    assert cb.clean_text(page.body) == f"案内\n{TEXT}"
