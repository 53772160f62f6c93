import csv
import json
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus_builder.files.pairs import write_pairs
from corpus_builder.records import Alignment, Document, Pair
from corpus_builder.report.counts import CorpusCounts
from corpus_builder.report.statistics import corpus_statistics, write_statistics
from tests.report.pairs import PAIRS, pair
from tests.samples import ROOT, with_verdict

HARDER = pair("c", [3, 3], [9, 9], 1, [(1, 2), (2, 1)])
SPLITS = {"train": PAIRS, "validation": [], "test": [HARDER]}
AWKWARD = ["[a]_b & 5% $#{}~^<>|", r"*\input{missing}", "=1+1\n\n../up"]


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def release(tmp_path):
    for name, pairs in SPLITS.items():
        write_pairs(tmp_path / "v1" / f"{name}.jsonl", pairs)
    return tmp_path / "v1"


@pytest.fixture
def out(cli, release, tmp_path):
    cli("stats", release, "-o", tmp_path / "out")
    return tmp_path / "out"


def test_each_split_and_the_whole_have_their_numbers(out):
    assert rows(out / "size.csv")[:2] == [
        ["Count", "train", "validation", "test", "all"],
        ["Pairs in the corpus", "2", "0", "1", "3"],
    ]
    operations = rows(out / "operations.csv")
    assert operations[0] == ["Split", "Operation", "Sentences", "Share", "Length"]
    assert ["train", "Insert", "1", "0.142857", "6.0"] in operations
    assert ["validation", "Edit", "0", "", ""] in operations
    assert ["all", "Edit", "3", "0.333333", "5.333333"] in operations
    assert ["train", "Target", "35.0", "4.0", "8.75"] in rows(out / "lengths.csv")
    merges = {name: values[0] for name, *values in rows(out / "merges_and_splits.csv")[1:]}
    assert list(merges.values()) == ["2", "1", "0.0", "0.5", "1"]
    assert rows(out / "compression_and_reordering.csv")[1:] == [
        ["Ratio of all characters", "0.318182", "", "3.0", "0.389381"],
        ["Ratio in the median pair", "0.328333", "", "3.0", "0.44"],
        ["Ratio of all sentences", "1.333333", "", "1.0", "1.25"],
        ["Pairs that grow longer", "0.0", "", "1.0", "0.333333"],
        ["Reordered pairs", "0.0", "", "1.0", "0.333333"],
        ["Steps that go back", "0.0", "", "1.0", "0.2"],
    ]
    assert ["all", "Grade 6", "1.0", "1.0"] in rows(out / "kanji_grades.csv")
    harder = json.loads((out / "harder_pairs.json").read_text())
    assert harder == [
        {"split": "test", "id": "c", "position": 1, "source": 69.07, "target": -70.73}
    ]


def test_figures_stand_alone_and_no_file_holds_text(out):
    names = {path.name for path in out.glob("sentences*.svg")}
    assert names == {"sentences.svg", "sentences-train.svg", "sentences-test.svg"}
    svg = ElementTree.parse(out / "sentences-test.svg")
    hints = [title.text for title in svg.iter("{http://www.w3.org/2000/svg}title")]
    assert hints == ["source, 2: 1", "target, 2: 1"]
    assert all(path.read_bytes().isascii() for path in out.iterdir())


def test_a_file_without_labels_has_the_tables_that_need_none(cli, tmp_path):
    pairs = [replace(it, alignment=None) for it in (*PAIRS, with_verdict(HARDER, "reject"))]
    write_pairs(tmp_path / "pairs.jsonl", pairs)
    printed = " ".join(cli("stats", tmp_path / "pairs.jsonl").stdout.split())
    assert "Pairs without labels 2" in printed and "Source 110.0 3.0 36.7" in printed
    assert "Operations" not in printed and "Reordered" not in printed


def test_earlier_files_are_replaced_only_with_force_and_then_all_of_them(cli, release, out):
    (out / "notes.tex").write_text("mine")
    assert "--force" in cli("stats", release / "test.jsonl", "-o", out, status=2).stderr
    cli("stats", release / "test.jsonl", "-o", out, "--force")
    assert (out / "notes.tex").exists() and not list(out.glob("*-train.svg"))


