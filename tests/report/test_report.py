import datetime
import json
import subprocess
import sys
from collections import Counter
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_builder.evaluation.agreement import measure_agreement
from corpus_builder.files.jsonl import write_json
from corpus_builder.files.pairs import write_pairs
from corpus_builder.records import Alignment, Document, Pair
from corpus_builder.report.charts import Bins
from corpus_builder.settings import DEFAULTS
from corpus_builder.summary import Summary


def pair(id, source_lengths, target_lengths, delay, links, inserted=(), checked=False):
    def document(lengths, day):
        sentences = tuple("秘" * (length - 1) + "。" for length in lengths)
        return Document(sentences, id, datetime.date(2019, 4, day), "密な見出し")

    sides = document(source_lengths, 10), document(target_lengths, 10 + delay)
    return Pair(id, *sides, alignment=Alignment(tuple(links), tuple(inserted)), checked=checked)


PAIRS = [
    # An edit, a merge of sentences 2 and 4, a deletion and an insertion.
    pair("a", [10, 20, 30, 40], [8, 30, 6], 1, [(1, 1), (2, 2), (4, 2)], [3], checked=True),
    # Two splits, one into sentences 1 and 3, and an unaligned target.
    pair("b", [50, 70], [5, 5, 5, 5, 6], -2, [(1, 1), (1, 3), (2, 4), (2, 5)]),
]
HOME = "/home/山田 太郎/毎日 (2019)"


