"""What users stored with 0.2.0 opens whole and means the same."""

import shutil
from pathlib import Path

import pytest

import corpus_builder as cb
from tests.samples import EXAMPLE_OPTIONS, SOURCE, TARGET, read_records, without_doubt

STORED = Path(__file__).with_name("0.2.0")
SPLITS = "train", "validation", "test"


def decisions(pairs):
    return [[(it.id, it.verdict, it.by) for it in pair.decisions] for pair in pairs]


def ids_by_split(release):
    return {name: [it["id"] for it in read_records(release / f"{name}.jsonl")] for name in SPLITS}


@pytest.fixture(scope="module")
def corpus():
    return cb.read_pairs(STORED / "corpus.jsonl")


@pytest.fixture
def run_folder(tmp_path):
    shutil.unpack_archive(STORED / "run.tar.gz", tmp_path)
    return tmp_path / "run"


@pytest.mark.parametrize(
    "name", ["corpus", "paper-corpus", "corrected-corpus", *(f"release/{it}" for it in SPLITS)]
)
def test_a_corpus_is_written_back_as_it_was(tmp_path, name):
    cb.write_pairs(tmp_path / "again.jsonl", cb.read_pairs(STORED / f"{name}.jsonl"))
    assert (tmp_path / "again.jsonl").read_bytes() == (STORED / f"{name}.jsonl").read_bytes()


def test_the_example_still_gives_these_corpora(cli, tmp_path):
    cli("run", *EXAMPLE_OPTIONS, "--out", tmp_path)
    for method, name in ("refined", "corpus.jsonl"), ("paper", "paper-corpus.jsonl"):
        assert without_doubt(tmp_path / method / "corpus.jsonl") == without_doubt(STORED / name)


def test_review_files_of_two_rounds_give_the_corrected_corpus(corpus, tmp_path):
    annotations = cb.read_annotations(STORED / "reviews")
    assert [pair.id for pair in annotations if pair.disputed] == [corpus[2].id]
    cb.write_pairs(tmp_path / "corrected.jsonl", cb.apply_corrections(corpus, annotations))
    assert read_records(tmp_path / "corrected.jsonl") == read_records(
        STORED / "corrected-corpus.jsonl"
    )


def test_the_decisions_of_a_sheet_keep_their_ids():
    assert decisions(cb.read_annotations(STORED / "sheet.csv")) == [
        [("4674b52ffbdaafe1", "accept", "person")],
        [("df593ce4308e69e0", "reject", "person")],
        [("a1d060c78e5e7936", "accept", "person")],
        [("4d9c63851abd238d", "accept", "model")],
    ]


def test_an_untouched_sheet_adds_no_decision():
    assert cb.read_annotations(STORED / "untouched-sheet.xlsx") == []
    checked = [it for it in cb.read_pairs(STORED / "corrected-corpus.jsonl") if it.checked]
    assert decisions(cb.read_annotations(STORED / "corrected-sheet.xlsx")) == decisions(checked)


def test_a_jados_export_restores_the_corpus():
    def content(pairs):
        return [(p.id, p.source, p.target, p.links, p.checked, p.disputed) for p in pairs]

    restored, _ = cb.import_jados(STORED / "jados.json", SOURCE, TARGET)
    assert content(restored) == content(cb.read_pairs(STORED / "corrected-corpus.jsonl"))


def test_a_release_without_text_restores_to_the_one_with_text(cli, tmp_path):
    cli("restore", STORED / "release-without-text", *EXAMPLE_OPTIONS, "-o", tmp_path / "restored")
    for name in SPLITS:
        restored, released = (
            it / f"{name}.jsonl" for it in (tmp_path / "restored", STORED / "release")
        )
        assert restored.read_bytes() == released.read_bytes()


@pytest.mark.parametrize("name", ["release", "release-without-text"])
def test_the_next_version_of_a_release_keeps_its_splits(cli, tmp_path, name):
    corpus = STORED / "corrected-corpus.jsonl"
    result = cli("release", corpus, "--previous", STORED / name, "--seed", 7, "-o", tmp_path / "v2")
    assert ids_by_split(tmp_path / "v2") == ids_by_split(STORED / name)
    assert "0 added, 0 changed, 0 removed" in result.output


def test_a_model_gives_the_results_that_it_gave(cli, tmp_path):
    method = "--method", "refined", "--model", STORED / "model.json"
    cli("align-articles", *EXAMPLE_OPTIONS, *method, "-o", tmp_path / "pairs.jsonl")
    cli("label-ops", tmp_path / "pairs.jsonl", *method, "-o", tmp_path / "corpus.jsonl")
    assert without_doubt(tmp_path / "corpus.jsonl") == without_doubt(
        STORED / "corpus-by-model.jsonl"
    )


def test_a_simplifier_gives_the_levels_and_edits_that_it_gave():
    pytest.importorskip("torch", reason="needs the simplifier extra")
    from corpus_builder.simplifier import load_model

    model = load_model(STORED / "simplifier")
    texts = ["医師は東京で書籍を購入した。", "昨日、児童は奈良で玩具を発見した。"]
    assert model.difficulty(texts) == pytest.approx([1.21223, 1.20508], abs=1e-4)
    assert model.simplify(texts) == [
        "医者は東京で本を買った。",
        "昨日、子どもは奈良でおもちゃを見つけた。",
    ]
    edits = ["医師 → 医者 (72 pairs)", "書籍 → 本 (58 pairs)", "購入し → 買っ (73 pairs)"]
    assert list(map(str, next(iter(model.revise(texts))).edits)) == edits


def test_a_run_folder_can_be_reported_reviewed_and_released(cli, run_folder, tmp_path):
    cli("report", run_folder, "-o", tmp_path / "report.html")
    assert "0.957" in (tmp_path / "report.html").read_text("utf-8")
    assert "16 pairs" in cli("review", run_folder, "-o", tmp_path / "review.html").output
    cli("release", run_folder / "refined" / "corpus.jsonl", "-o", tmp_path / "v1")
    assert ids_by_split(tmp_path / "v1") == ids_by_split(STORED / "release")


def test_a_run_folder_can_be_run_again_but_keeps_its_corrections(cli, run_folder, tmp_path):
    source, target = (shutil.copytree(side, tmp_path / side.name) for side in (SOURCE, TARGET))
    run = "run", "--source", source, "--target", target, "--out", run_folder
    assert "corrections" in cli(*run, status=2).output
    cli(*run, "--annotations", STORED / "reviews")
    corpus = without_doubt(run_folder / "refined" / "corpus.jsonl")
    assert corpus == without_doubt(STORED / "corrected-corpus.jsonl")
