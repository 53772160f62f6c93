import json

import pytest

pytest.importorskip("torch", reason="needs the simplifier extra")

from corpus_builder.digests import training_sentence_hash
from corpus_builder.simplifier import load_model, read_examples
from corpus_builder.simplifier.dataset import split_examples


@pytest.fixture(scope="module")
def parts(toy_pairs):
    """The test split is what `trained` has not seen."""
    return {"train": toy_pairs[:40], "validation": toy_pairs[40:50], "test": toy_pairs[-20:]}


@pytest.fixture(scope="module")
def release(parts, tmp_path_factory):
    """Documents of five sentences."""
    folder = tmp_path_factory.mktemp("release")
    for name, pairs in parts.items():
        with (folder / f"{name}.jsonl").open("w", encoding="utf-8") as file:
            for first in range(0, len(pairs), 5):
                hard, simple = zip(*pairs[first : first + 5], strict=True)
                sides = {"source": {"sentences": hard}, "target": {"sentences": simple}}
                links = [[n, n] for n in range(1, 6)]
                print(json.dumps({"id": f"{name}{first}", **sides, "links": links}), file=file)
    return folder


def test_training_keeps_the_splits_of_a_release(cli, release, parts, tmp_path):
    split = split_examples(read_examples(release))
    found = split.training, split.validation, split.test
    assert [[(each.text, each.simple) for each in part] for part in found] == list(parts.values())
    cli("simplifier", "train", release, "-o", tmp_path, "--steps", 1, "--no-test")
    assert not load_model(tmp_path).seen & {
        training_sentence_hash(hard) for hard, _ in parts["test"]
    }


def test_a_split_is_simplified_into_one_line_for_each_document(cli, trained, release, parts):
    lines = cli("simplifier", "simplify", trained, release / "test.jsonl").stdout.splitlines()
    assert len(lines) == 4
    assert "".join(lines) == "".join(simple for _, simple in parts["test"])


def test_evaluate_scores_the_test_documents_beside_the_baselines(cli, trained, release):
    options = "simplifier", "evaluate", trained, release
    result = json.loads(cli(*options, "--include-seen", "--json").stdout)
    assert (result["pairs"], result["skipped"]) == (20, {"not in the test split": 50})
    documents = result["documents"]
    assert (documents["documents"], documents["systems"]["model"]["chrf"]) == (4, 100)
    assert documents["d_sari"] > 80 > 40 > documents["baselines"]["copy"]["d_sari"]
    assert "first 3 sentences" in cli(*options).stdout


def test_documents_from_training_are_not_scored(cli, trained, release):
    files = release / "train.jsonl", release / "test.jsonl"
    result = json.loads(cli("simplifier", "evaluate", trained, *files, "--json").stdout)
    assert result["skipped"]["documents seen in training"] == 8
    assert result["documents"]["documents"] == 4


def test_other_folders_and_a_release_without_text_are_refused(cli, trained, tmp_path):
    command = "simplifier", "evaluate", trained, tmp_path
    assert "neither a finished run nor splits" in cli(*command, status=2).stderr
    sides = {side: {"id": side, "checksums": []} for side in ("source", "target")}
    (tmp_path / "test.jsonl").write_text(json.dumps(sides))
    assert "restore" in cli(*command, status=2).stderr


def test_evaluate_prints_the_table_that_sari_prints(cli, trained, release, tmp_path):
    simplified = cli("simplifier", "simplify", trained, release / "test.jsonl").stdout
    (tmp_path / "model.txt").write_text(simplified, "utf-8")
    table = cli("sari", "--split", release, "--output", tmp_path / "model.txt").stdout
    assert cli("simplifier", "evaluate", trained, release).stdout.endswith(table)
