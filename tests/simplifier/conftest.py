import random
from dataclasses import replace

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
def narrow():
    """A narrow version of the default preset, which learns the toy language in a few seconds."""
    from corpus_builder.simplifier import PRESETS

    small = PRESETS["small"]
    shape = replace(small.shape, layers=1, width=64, feed_forward=64)
    stage = replace(small.simplification, batch_size=32, learning_rate=5e-3, warmup_steps=20)
    return replace(small, shape=shape, autoencoding=stage, simplification=stage)


@pytest.fixture(autouse=True)
def commands_train_narrow_models(narrow, monkeypatch):
    """The default `Recipe()`, which the example of the docs trains, keeps its real size."""
    from corpus_builder.simplifier import PRESETS

    monkeypatch.setitem(PRESETS, "small", narrow)


@pytest.fixture(scope="session")
def trained(narrow, pairs_file, tmp_path_factory):
    """The folder of a narrow model that was trained on `pairs_file`."""
    from corpus_builder.simplifier import Recipe, read_examples, train

    recipe = Recipe(narrow, steps=200)
    folder = tmp_path_factory.mktemp("trained") / "model"
    train(read_examples(pairs_file), folder, recipe, cores=1)
    return folder


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """More are no faster on models this small, and far slower on a busy machine."""
    pytest.importorskip("torch", reason="needs the simplifier extra").set_num_threads(1)
