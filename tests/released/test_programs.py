"""Programs that follow the manual of 0.1.0 keep working."""

import pytest

from tests.samples import ANNOTATIONS


def test_sheets_through_their_modules(tmp_path):
    from corpus_builder.annotations.reading import read_annotations
    from corpus_builder.annotations.sampling import sample_random
    from corpus_builder.annotations.writing import write_sheet
    from corpus_builder.files.pairs import read_pairs

    write_sheet(tmp_path / "test.xlsx", sample_random(read_pairs(ANNOTATIONS), 5), fill="blank")
    assert not any(pair.links for pair in read_annotations(tmp_path / "test.xlsx"))


def test_exports_through_their_modules(tmp_path):
    from corpus_builder.exports.splits import split_pairs
    from corpus_builder.exports.writing import export_pairs
    from corpus_builder.files.pairs import read_pairs

    pairs = read_pairs(ANNOTATIONS)
    assert export_pairs(pairs, tmp_path / "dataset", "parquet", shares=(80, 10, 10)).kept == 13
    assert len(split_pairs(pairs, seed=0)["train"]) == 11


def test_pages_through_their_modules(tmp_path):
    from corpus_builder.files.pairs import read_pairs
    from corpus_builder.report.page import write_report
    from corpus_builder.review.page import write_review_page

    page, pairs = tmp_path / "review.html", read_pairs(ANNOTATIONS)
    assert write_review_page(page, pairs, annotations=None, compare=None, force=False) == 13
    assert callable(write_report)


def test_sari_through_its_module():
    from corpus_builder.evaluation.sari import corpus_sari

    score = corpus_sari(["a b c d e f g h"], ["a b c d x y z w"], [["a b c d x y z w"]])
    assert score.sari == pytest.approx(100)
