import json
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from corpus_builder.annotations.corrections import apply_corrections
from corpus_builder.evaluation.agreement import measure_agreement
from corpus_builder.evaluation.comparing import evaluate
from corpus_builder.evaluation.quality import corpus_quality
from corpus_builder.files.jsonl import write_json
from corpus_builder.records import Alignment, Document, Pair
from corpus_builder.summary import Summary
from tests.annotations.pairs import numbered
from tests.report.pairs import PAIRS, pair, replace_corpus
from tests.samples import with_verdict


class Page(HTMLParser):
    """Each section's words and tooltips, and its rows by name, across neighbouring tables."""

    def __init__(self, path):
        super().__init__()
        self.rows, self.hints, self.words, self.tags = {}, {}, {}, set()
        self._section = self._row = self._into = None
        self.text = path.read_text("utf-8")
        self.feed(self.text)
        self.words = {section: " ".join(text.split()) for section, text in self.words.items()}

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
        self.words[self._section] = self.words.get(self._section, "") + data
        if self._into:
            self._into[-1] += data

    def handle_endtag(self, tag):
        if tag in ("td", "th", "title"):
            self._into = None
        elif tag == "tr":
            name, *cells = (" ".join(cell.split()) for cell in self._row)
            self.rows.setdefault(self._section, {}).setdefault(name, []).extend(cells)


@pytest.fixture
def report(cli, folder):
    def report(inputs=(), **changes):
        run = json.loads((folder / "settings.json").read_text("utf-8")) | changes
        run["inputs"].update(inputs)
        write_json(folder / "settings.json", run)
        cli("report", folder)
        return Page(folder / "report.html")

    return report


def write_agreement(folder, record):
    for method in "paper", "refined":
        write_json(folder / method / "agreement.json", record)


def test_tables_hold_both_methods_beside_the_paper(report):
    rows = report().rows
    assert rows["overview"]["Pairs found"] == ["0", "2", "442"]
    assert rows["overview"]["Pairs checked by a person"] == ["0", "1", "50"]
    stages = rows["stages"]
    assert stages["Load source articles"] == ["1,203 articles", "1,200", "3 dropped: body withheld"]
    assert stages["Load target articles"][2] == "1,234 readings (furigana) removed"
    operations = rows["operations"]
    assert operations["Edit"] == ["0", "–", "–", "1", "14.3%", "10.0"]
    assert operations["Edit 編集"] == ["213", "41.1%", "49.9"]
    assert operations["Merges, per event"] == ["0", "1", "24"]
    assert operations["Splits into consecutive sentences"] == ["–", "50.0%", "93.8%"]
    assert rows["lengths"]["Source"][3:] == ["110.0", "3.0", "36.7", "505.0", "10.1", "50.1"]
    assert rows["lengths"]["Ratio of all characters"] == ["–", "0.32"]
    assert rows["simplicity"]["Sentence length"][3:] == ["36.7", "8.8", "100.0%"]


def test_the_first_screen_says_what_was_built_when_and_which_corpus_to_use(report):
    opening = report(date="2027-01-02").words[None]
    assert "This run of 2027-01-02 built 2 pairs of a hard text, the source, and" in opening
    days = sorted(pair.target.date for pair in PAIRS)
    assert f"dated {days[0]} to {days[1]}." in opening
    assert "Use refined/corpus.jsonl. The method named refined is a trained model" in opening
    assert "Use paper/corpus.jsonl." in report(methods=["paper"]).words[None]


def test_the_expectation_and_then_the_estimate_lead_the_page(report, folder):
    corpus = numbered(20, alignment=[Alignment(((1, 1),), doubt=(n / 40,)) for n in range(20)])
    write_json(folder / "refined/quality.json", corpus_quality(corpus).to_record())
    page = report()
    assert "76.2% of target sentences got the right sources expectation" in page.words[None]
    assert page.rows["quality"]["of the pairs"] == ["76.2%", "80.9%", "86.9%", "94.4%"]
    assert "25% of sentences: 13.1% wrong" in page.hints["quality"]
    annotations = list(map(with_verdict, corpus))
    write_json(folder / "refined/quality.json", corpus_quality(corpus, annotations).to_record())
    assert "estimate from 20 random pairs" in report().words[None]


def test_withdrawals_are_mentioned_and_a_replaced_decision_is_not_called_dropped(report, folder):
    read = Summary("annotations", "records", 2, Counter({"replaced by a later decision": 1}))
    write_json(folder / "summaries/measured_on.json", read.to_record())
    applied = Summary("corrections", "pairs", 2, details={"withdrawn": 1})
    write_json(folder / "summaries/refined-corrections.json", applied.to_record())
    page = report({"annotations": ["mine.jsonl"]})
    assert "1 withdrawn" in page.words[None]
    assert page.rows["stages"]["Read annotations"][2] == "1 replaced by a later decision"


