import pytest

from corpus_builder.annotations.reading import read_any_pairs
from corpus_builder.annotations.sampling import (
    error_chances,
    least_confident,
    sample_bands,
    sample_pairs,
    sample_random,
)
from corpus_builder.exports.splits import split_pairs
from corpus_builder.files.pairs import write_pairs
from corpus_builder.records import Alignment
from tests.annotations.pairs import numbered, read_rows, write_rows
from tests.samples import with_verdict

PAIRS = numbered(41, similarity=[n / 100 for n in range(60, 101)])


def test_bands_include_their_start_and_the_last_includes_one():
    bands = sample_bands(PAIRS, per_band=10)
    similarities = [sorted(pair.similarity for pair in band) for band in bands.values()]
    assert [(band[0], band[-1]) for band in similarities] == [
        *[(0.70, 0.74), (0.75, 0.79), (0.80, 0.84), (0.85, 0.89), (0.90, 0.94), (0.95, 1.0)]
    ]


def test_a_random_sample_depends_on_the_seed_alone():
    chosen = sample_random(PAIRS, 5, seed=1)
    assert chosen == sample_random(PAIRS[::-1], 9, seed=1)[:5] != sample_random(PAIRS, 5, seed=2)


def test_without_doubts_least_confident_takes_the_lower_of_pairing_and_linking():
    alignments = [Alignment(confidence=value) for value in (0.9, 0.55, 0.99)]
    pairs = numbered(3, probability=[0.7, 0.99, 0.6], alignment=alignments, similarity=[0, 1, 1])
    assert [pair.id for pair in least_confident(pairs)] == ["p1", "p2", "p0"]
    assert least_confident(PAIRS[::-1]) == PAIRS


def test_least_confident_goes_by_expected_errors_per_sentence():
    doubts = [(0.5, 0, 0, 0, 0.5), (0.3,), (0.1, 0.1), (0.1, 0.1)]
    alignments = [Alignment(confidence=0.5001, doubt=doubt) for doubt in doubts]
    probabilities, known = [1, None, 0.6, 0.6], [False, False, False, True]
    pairs = numbered(4, alignment=alignments, probability=probabilities, known=known)
    assert [pair.id for pair in least_confident(pairs)] == ["p2", "p1", "p0", "p3"]
    assert error_chances(pairs[2]) == pytest.approx([0.46, 0.46])
    assert error_chances(with_verdict(pairs[2], "reject")) == []


def test_the_default_sample_is_the_papers_18_pairs(cli, tmp_path):
    write_pairs(tmp_path / "corpus.jsonl", PAIRS)
    result = cli("sample", tmp_path / "corpus.jsonl", "-o", tmp_path / "s.xlsx")
    assert len(read_any_pairs(tmp_path / "s.xlsx")[0]) == 18
    assert "3 from 0.70, 3 from 0.75" in result.output
    again = cli("sample", tmp_path / "corpus.jsonl", "-o", tmp_path / "s.xlsx", status=2)
    assert "already exists" in again.output


def test_checked_and_excluded_pairs_are_not_sampled_again(cli, tmp_path):
    write_pairs(tmp_path / "corpus.jsonl", [with_verdict(PAIRS[0]), *PAIRS[1:]])
    write_pairs(tmp_path / "done.jsonl", [with_verdict(PAIRS[1])])
    options = "--strategy", "least-confident", "--size", 2, "--exclude", tmp_path / "done.jsonl"
    cli("sample", tmp_path / "corpus.jsonl", *options, "-o", tmp_path / "s.tsv")
    assert [pair.id for pair in read_any_pairs(tmp_path / "s.tsv")[0]] == ["p2", "p3"]


def test_a_typed_sheet_without_ids_excludes_its_pair(cli, tmp_path):
    write_pairs(tmp_path / "corpus.jsonl", PAIRS)
    source = [["ラベル", "対応ID", "文ID", "文"], ["編集", "1", "1", "難しい文0。"]]
    typed = write_rows(tmp_path / "done.tsv", [*source, ["文ID", "文"], ["1", "易しい文0。"]])
    options = "--strategy", "least-confident", "--size", 1, "--exclude", typed
    cli("sample", tmp_path / "corpus.jsonl", *options, "-o", tmp_path / "s.tsv")
    assert [pair.id for pair in read_any_pairs(tmp_path / "s.tsv")[0]] == ["p1"]


@pytest.mark.parametrize(
    ("pairs", "strategy", "message"),
    [
        (numbered(1), "bands", "p0 has no similarity"),
        (numbered(1), "least-confident", "p0 has no probability"),
        (PAIRS[:3], "bands", "no pair to sample"),
    ],
)
def test_a_sample_that_cannot_be_drawn_says_why(cli, tmp_path, pairs, strategy, message):
    write_pairs(tmp_path / "corpus.jsonl", pairs)
    options = "--strategy", strategy, "-o", tmp_path / "s.xlsx"
    assert message in cli("sample", tmp_path / "corpus.jsonl", *options, status=2).output


@pytest.mark.parametrize(
    "pairs", [numbered(37), numbered(37, similarity=[0.9] * 37, probability=[0.9] * 37)]
)
def test_the_default_for_a_refined_or_ready_paired_corpus_is_random(pairs):
    assert len(sample_pairs(pairs)[0]) == 37


def test_a_sample_is_independent_of_the_splits():
    pairs = numbered(500)
    train = {pair.id for pair in split_pairs(pairs)["train"]}
    assert 70 < sum(pair.id in train for pair in sample_random(pairs, 100)) < 90


def test_a_sheet_that_is_handed_out_is_excluded_before_it_is_filled_in(cli, tmp_path):
    write_pairs(tmp_path / "corpus.jsonl", PAIRS)
    sample = "sample", tmp_path / "corpus.jsonl", "--strategy", "random"
    cli(*sample, "--size", 40, "--annotator", "佐藤", "-o", tmp_path / "a.tsv")
    assert read_rows(tmp_path / "a.tsv")[1][-1] == "佐藤"
    cli(*sample, "--exclude", tmp_path / "a.tsv", "-o", tmp_path / "b.tsv")
    assert len(read_any_pairs(tmp_path / "b.tsv")[0]) == 1
