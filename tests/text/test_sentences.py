import pytest

from corpus_builder import clean_text, split_sentences


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("「雨だ。帰る」と言った。晴れた。", ["「雨だ。帰る」と言った。", "晴れた。"]),
        ("「『行こう。』と聞いた。」と話した。", ["「『行こう。』と聞いた。」と話した。"]),
        ("本当！？うそだ。", ["本当！？", "うそだ。"]),
        ("「雨だ。帰った。寝た。", ["「雨だ。", "帰った。", "寝た。"]),
        ("晴れた。」次だ。", ["晴れた。」", "次だ。"]),
        ("力士（２０歳。東京出身）が勝った。", ["力士（２０歳。東京出身）が勝った。"]),
        ("◇見出し\n本文だ。", ["◇見出し", "本文だ。"]),
        ("「雨だ。風だ\n雪だ。寒い」", ["「雨だ。", "風だ", "雪だ。", "寒い」"]),
        ("Yahoo!で見た?はい", ["Yahoo!で見た?", "はい"]),
        ("", []),
        (
            "雨が続き，川があふれた．被害は３．５億円だった．",
            ["雨が続き，川があふれた．", "被害は３．５億円だった．"],
        ),
        (
            "１．Ｕ．Ｓ．とＮｏ．２の差．主役はＡＩ．以上．",
            ["１．Ｕ．Ｓ．とＮｏ．２の差．", "主役はＡＩ．", "以上．"],
        ),
        ("雨だ．．．と言う．", ["雨だ．．．と言う．"]),
        ("雨だ. 例.jpを見た.", ["雨だ.", "例.jpを見た."]),
        ("歌手の空．さんが来た。", ["歌手の空．さんが来た。"]),
        ("なぜ青いの？と子どもが聞いた。", ["なぜ青いの？と子どもが聞いた。"]),
        ("本当？ところで雨だ！とても寒い。", ["本当？", "ところで雨だ！", "とても寒い。"]),
        ("町長は〝橋を直す。来月だ〟と話した。", ["町長は〝橋を直す。来月だ〟と話した。"]),
        ('晴れた。"直す。来月だ"と話した。', ["晴れた。", '"直す。来月だ"と話した。']),
        ('画面は15"だ。広い。', ['画面は15"だ。', "広い。"]),
    ],
)
def test_sentences(text, sentences):
    assert split_sentences(text) == sentences


STORY = [
    "山あいの町で、運転手のいないバスが四月から走り始めた。",
    "町長は「運賃は無料にする。役場と病院を結びたい」と話している。",
    "一日に八往復し、NHKによると、初日は百二十人が乗った。",
    "来年は路線を増やす。",
]


@pytest.mark.parametrize("width", range(15, 60))
def test_wrapped_lines_are_joined_and_headings_stay_apart(width):
    body = "".join(STORY)
    lines = [body[start : start + width] for start in range(0, len(body), width)]
    text = "\n".join(["町のバス", *lines, "今後の予定", *lines])
    assert split_sentences(clean_text(text)) == ["町のバス", *STORY, "今後の予定", *STORY]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("雨が降り、\n川があふれた。", ["雨が降り、川があふれた。"]),
        (
            "山あいの町で運転手のいないバスが走る\n無料だ。",
            ["山あいの町で運転手のいないバスが走る", "無料だ。"],
        ),
        ("山あいの町で運転手のいないバスが走\nる。", ["山あいの町で運転手のいないバスが走る。"]),
        (r"雪だ。\n\n寒い。", ["雪だ。", "寒い。"]),
        (r"場所はC:\newだ。", [r"場所はC:\newだ。"]),
        ("Ｑ&amp;Ａだ。&nbsp;次だ。", ["Ｑ&Ａだ。", "次だ。"]),
    ],
)
def test_lines_as_users_save_them(text, sentences):
    assert split_sentences(clean_text(text)) == sentences


def test_list_items_of_one_length_stay_apart():
    items = [f"・第{n}会場は市民体育館の二階にある会議室" for n in "一二三"]
    assert split_sentences(clean_text("\n".join(["会場だ。", *items]))) == ["会場だ。", *items]


PHRASES = [
    "橋のお知らせ",
    "町の　橋が\n新しく　なりました。",
    "自転車に　乗る\n人は\n毎日\n左側を\n走って　ください。",
    "通る人へ",
    "市役所へ\n電話して　ください。",
    "・鍵を",
    "・かける。",
]


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\u3000\n ", "<br>"])
def test_a_line_break_after_each_phrase(line_break):
    text = "\n".join(PHRASES).replace("\n", line_break)
    assert split_sentences(clean_text(text)) == [lines.replace("\n", "") for lines in PHRASES]


def test_a_paragraph_for_each_phrase_runs_on_but_a_heading_does_not():
    text = "<h2>地震のときは</h2><p>机の下に<p>入って<p>ください。"
    assert clean_text(text) == "地震のときは\n机の下に入ってください。"


def test_a_heading_that_ends_in_a_particle_stays_apart():
    lines = [STORY[0], "今後は", *STORY[1:]]
    assert split_sentences(clean_text("\n".join(lines))) == lines
