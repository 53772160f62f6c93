"""What users stored with 0.1.0 opens whole and means the same."""

from pathlib import Path

import pytest

import corpus_builder as cb
from tests.samples import SOURCE, TARGET, without_doubt, write

STORED = Path(__file__).with_name("0.1.0")


def labelled_text(pairs):
    return [(p.id, p.source, p.target, p.links, p.inserted) for p in pairs]


@pytest.fixture(scope="module")
def corpus():
    return cb.read_pairs(STORED / "corpus.jsonl")


@pytest.mark.parametrize("name", ["corpus", "paper-corpus", "corrected-corpus"])
def test_a_corpus_is_written_back_as_it_was(tmp_path, name):
    cb.write_pairs(tmp_path / "again.jsonl", cb.read_pairs(STORED / f"{name}.jsonl"))
    assert (tmp_path / "again.jsonl").read_bytes() == (STORED / f"{name}.jsonl").read_bytes()


@pytest.mark.parametrize("name", ["sheet.xlsx", "sheet.csv"])
def test_every_pair_of_a_sheet_is_checked(corpus, name):
    annotated = cb.read_annotations(STORED / name)
    assert labelled_text(annotated) == labelled_text(corpus[:4])
    corrected = list(cb.apply_corrections(corpus, annotated))
    assert [pair.checked for pair in corrected] == [True] * 4 + [False] * 9


def test_a_pending_sheet_checks_nothing(corpus):
    annotated = cb.read_annotations(STORED / "pending-sheet.csv")
    corrected = list(cb.apply_corrections(corpus, annotated))
    assert labelled_text(corrected) == labelled_text(corpus)
    assert not any(pair.checked for pair in corrected)


def test_a_review_file_accepts_rejects_and_corrects(corpus):
    corrected = list(cb.apply_corrections(corpus, cb.read_annotations(STORED / "review.jsonl")))
    assert [pair.id for pair in corrected] == [pair.id for pair in corpus if pair != corpus[1]]
    assert [pair.checked for pair in corrected] == [True] * 2 + [False] * 10
    assert corrected[0].links == corpus[0].links
    assert set(corrected[1].links) == {*corpus[2].links, (1, 3)}


def test_a_jados_export_restores_the_corpus(corpus):
    restored, _ = cb.import_jados(STORED / "jados.json", SOURCE, TARGET)
    assert restored == corpus


def test_a_model_gives_the_results_that_it_gave(cli, tmp_path):
    method = "--method", "refined", "--model", STORED / "model.json"
    # The model gets the text that it got: the cleaning of 0.1.0 took this gloss for a reading.
    dump = (TARGET / "maisho.txt").read_text("utf-8").replace("（とりすぎること）", "")
    sides = "--source", SOURCE, "--target", write(tmp_path / "maisho.txt", dump)
    cli("align-articles", *sides, *method, "-o", tmp_path / "pairs.jsonl")
    cli("label-ops", tmp_path / "pairs.jsonl", *method, "-o", tmp_path / "corpus.jsonl")
    assert without_doubt(tmp_path / "corpus.jsonl") == without_doubt(
        STORED / "corpus-by-model.jsonl"
    )


def test_a_simplifier_gives_the_levels_and_drafts_that_it_gave():
    pytest.importorskip("torch")
    from corpus_builder.simplifier import load_model

    model, texts = (
        load_model(STORED / "simplifier"),
        ["台風が接近した。", "市は来年、図書館を建設する。"],
    )
    assert model.difficulty(texts) == pytest.approx([1.19501, 1.36453], abs=1e-4)
    assert model.simplify(texts, rewrite_all=True) == ["台風がた。", "年、図書館を建設する。"]
