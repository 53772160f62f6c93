import json
from dataclasses import astuple, replace

import pytest

from corpus_builder import Document, Pair, load_model, save_model
from corpus_builder.refined.model import SHIPPED, wording_hash
from tests.samples import ANNOTATIONS, ROOT, write


def pair(sources, targets, id_="p"):
    return Pair(id_, Document(tuple(sources)), Document(tuple(targets)))


def test_a_model_survives_saving(tmp_path):
    shipped = load_model()
    save_model(tmp_path / "a", replace(shipped, reranker=shipped.articles))
    save_model(tmp_path / "b", load_model(tmp_path / "a"))
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert (load_model(tmp_path / "b").reranker.weights == shipped.articles.weights).all()


@pytest.mark.parametrize(("release", "has_options"), [("0.1.0", False), ("0.2.0", True)])
def test_an_older_model_gets_its_options_and_keeps_them(tmp_path, release, has_options):
    stored = ROOT / "tests/released" / release / "model.json"
    model = load_model(stored)
    assert astuple(model.options) == (has_options,) * 3
    save_model(tmp_path / "m", model)
    assert load_model(tmp_path / "m").options == model.options
    old, new = (json.loads(path.read_bytes()) for path in (stored, tmp_path / "m"))
    assert all(new[key] == old[key] for key in old if key != "version")


def test_a_model_knows_its_training_pairs_by_their_wording_alone(tmp_path):
    seen = pair(["首相が３日に来た。", "雨だった。"], ["首相が来ました。"])
    save_model(tmp_path / "m", replace(load_model(), trained_on=frozenset([wording_hash(seen)])))
    model = load_model(tmp_path / "m")
    assert model.was_trained_on(
        pair(["首相が 3日に来た。雨だった。"], ["首相（しゅしょう）が来ました。"], "other")
    )
    assert not model.was_trained_on(pair(seen.source.sentences, ["首相が帰りました。"]))
    assert "首相が" not in (tmp_path / "m").read_text("utf-8")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":', '"version":9', "Upgrade corpus-builder"),
        ('"format"', '"other"', "not a model"),
        ('"biases"', '"other"', '"articles": object missing required field biases'),
        ('"biases":[', '"biases":[0,', "differ in number"),
        ('"scale":', '"scale":-', "damaged"),
        ('"first source"', '"unheard of"', "asks for 'unheard of'"),
        ("{", "\x80", "not valid JSON"),
    ],
)
def test_a_bad_model_is_refused(cli, tmp_path, old, new, message):
    model = write(tmp_path / "m", SHIPPED.read_text("utf-8").replace(old, new, 1))
    result = cli("evaluate", ANNOTATIONS, "--method", "refined", "--model", model, status=2)
    assert message in result.stderr
