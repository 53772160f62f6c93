"""The speed benchmarks run, and their baseline does the same work as the package."""

import re

import pytest
from click.testing import CliRunner

from benchmarks.speed.__main__ import main
from benchmarks.speed.generate import generate
from corpus_builder import align_articles, label_pairs, load_articles, read_pairs, split_sentences
from tests.samples import ANNOTATIONS, ROOT, SOURCE


def printed(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def dumps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dumps")
    articles = [article for article in load_articles(SOURCE)[0] if "令和" not in article.text]
    generate(articles, folder, years=1, seed=0, days=3)
    return folder


def test_no_generated_sentence_repeats(dumps):
    texts = [article.text for article in load_articles(dumps)[0]]
    sentences = [sentence for text in texts for sentence in split_sentences(text)]
    assert len(texts) == 549 + 29
    assert len(set(sentences)) == len(sentences)


def test_the_baseline_does_the_same_work(dumps, tmp_path):
    printed("plain", dumps, tmp_path / "plain.jsonl")
    ours = label_pairs(align_articles(dumps / "source", dumps / "target").pairs)
    assert ours
    assert [(p.id, p.links) for p in read_pairs(tmp_path / "plain.jsonl")] == [
        (p.id, p.links) for p in ours
    ]


def test_a_runs_time_is_divided_into_its_stages(monkeypatch):
    monkeypatch.chdir(ROOT)
    stages = re.findall(
        r"(?m)^(\D+?) +[\d.]+ s", printed("workflow", SOURCE, "--days", 1, "--quick")
    )
    assert sorted(stages) == ["searching", "the rest", "the whole run", "tokenising"]


def test_sheets_are_timed_in_both_formats():
    assert re.findall(r"xlsx|tsv", printed("sheets", ANNOTATIONS, "--pairs", 3)) == ["xlsx", "tsv"]


def test_formats_are_timed_beside_text_files():
    text = printed("formats", SOURCE, "--files", 1, "--suffix", ".docx")
    assert re.findall(r"(?m)^(\.\w+)(?: +[\d.]+){6}$", text) == [".txt", ".docx"]


def test_every_benchmark_has_its_help():
    pytest.importorskip("selenium", reason="needs selenium")
    assert len(re.findall(r"(?m)^  [a-z-]+ +(?:Time|Run|Kill|Write) ", printed("--help"))) == 14