def test_charts_hold_the_counts(report):
    hints = report().hints
    assert hints["delay"] == ["pairs, -2: 1", "pairs, 1: 1"]
    assert {"0.20: 8", "0.25: 0", "0.25: 2"} < set(hints["yield"])
    assert hints["lengths"] == [
        *("source, 100 to 119: 1", "source, 120 to 139: 1"),
        *("target, 20 to 39: 1", "target, 40 to 59: 1"),
        *("source, 2: 1", "source, 4: 1", "target, 3: 1", "target, 5: 1"),
        *("pairs, 20 to 24: 1", "pairs, 40 to 44: 1"),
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
    assert "the paper's own numbers" in text
    assert "The paper method has no pairs" in text
    assert "model-written" not in text
    assert "model-written" in report(example=True).text


def test_harder_known_and_borrowing_pairs_are_named_or_counted(report, folder):
    assert "None, by readability" in report().words["simplicity"]
    harder = replace(pair("<script>", [3], [5], 1, [], [1]), borrowed=((1, "other"),), known=True)
    replace_corpus(folder, "refined", [*PAIRS, harder])
    page = report()
    assert page.rows["simplicity"]["<script>"] == ["3", "69.1", "22.5"]
    assert "script" not in page.tags
    assert page.rows["operations"]["Borrowed sentences"] == ["–", "1", "–"]
    assert page.rows["operations"]["other"] == ["1"]
    assert page.rows["overview"]["Known pairs, given in advance"] == ["–", "1", "–"]


def test_an_id_that_may_be_a_headline_is_cut(report, folder):
    replace_corpus(folder, "refined", [pair("大雨で川があふれた", [3], [5], 1, [])])
    page = report()
    assert page.rows["simplicity"]["大雨で川…"][0] == "1" and "あふれた" not in page.text


def test_the_same_pairs_under_other_ids_are_in_both_corpora(report, folder):
    def renamed(pair):
        source, target = (replace(side, id=f"x{side.id}") for side in (pair.source, pair.target))
        return replace(pair, id=f"x{pair.id}", source=source, target=target)

    others = [replace(PAIRS[0], alignment=Alignment()), PAIRS[1], pair("c", [7], [4], 1, [])]
    replace_corpus(folder, "paper", map(renamed, others))
    expected = "methods have: 2, with the same links in 1. Others: 1 only in paper, 0 only in"
    assert expected in report().words["overview"]


def test_a_copy_of_a_source_with_a_byline_is_the_same_and_a_pair_counts_once(report, folder):
    first, *rest = PAIRS[0].source.sentences
    copy = replace(PAIRS[0], source=Document((f"【記者】{first}", *rest), "copy"))
    other_source = replace(PAIRS[1], source=PAIRS[0].source, alignment=Alignment())
    replace_corpus(folder, "paper", [copy, PAIRS[0], other_source])
    expected = "methods have: 1, with the same links in 1. Others: 2 only in paper, 1 only in"
    assert expected in report().words["overview"]


def test_agreement_says_what_it_was_measured_on(report, folder):
    record = evaluate(
        [*PAIRS, with_verdict(replace(PAIRS[0], id="c"), "reject")], "paper"
    ).to_record()
    write_agreement(folder, record | {"notes": ["A note."]})
    page = report({"reference": ["mine.jsonl"]})
    basis = "Scored 2 pairs with 6 source sentences. Labelled 2 pairs afresh. Left out 1 pair as"
    for method in "paper", "refined":
        assert f"{method} (this run): {basis} rejected." in page.words["agreement"]
    assert "refined (this run): A note." in page.words["agreement"]
    assert "Apply corrections" not in page.text


def test_agreement_in_a_folder_of_the_first_release(report, folder):
    missed_merge = pair("a", [10, 20, 30, 40], [8, 30, 6], 1, [(1, 1), (2, 2)])
    record = measure_agreement(PAIRS, [missed_merge, PAIRS[1]]).to_record()
    write_agreement(folder, record | {"model_labelled": True})
    left_over = report()
    assert "agreement" not in left_over.rows and "Apply corrections" not in left_over.text
    page = report({"annotations": ["mine.jsonl"]})
    rows = page.rows["agreement"]
    assert rows["Edit"][:7] == ["0.500", "1.000", "0.500", "1.000", "2", "1", "50.0%"]
    assert rows["Edit 編集"] == ["158", "137", "86.7%"]
    assert rows["Agreement"] == ["0.667 [0.500, 1.000]"] * 2
    assert rows["Merge"][-4:] == ["1", "0", "0", "1"]
    assert "model-labelled" in page.text and "0.1.0 did not record" in page.text
    assert "Apply corrections refined" in page.rows["stages"]


def test_annotations_that_only_reject(report, folder):
    write_agreement(folder, evaluate([with_verdict(PAIRS[0], "reject")]).to_record())
    page = report({"annotations": ["mine.jsonl"]})
    assert "No annotated pair could be scored" in page.text
    assert page.words["agreement"].count("Left out 1 pair as rejected.") == 2


def test_a_methods_column_leaves_out_the_pairs_that_annotators_added(report, folder):
    before = report()
    added = [with_verdict(pair(f"new{n}", [9 + n], [5], 1, [(1, 1)])) for n in range(24)]
    missed = pair("missed", [80], [9], 1, [(1, 1)])
    opposed = [with_verdict(missed, verdict).decisions[0] for verdict in ("accept", "reject")]
    disputed = replace(missed, decisions=tuple(opposed))
    rewritten = with_verdict(pair("b", [50, 71], [5, 5, 5, 5, 6], -2, [(1, 1)]))
    summary = Summary("corrections", "pairs")
    corpus = list(apply_corrections(PAIRS, [*added, disputed, rewritten], summary))
    assert len(corpus) == 26
    replace_corpus(folder, "refined", corpus)
    write_json(folder / "summaries/refined-corrections.json", summary.to_record())
    write_agreement(folder, evaluate([*added, disputed], "paper").to_record())
    page = report({"annotations": ["mine.jsonl"]})
    assert page.rows["overview"] == before.rows["overview"] | {
        "Further pairs that annotators added": ["–", "24", "–"],
        "Disputed pairs": ["–", "1", "–"],
        "Outdated decisions": ["–", "1", "–"],
    }
    for section in "operations", "lengths", "simplicity":
        assert page.rows[section] == before.rows[section]
    assert page.hints == before.hints
    assert "1 disputed" in page.words["stages"] and "1 outdated" in page.words["stages"]
    assert "Labelled 24 pairs afresh. Left out 1 pair as disputed." in page.words["agreement"]


def test_a_reference_and_corrections_are_shown_apart(report, folder):
    write_agreement(folder, evaluate(PAIRS).to_record())
    for method in "paper", "refined":
        write_json(folder / method / "agreement-annotations.json", evaluate(PAIRS[:1]).to_record())
    write_json(folder / "summaries/annotations.json", Summary("", "records", 1).to_record())
    page = report({"annotations": ["mine.jsonl"], "reference": ["theirs.jsonl"]})
    reference, corrections = page.words["agreement"], page.words["corrections"]
    assert "with the reference" in reference and "refined (this run): Scored 2 pairs" in reference
    assert "with annotations" in corrections and "refined (this run): Scored 1 pair " in corrections
    assert page.rows["stages"]["Read the reference"][1] == "2"
    assert page.rows["stages"]["Read annotations"][1] == "1"


def test_a_folder_that_scored_both_together_has_one_section(report, folder):
    write_agreement(folder, evaluate(PAIRS).to_record())
    write_json(folder / "summaries/annotations.json", Summary("", "records", 1).to_record())
    page = report({"annotations": ["mine.jsonl"], "reference": ["theirs.jsonl"]})
    assert "with annotations" in page.words["agreement"] and "corrections" not in page.words


def test_an_empty_annotations_folder(report, folder):
    write_json(folder / "summaries/measured_on.json", Summary("annotations", "pairs").to_record())
    page = report({"annotations": ["empty"]})
    assert "none found" in page.words["agreement"]
    assert "Apply corrections" not in page.text


def test_documents_that_came_paired_have_no_search_and_no_dates(report, folder):
    for side in "source", "target":
        (folder / f"summaries/{side}.json").unlink()
    write_json(folder / "summaries/refined-pairs.json", Summary("pairs", "pairs", 1).to_record())
    undated = Pair("a", Document(("あ。",)), Document(()), alignment=Alignment())
    replace_corpus(folder, "refined", [undated])
    page = report({"pairs": ["pairs.csv"]}, methods=["refined"])
    assert not page.words.keys() & {"yield", "delay"}
    assert page.rows["overview"]["Pairs given"] == ["1", "–"]
    assert "Source articles" not in page.rows["overview"]
    assert "Read the pairs refined" in page.rows["stages"]


def test_pairing_by_id_counts_its_leftovers_without_naming_them(report, folder):
    summary = Summary("pairs", "pairs", 2, details={"unpaired_sources": ["密", "秘"]})
    write_json(folder / "summaries/refined-pairs.json", summary.to_record())
    page = report(pair_by="id", methods=["refined"])
    assert page.rows["stages"]["Pair by id refined"] == ["2 pairs", "2", "2 sources left over"]
    assert "密" not in page.text


def test_only_a_report_is_replaced_without_force_and_never_a_result(cli, folder):
    (mine := folder / "mine.html").write_text("mine")
    assert "already exists" in cli("report", folder, "-o", mine, status=2).output
    assert mine.read_text() == "mine"
    cli("report", folder, "-o", mine, "--force")
    cli("report", folder, "-o", mine)
    assert "overview" in Page(mine).rows
    corpus = folder / "refined/corpus.jsonl"
    assert "also an input" in cli("report", folder, "-o", corpus, "--force", status=2).output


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
    assert "jinja2" in imports
    assert not [name for name in ("scipy", "pandas", "pyarrow", "tabulate") if name in imports]
