import json

from corpus_builder import (
    Settings,
    evaluate,
    label_pairs,
    measure_agreement,
    read_pairs,
)
from tests.samples import ANNOTATIONS, EXAMPLE_OPTIONS, read_records, write_records


def test_training_reports_both_models_and_its_result_is_usable(cli, tmp_path):
    model = tmp_path / "model.json"
    result = cli("train", ANNOTATIONS, *EXAMPLE_OPTIONS, "-o", model, "--folds", 3, "--json")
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
    shipped, own = (
        evaluate(held_out, "refined", settings=Settings(model=path)).agreements["refined"].scores
        for path in (None, tmp_path / "m")
    )
    assert own["agreement"] > shipped["agreement"]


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
