"""Every figure says what it was measured on."""

import json
from dataclasses import replace

import pytest

import corpus_builder as cb
from corpus_builder.evaluation import cross_validation
from corpus_builder.refined.model import wording_hash
from tests.annotations.pairs import decision_record, numbered
from tests.samples import ANNOTATIONS, ROOT, write_records


@pytest.fixture
def evaluate(cli):
    return lambda *arguments: json.loads(cli("evaluate", *arguments, "--json").stdout)


def model_trained_on(pairs, path):
    cb.save_model(path, replace(cb.load_model(), trained_on=frozenset(map(wording_hash, pairs))))
    return path


def test_counts_and_prefilled_pairs_apart(cli, evaluate, tmp_path):
    pairs = numbered(6)
    cb.write_pairs(tmp_path / "corpus.jsonl", cb.label_pairs(pairs[:2]))
    labelled = cb.label_pairs(pairs)
    records = [
        decision_record(labelled[0], "accept", "a", started_from="paper"),
        decision_record(
            replace(pairs[1], alignment=cb.Alignment(() if labelled[1].links else ((1, 1),))),
            "accept",
            "b",
            started_from="nothing",
        ),
        decision_record(labelled[2], "accept", "c", started_from="refined"),
        decision_record(pairs[3], "reject", "d"),
        decision_record(pairs[4], "reject", "e"),
        decision_record(pairs[4], "accept", "f"),
        decision_record(pairs[5], "withdraw", "g"),
    ]
    arguments = [write_records(tmp_path / "a.jsonl", records), "--fill-with", "paper"]
    arguments += ["--predicted", tmp_path / "corpus.jsonl"]
    scores = evaluate(*arguments)
    assert {key: count for key, count in scores["measured_on"].items() if count} == {
        "annotated": 5,
        "scored": 3,
        "from_run": 2,
        "labelled_afresh": 1,
        "prefilled": 1,
        "rejected": 1,
        "disputed": 1,
    }
    by_start = {start: part["agreement"] for start, part in scores["by_start"].items()}
    assert by_start == {"blank": 0, "prefilled": 1, "other_method": 1}
    text = cli("evaluate", *arguments).stdout
    assert [line.strip() for line in text.splitlines()[2:7]] == [
        "Used the corpus's automatic labels for 2 pairs.",
        "Labelled 1 pair afresh.",
        "This method pre-filled 1 pair, which sways an annotator towards it."
        " Pairs from `sample --blank` measure it fairly.",
        "Left out 1 pair as rejected.",
        "Left out 1 pair as disputed.",
    ]
    assert "Blank start" in text


def test_training_pairs_are_left_out_for_every_system(evaluate, tmp_path):
    model = model_trained_on(cb.read_pairs(ANNOTATIONS)[:5], tmp_path / "m.json")
    scores = evaluate(ANNOTATIONS, "--method", "paper", "--method", "refined", "--model", model)
    for system in scores["systems"].values():
        assert (system["pairs"], system["measured_on"]["in_training"]) == (8, 5)


def test_a_corpus_is_not_scored_on_its_models_training_pairs(evaluate, tmp_path):
    pairs = cb.read_pairs(ANNOTATIONS)
    cb.write_pairs(tmp_path / "corpus.jsonl", cb.label_pairs(pairs, "refined"))
    model = model_trained_on(pairs, tmp_path / "m.json")
    scores = evaluate(ANNOTATIONS, "--predicted", tmp_path / "corpus.jsonl", "--model", model)
    assert (scores["agreement"], scores["measured_on"]["in_training"]) == (None, 13)


@pytest.fixture
def predicted_by_folds(monkeypatch):
    """Make fitting free, and collect each fold's pair ids beside those that its model has seen."""
    folds, score_links = [], cross_validation.score_links

    def fit(trainer):
        return replace(cb.load_model(), about=" ".join(pair.id for pair in trainer.pairs))

    def predict(pairs, model):
        folds.append(({pair.id for pair in pairs}, set(model.about.split())))
        return score_links(pairs, model)

    monkeypatch.setattr(cb.Trainer, "fit", fit)
    monkeypatch.setattr(cross_validation, "score_links", predict)
    return folds


