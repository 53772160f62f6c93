import random

import pytest

# A model-written toy language. Simplifying replaces each hard word and keeps everything else.
PEOPLE = {"医師": "医者", "児童": "子ども", "教員": "先生", "友人": "友だち", "祖母": "おばあさん"}
THINGS = {
    "書籍": "本",
    "衣類": "服",
    "菓子": "おやつ",
    "車両": "車",
    "家屋": "家",
    "玩具": "おもちゃ",
}
VERBS = {"購入した": "買った", "売却した": "売った", "発見した": "見つけた", "作成した": "作った"}
PLACES = ["東京", "大阪", "パリ", "ローマ", "京都", "ロンドン", "奈良", "ソウル"]
TIMES = ["", "今日、", "昨日、", "先週、"]


@pytest.fixture(scope="session")
def toy_pairs():
    pairs = [
        tuple(f"{time}{person[side]}は{place}で{thing[side]}を{verb[side]}。" for side in (0, 1))
        for time in TIMES
        for person in PEOPLE.items()
        for place in PLACES
        for thing in THINGS.items()
        for verb in VERBS.items()
    ]
    return random.Random(0).sample(pairs, 1000)


@pytest.fixture(scope="session")
def write_rows(tmp_path_factory):
    def write(rows):
        path = tmp_path_factory.mktemp("rows") / "rows.tsv"
        path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def pairs_file(toy_pairs, write_rows):
    """All but the last 20 pairs."""
    return write_rows(toy_pairs[:-20])


@pytest.fixture(scope="session")
def trained(cli, pairs_file, tmp_path_factory):
    """The folder of a model that the default preset trained on `pairs_file`."""
    folder = tmp_path_factory.mktemp("trained") / "model"
    cli("simplifier", "train", pairs_file, "-o", folder, "--steps", 160)
    return folder