@pytest.mark.parametrize("path, message", [("v1/validation.jsonl", "no pairs"), ("", "nor splits")])
def test_nothing_to_describe_leaves_no_folder(cli, release, tmp_path, path, message):
    assert message in cli("stats", tmp_path / path, "-o", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


def test_a_release_without_text_is_refused_with_what_to_do(cli):
    message = cli("stats", ROOT / "tests/released/0.2.0/release-without-text", status=2).stderr
    assert "statistics/" in message and "corpus-builder restore" in message


def test_markdown_has_the_same_tables():
    cells = corpus_statistics(SPLITS).markdown().replace(" ", "")
    assert "|Pairsinthecorpus|2|0|1|3|" in cells and "|test:Edit|2|100.0%|3.0|" in cells


def test_a_splits_name_stays_text(tmp_path):
    write_statistics(dict.fromkeys(AWKWARD, PAIRS), tmp_path / "out")
    assert rows(tmp_path / "out/size.csv")[0][1:4] == [*AWKWARD[:2], f"'{AWKWARD[2]}"]
    assert len(list(tmp_path.glob("out/delay*.svg"))) == 4


def test_pairs_are_named_only_on_request(tmp_path):
    write_statistics([replace(HARDER, id="a headline")], tmp_path)
    assert not any("a headline" in path.read_text() for path in tmp_path.iterdir())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.parametrize("splits", [SPLITS, PAIRS, dict.fromkeys(AWKWARD, PAIRS)])
def test_the_latex_tables_compile(tmp_path, splits):
    write_statistics(splits, tmp_path)
    command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "tables.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    assert run.returncode == 0, run.stdout
    assert (tmp_path / "tables.aux").read_text().count(r"\newlabel") == 9
    if splits in (SPLITS, PAIRS):
        assert b"Overfull" not in run.stdout and b"too large" not in run.stdout


@st.composite
def any_pair(draw):
    source, target = (draw(st.lists(st.text("あ山A。 ", max_size=4), max_size=3)) for _ in range(2))
    possible = [(s + 1, t + 1) for s in range(len(source)) for t in range(len(target))]
    links = tuple(link for link in possible if draw(st.booleans()))
    alignment = draw(st.sampled_from([Alignment(links), None]))
    return Pair("id", Document(tuple(source)), Document(tuple(target)), alignment=alignment)


@pytest.mark.filterwarnings("error")
@settings(max_examples=30)
@given(st.lists(any_pair(), min_size=1, max_size=3), st.lists(any_pair(), max_size=3))
def test_the_splits_add_up_to_the_corpus_whatever_its_pairs(train, test):
    apart, whole = map(corpus_statistics, ({"train": train, "test": test}, train + test))
    for name, table in whole.tables.items():
        assert apart.tables[name].groups["all"] == table.groups["all"]
    assert not any(re.search(r"\b(nan|inf)\b", text) for _, text in apart.files())


def linked(id_, source, target, links):
    return Pair(id_, Document(source), Document(target), alignment=Alignment(links))


def test_edits_have_their_shares_and_headings_are_counted_apart():
    source = ("事故の様子", "・午前３時", "船長が死亡した。", "海は荒れた。")
    target = ("船長が亡くなりました。", "https://example.org/a")
    tables = corpus_statistics([linked("a", source, target, ((3, 1),))]).tables
    edits = {name: cell.value for name, [cell] in tables["edits"].groups["all"].items()}
    assert (edits["Substitution"], edits["Style"], edits["Deletion"]) == (0.5, 0.5, 0)
    assert (edits["Edits per group"], edits["Groups in the sample"]) == (2, 1)
    kinds = tables["sentence_kinds"].groups["all"]
    assert {name: [cell.value for cell in cells] for name, cells in kinds.items()} == {
        "Sentences": [2, 1, 1 / 3],
        "Headings": [1, 0, 1 / 3],
        "List items": [1, 0, 1 / 3],
        "URLs": [0, 1, 0],
    }


def test_the_sample_of_groups_does_not_depend_on_the_order_of_the_pairs():
    targets = "母が話しました。", "母が言った。"
    pairs = [linked(str(n), ("母が話した。",), (targets[n % 2],), ((1, 1),)) for n in range(600)]
    sampled = CorpusCounts.of(pairs, 20).edit_types()
    assert sampled == CorpusCounts.of(pairs[::-1], 20).edit_types()
    assert len(sampled) == 20 and ["style"] in sampled and ["substitution"] in sampled


def test_several_corpora_stand_side_by_side_and_are_not_added_up(cli, release, tmp_path):
    write_pairs(tmp_path / "other.jsonl", [HARDER])
    cli("stats", release, tmp_path / "other.jsonl", "-o", tmp_path / "out")
    assert rows(tmp_path / "out" / "size.csv")[:2] == [
        ["Count", "v1", "other.jsonl"],
        ["Pairs in the corpus", "3", "1"],
    ]
    assert rows(tmp_path / "out" / "edits.csv")[0] == ["Type", "v1", "other.jsonl"]
    assert rows(tmp_path / "out" / "operations.csv")[0][:2] == ["Corpus", "Operation"]