class Page(HTMLParser):
    """Each section's table rows, by their first cell, and its charts' tooltips."""

    def __init__(self, path):
        super().__init__()
        self.rows, self.hints, self.tags = {}, {}, set()
        self._section = self._row = self._into = None
        self.text = path.read_text("utf-8")
        self.feed(self.text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "section":
            self._section = dict(attributes)["id"]
        elif tag == "tr":
            self._row = []
        elif tag in ("td", "th", "title"):
            self._into = self.hints.setdefault(self._section, []) if tag == "title" else self._row
            self._into.append("")

    def handle_data(self, data):
        if self._into:
            self._into[-1] += data

    def handle_endtag(self, tag):
        if tag in ("td", "th", "title"):
            self._into = None
        elif tag == "tr":
            name, *cells = map(str.strip, self._row)
            self.rows.setdefault(self._section, {}).setdefault(name, cells)


@pytest.fixture
def folder(tmp_path):
    """A workflow folder in which the paper's method found nothing and the refined one two pairs."""
    run = {
        "methods": ["paper", "refined"],
        "settings": DEFAULTS.to_record() | {"user_words": f"{HOME}/<b>words.txt"},
        "inputs": {
            "source": [f"{HOME}/mai2019.txt"],
            "target": [f"{HOME}/sho/"],
            "annotations": [],
        },
        "example": False,
        "versions": {"corpus-builder": "0.1.0"},
        "dictionary": f"custom, {HOME}/neologd",
    }
    write_json(tmp_path / "settings.json", run)
    notes = [f"warning: {HOME}/mai2019.txt:7: 秘"]
    summaries = {
        "source": Summary("source", "articles", 1200, Counter({"body withheld": 3}), notes),
        "target": Summary("target", "articles", 8),
    }
    for method, pairs in ("paper", []), ("refined", PAIRS):
        write_pairs(tmp_path / method / "corpus.jsonl", pairs)
        curve = [[step / 20, 8 if step < 5 else len(pairs)] for step in range(21)]
        details = {"score": "similarity", "threshold": 0.75, "yield": curve}
        dropped = Counter({"below the threshold": 8 - len(pairs)})
        summaries[f"{method}-pairs"] = Summary("pairs", "targets", len(pairs), dropped, [], details)
        for stage in "labels", "corrections":
            summaries[f"{method}-{stage}"] = Summary(stage, "pairs", len(pairs))
    for name, summary in summaries.items():
        write_json(tmp_path / f"summaries/{name}.json", summary.to_record())
    return tmp_path


@pytest.fixture
def report(cli, folder):
    def report(annotations=(), **changes):
        run = json.loads((folder / "settings.json").read_text("utf-8")) | changes
        run["inputs"]["annotations"] = annotations
        write_json(folder / "settings.json", run)
        cli("report", folder)
        return Page(folder / "report.html")

    return report


def write_agreement(folder, annotated, predicted):
    record = measure_agreement(annotated, predicted).to_record() | {"model_labelled": True}
    for method in "paper", "refined":
        write_json(folder / method / "agreement.json", record)


def test_tables_hold_both_methods_beside_the_paper(report):
    rows = report().rows
    assert rows["overview"]["Pairs found"] == ["0", "2", "442"]
    assert rows["overview"]["Pairs checked by a person"] == ["0", "1", "50"]
    stage = rows["stages"]["Load source articles"]
    assert stage == ["1,203 articles", "1,200", "99.8%", "3 body withheld"]
    operations = rows["operations"]
    assert operations["Edit 編集"] == ["0", "–", "–", "1", "14.3%", "10.0", "213", "41.1%", "49.9"]
    assert operations["Split スプリット"][3:6] == ["2", "28.6%", "60.0"]
    assert operations["Insert 文の挿入"][3:6] == ["1", "14.3%", "6.0"]
    assert operations["Merges, per sentence"] == ["0", "2", "32"]
    assert operations["Merges, per event"] == ["0", "1", "24"]
    assert operations["Merges of adjacent sentences"][1] == "0 of 1"
    assert operations["Splits into consecutive sentences"][1:] == ["1 of 2", "30 of 32"]
    assert operations["Targets neither linked nor inserted"][1] == "1"
    assert rows["lengths"]["Source"][3:] == ["110.0", "3.0", "36.7", "505.0", "10.1", "50.1"]
    assert rows["lengths"]["Target"][3:6] == ["35.0", "4.0", "8.8"]


def test_charts_hold_the_counts(report):
    hints = report().hints
    assert hints["delay"] == ["refined, -2: 1", "refined, 1: 1"]
    assert {"0.20: 8", "0.25: 0", "0.25: 2"} < set(hints["yield"])
    assert hints["lengths"] == [
        *("source, 100 to 149: 2", "target, 0 to 49: 2"),
        *("source, 2: 1", "source, 4: 1", "target, 3: 1", "target, 5: 1"),
    ]


def test_page_can_be_shared(report):
    page = report()
    for secret in "秘", "密", "/home", "山田", "(2019)":
        assert secret not in page.text
    assert page.rows["settings"]["user_words"] == ["<b>words.txt"]
    assert page.rows["settings"]["target"] == ["sho"]
    assert "custom, neologd" in page.text
    assert not page.tags & {"script", "img", "iframe"}


def test_page_says_whose_numbers_they_are(report):
    text = report().text
    assert "the paper&#x27;s own numbers" in text
    assert "The paper method has no pairs" in text
    assert "model-written" not in text
    assert "model-written" in report(example=True).text


def test_agreement_is_shown_only_for_this_runs_annotations(report, folder):
    missed_merge = pair("a", [10, 20, 30, 40], [8, 30, 6], 1, [(1, 1), (2, 2)])
    write_agreement(folder, PAIRS, [missed_merge, PAIRS[1]])
    stale = report()
    assert stale.rows["agreement"]["Total 全体"] == ["376", "316", "84.0%"]
    assert "Apply corrections refined" not in stale.rows["stages"]
    page = report(["mine.jsonl"])
    rows = page.rows["agreement"]
    assert rows["Edit 編集"][3:] == ["2", "1", "50.0%", "158", "137", "86.7%"]
    assert rows["Merge マージ"][:3] == ["0", "0", "–"]
    assert rows["Agreement 2 pairs, 6 sentences"][2] == "0.667 [0.50, 1.00]"
    assert rows["Merge"] == ["1", "0", "0", "1"]
    assert "model-labelled" in page.text


def test_annotations_that_only_reject(report, folder):
    write_agreement(folder, [], [])
    assert "only reject" in report(["mine.jsonl"]).text


def test_pairs_without_dates(report, folder):
    undated = Pair("a", Document(("あ。",)), Document(()), alignment=Alignment())
    write_pairs(folder / "refined/corpus.jsonl", [undated])
    assert "No pair has a date" in report().text


def test_only_a_report_is_replaced_without_force(cli, folder):
    corpus = folder / "refined/corpus.jsonl"
    before = corpus.read_bytes()
    assert "already exists" in cli("report", folder, "-o", corpus, status=2).output
    assert corpus.read_bytes() == before
    cli("report", folder, "-o", corpus, "--force")
    assert "overview" in Page(corpus).rows


@pytest.mark.parametrize("name", ["settings.json", "summaries/target.json", "paper/corpus.jsonl"])
@pytest.mark.parametrize("content", [None, "{}", "{"])
def test_missing_or_foreign_file_is_named(cli, folder, name, content):
    (folder / name).unlink()
    if content:
        (folder / name).write_text(content)
    assert name in cli("report", folder, status=2).output
    assert not (folder / "report.html").exists()


def test_report_loads_no_heavy_library(folder):
    command = [sys.executable, "-X", "importtime", "-m", "corpus_builder", "report", folder]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "orjson" in imports
    assert "numpy" not in imports


@given(st.dictionaries(st.integers(-4_000, 100_000), st.integers(1, 5_000)))
def test_bins_are_few_and_lose_nothing(values):
    distribution = Counter(values)
    bins = Bins.covering([distribution], include=[0, 7])
    assert len(bins.starts) <= 25
    assert set(bins.counts(distribution)) <= set(bins.starts)
    assert bins.counts(distribution).total() == distribution.total()


def test_an_outlier_does_not_flatten_the_histogram():
    assert Bins.covering([Counter({5: 999, 2_000: 1})], include=[0]).starts == range(6)