@pytest.mark.parametrize(
    "trained_on, others, expected",
    [
        (24, 0, {"scored": 24, "cross_validated": 24}),
        (24, 1, {"scored": 25, "cross_validated": 24, "labelled_afresh": 1}),
        (24, 20, {"scored": 20, "in_training": 24, "labelled_afresh": 20}),
        (19, 1, {"scored": 1, "in_training": 19, "labelled_afresh": 1}),
    ],
)
def test_training_pairs_are_cross_validated_unless_enough_others_remain(
    predicted_by_folds, tmp_path, trained_on, others, expected
):
    pairs = numbered(trained_on + others)
    settings = cb.Settings(model=model_trained_on(pairs[:trained_on], tmp_path / "m.json"))
    record = cb.evaluate(pairs, "refined", settings=settings).to_record()
    counts = {key: count for key, count in record["measured_on"].items() if count}
    assert counts == expected | {"annotated": len(pairs)}
    assert (record["intervals"]["agreement"] is None) == (expected["scored"] == 1)
    assert len(predicted_by_folds) == (5 if "cross_validated" in expected else 0)
    for held_out, seen in predicted_by_folds:
        assert seen == {pair.id for pair in pairs[:trained_on]} - held_out


def test_folds_keep_the_pairs_in_order_and_versions_of_an_article_together(predicted_by_folds):
    pairs = cb.read_annotations(ANNOTATIONS)
    pairs.append(replace(pairs[0], id="again", target=replace(pairs[0].target, id="other")))
    systems = cb.cross_validate(cb.Trainer.prepare(pairs), folds=3).comparison.systems
    assert [(p.id, p.links) for p in systems["refitted"]] == [
        (p.id, p.links) for p in systems["shipped"]
    ]
    assert {pairs[0].id, "again"} < predicted_by_folds[0][0]


def test_a_model_that_records_no_training_pairs_is_flagged(evaluate):
    model = ROOT / "tests/released/0.1.0/model.json"
    [note] = evaluate(ANNOTATIONS, "--method", "refined", "--model", model)["notes"]
    assert "does not record what it was trained on" in note


@pytest.mark.parametrize("by_name", [True, False])
def test_two_annotators_on_accepting_and_rejecting(evaluate, tmp_path, by_name):
    pairs = numbered(5)
    other_source = replace(pairs[4], source=cb.Document(("別の記事。",), "z"))
    for name, decided, verdicts in [
        ("佐藤", pairs, "accept reject reject accept accept"),
        ("鈴木", [*pairs[:4], other_source], "accept reject accept accept accept"),
    ]:
        records = [
            decision_record(pair, verdict, name + pair.id, annotator=name)
            for pair, verdict in zip(decided, verdicts.split(), strict=True)
        ]
        write_records(tmp_path / f"{name}.jsonl", records)
    apart = tmp_path / "佐藤.jsonl", "--against", tmp_path / "鈴木.jsonl"
    together = tmp_path, "--between", "佐藤", "鈴木"
    scores = evaluate(*(together if by_name else apart), "--disagreements")
    assert scores["verdicts"] == {
        "pairs": 5,
        "agreement": 0.6,
        "kappa": pytest.approx(1 / 6, abs=1e-6),
        "both_accept": 2,
        "both_reject": 1,
        "other_source": 1,
        "only_first_rejects": 1,
        "only_second_rejects": 0,
    }
    listed = [(record["pair"], record["predicted"]["label"]) for record in scores["disagreements"]]
    assert listed == [("p2", "accept"), ("p4", "accept source z")]


def test_annotators_who_accept_nothing_in_common_are_still_compared(cli, tmp_path):
    for verdict in "accept", "reject":
        write_records(tmp_path / verdict, [decision_record(numbered(1)[0], verdict, verdict)])
    result = cli(
        "evaluate", tmp_path / "reject", "--against", tmp_path / "accept", "--disagreements"
    )
    assert "p0: 易しい文0。\n  annotated: reject" in result.stdout


def test_a_planners_operations_are_scored(evaluate, tmp_path):
    plans = [{"id": pair.id, "operations": pair.operations} for pair in cb.read_pairs(ANNOTATIONS)]
    scores = evaluate(ANNOTATIONS, "--predicted", write_records(tmp_path / "p.jsonl", plans))
    assert (scores["pairs"], scores["macro_f1"]) == (13, 1)


@pytest.mark.parametrize("option", [(), ("--known-pairs",)])
def test_article_pairs_against_a_table_of_known_ones(evaluate, tmp_path, option):
    found = numbered(3, probability=[0.9] * 3)
    cb.write_pairs(tmp_path / "pairs.jsonl", found)
    (tmp_path / "known.csv").write_text("source_id,target_id\na0,b0\na1,b1\nz,b2\na3,b3\n")
    predicted = "--predicted", tmp_path / "pairs.jsonl"
    model = model_trained_on(found[:1], tmp_path / "m.json")
    scores = evaluate(*option, tmp_path / "known.csv", *predicted, "--model", model)[
        "article_pairs"
    ]
    assert (scores["precision"], scores["recall"], scores["in_training"]) == (2 / 3, 0.5, 1)
