import json
from dataclasses import replace

import pandas as pd
import pytest

from corpus_builder import (
    Settings,
    Trainer,
    UserError,
    align_articles,
    evaluate,
    label_pairs,
    load_model,
    measure_agreement,
    read_pairs,
)
from tests.samples import (
    ANNOTATIONS,
    EXAMPLE_OPTIONS,
    ROOT,
    SOURCE,
    TARGET,
    read_records,
    with_verdict,
    write,
    write_records,
)


def test_training_reports_both_models_and_its_result_is_usable(cli, tmp_path):
    model = tmp_path / "model.json"
    result = cli("train", ANNOTATIONS, *EXAMPLE_OPTIONS, "-o", model, "--folds", 2, "--json")
    report = json.loads(result.stdout)
    shipped, refitted = (report["systems"][name]["agreement"] for name in ("shipped", "refitted"))
    assert refitted > shipped - 0.03  # A few pairs must not undo what the shipped model knows.
    assert report["article_pairs"]["refitted"] == {"precision": 1, "recall": None, "f1": None}
    cli(
        "align-articles",
        *EXAMPLE_OPTIONS,
        "--method",
        "refined",
        "--model",
        model,
        "-o",
        tmp_path / "p",
    )
    assert len(read_records(tmp_path / "p")) == 13


def test_it_learns_the_annotators_convention(cli, tmp_path):
    """These annotators link each target to its first source only."""
    records = read_records(ANNOTATIONS)
    for record in records:
        record["links"] = sorted({t: [s, t] for s, t in reversed(record["links"])}.values())
    cli(
        "train",
        write_records(tmp_path / "a.jsonl", records[:9]),
        "--folds",
        0,
        "-o",
        tmp_path / "m",
    )
    held_out = read_pairs(write_records(tmp_path / "b.jsonl", records[9:]))
    shipped, adapted = (
        evaluate(held_out, "refined", settings=Settings(model=path)).agreements["refined"].scores
        for path in (None, tmp_path / "m")
    )
    assert adapted["agreement"] > shipped["agreement"]


def test_training_from_scratch_is_repeatable(cli, tmp_path):
    for name in "ab":
        cli("train", ANNOTATIONS, "--from-scratch", "--folds", 0, "-o", tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    pairs = read_pairs(ANNOTATIONS)
    labelled = label_pairs(pairs, "refined", Settings(model=tmp_path / "a"))
    assert measure_agreement(pairs, labelled).scores["link_f1"] > 0.8  # It fits what it was shown.


def test_one_pair_cannot_be_cross_validated(cli, tmp_path):
    one = write_records(tmp_path / "a.jsonl", read_records(ANNOTATIONS)[:1])
    assert "--folds 0" in cli("train", one, "-o", tmp_path / "m", status=2).stderr
    assert not (tmp_path / "m").exists()


def test_known_pairs_alone_train_the_pairing_and_show_its_recall(cli, tmp_path):
    rows = [f"{pair.source.id},{pair.target.id}" for pair in read_pairs(ANNOTATIONS)]
    table = write(tmp_path / "k.csv", "\n".join(["source_id,target_id", *rows, "x,y"]))
    options = "--known-pairs", table, "--folds", 2, "--json", "-o", tmp_path / "m"
    result = cli("train", *EXAMPLE_OPTIONS, *options)
    assert json.loads(result.stdout)["article_pairs"]["refitted"]["recall"] == 1
    assert "13 of the 14 given are used" in result.stderr
    model, shipped = load_model(tmp_path / "m"), load_model()
    assert (model.links[0].weights == shipped.links[0].weights).all()
    assert (model.articles.weights != shipped.articles.weights).any()
    assert "--source" in cli("train", *options, status=2).stderr


def test_a_rejection_condemns_one_source_and_no_other():
    accepted, *_ = pairs = align_articles(SOURCE, TARGET, "refined").pairs
    contested = next(pair for pair in pairs[1:] if pair.runners_up[0].probability)
    wrong = replace(contested.source, id=contested.runners_up[0].id)
    rejection = with_verdict(replace(contested, source=wrong, alignment=None), "reject")
    trainer = Trainer.prepare([accepted, rejection], sources=SOURCE, targets=TARGET)
    (trial,) = [trial for trial in trainer.trials if trial.pair is rejection]
    assert ([source.id for source in trial.shortlist.sources], trial.labels) == (
        [wrong.id],
        [False],
    )
    assert trainer.pairs == [accepted]


@pytest.mark.parametrize("kind", [iter, pd.Series])
def test_a_trainer_takes_any_iterable(kind):
    pairs, rewrites = read_pairs(ANNOTATIONS)[:2], [("犬が死亡した。", "犬が死んだ。")]
    trainer = Trainer.prepare(
        kind(pairs), Settings(), kind([SOURCE]), kind([TARGET]), kind(rewrites)
    )
    assert (trainer.pairs, trainer.rewrites.sentences) == (pairs, rewrites)
    assert {trial.pair.id for trial in trainer.trials} == {pair.id for pair in pairs}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"annotations": "checked.xlsx"}, "annotations is a single str"),
        ({"rewrites": ["難しい"]}, "expected array, got str"),
        ({"rewrites": [("難しい",)]}, "array of length 2"),
        ({"sources": SOURCE}, "only one of source and target"),
    ],
)
def test_a_trainer_refuses_wrong_arguments(arguments, message):
    with pytest.raises(UserError, match=message):
        Trainer.prepare(**arguments)


def test_adapting_a_model_of_format_1_keeps_its_shape(cli, tmp_path):
    stored = ROOT / "tests/released/0.1.0/model.json"
    options = "--model", stored, "--folds", 0, "-o", tmp_path / "m"
    cli("train", ANNOTATIONS, *EXAMPLE_OPTIONS, *options)
    adapted, old = load_model(tmp_path / "m"), load_model(stored)
    assert (adapted.articles.features, adapted.options) == (old.articles.features, old.options)
    assert (adapted.merges, adapted.reranker, adapted.second_sources) == (None, None, None)
    assert (
        len(align_articles(SOURCE, TARGET, "refined", Settings(model=tmp_path / "m")).pairs) == 13
    )
