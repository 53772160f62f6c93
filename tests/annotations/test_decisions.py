import datetime
import json
from dataclasses import replace
from pathlib import Path

import pytest

import corpus_builder as cb
from corpus_builder.annotations.corrections import with_decisions
from corpus_builder.annotations.decisions import starting_point
from corpus_builder.annotations.reading import read_any_pairs
from corpus_builder.annotations.writing import write_sheet
from tests.annotations.pairs import RAIN, SNOW, decision_record, read_rows, write_rows
from tests.samples import read_records, with_verdict, write_records

RELEASED = Path(__file__).parents[1] / "released/0.1.0"
AUTOMATIC = replace(RAIN, decisions=(), borrowed=((4, "other"),))
ONE_LINK = cb.Alignment(((1, 1),))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "annotations").mkdir()
    return tmp_path / "annotations"


def corrected(folder, corpus=(AUTOMATIC,)):
    return list(cb.apply_corrections(corpus, cb.read_annotations(folder)))


def annotate(path, pair, cells, **options):
    """Write a sheet and type into it. Keys are (sentence, column)."""
    write_sheet(path, [pair], "tsv", **options)
    header, *rows = read_rows(path)
    for (number, column), value in cells.items():
        rows[number][header.index(column)] = value
    write_rows(path, [header, *rows])


@pytest.mark.parametrize("name", ["u.xlsx", "u.csv"])
def test_an_unopened_sheet_checks_and_scores_nothing(cli, tmp_path, name):
    sheet, corpus = tmp_path / name, RELEASED / "corpus.jsonl"
    cli("sample", corpus, "-o", sheet)
    cli("label-ops", corpus, "--annotations", sheet, "-o", tmp_path / "c.jsonl")
    assert [record["checked"] for record in read_records(tmp_path / "c.jsonl")] == [False] * 13
    assert "no annotated links" in cli("evaluate", sheet, status=2).stderr


def test_unchecked_records_stay_unchecked_and_unscored(cli):
    assert cb.read_annotations(RELEASED / "corpus.jsonl") == []
    assert "no annotated links" in cli("evaluate", RELEASED / "corpus.jsonl", status=2).stderr


def test_a_copy_of_a_hand_written_annotation_is_still_one(tmp_path):
    record = {"source": {"text": "雨。"}, "target": {"text": "あめ。"}, "links": [[1, 1]]}
    pairs = cb.read_pairs(write_records(tmp_path / "a.jsonl", [record]))
    cb.write_pairs(tmp_path / "copy.jsonl", pairs)
    assert [pair.checked for pair in cb.read_annotations(tmp_path / "copy.jsonl")] == [True]
    cb.write_pairs(tmp_path / "labelled.jsonl", cb.label_pairs(pairs))
    assert cb.read_annotations(tmp_path / "labelled.jsonl") == []


@pytest.mark.parametrize("mark", [{"checked": False}, {"labelled_by": "model"}])
def test_a_mark_on_the_record_outweighs_its_decision(folder, mark):
    write_records(folder / "a.jsonl", [decision_record(RAIN, "accept", "a") | mark])
    assert not corrected(folder)[0].checked


def test_a_sheet_says_who_decided_when_and_from_what(folder):
    refined = replace(AUTOMATIC, alignment=replace(RAIN.alignment, confidence=0.9))
    annotate(folder / "a.tsv", refined, {(0, "判定"): "確認済"}, annotator="佐藤")
    annotate(folder / "b.tsv", SNOW, {(0, "判定"): "除外", (2, "判定者"): "鈴木"}, fill="blank")
    decisions = [d for pair in cb.read_annotations(folder) for d in pair.decisions]
    assert [(d.verdict, d.by, d.annotator, d.started_from) for d in decisions] == [
        ("accept", "person", "佐藤", "refined"),
        ("reject", "person", "鈴木", "nothing"),
    ]
    assert decisions[0].at == datetime.date.today().isoformat()


def test_an_untouched_pair_reads_back_unchecked_and_knows_its_method(folder):
    write_sheet(folder / "a.xlsx", cb.read_pairs(RELEASED / "paper-corpus.jsonl")[:1])
    [pair], _ = read_any_pairs(folder / "a.xlsx")
    assert (pair.checked, starting_point(pair)) == (False, ("paper", ()))


def test_prefilled_labels_and_insertions_follow_edited_numbers(folder):
    annotate(
        folder / "a.tsv", AUTOMATIC, {(1, "対応ID"): "1", (2, "対応ID"): "", (4, "対応ID"): "4"}
    )
    [pair] = corrected(folder)
    assert pair.operations == ["edit", "delete", "edit", "edit", "edit"]
    assert (pair.checked, pair.inserted, pair.borrowed) == (True, (), ())


def test_borrowed_sentences_survive_a_sheet(folder):
    annotate(folder / "a.tsv", AUTOMATIC, {(0, "判定"): "確認済"})
    assert (
        cb.read_annotations(folder)[0].borrowed == corrected(folder)[0].borrowed == ((4, "other"),)
    )


def test_a_new_sheet_without_its_data_column_needs_verdicts(folder):
    write_sheet(folder / "a.tsv", [AUTOMATIC], "tsv")
    write_rows(folder / "a.tsv", [row[:8] + row[9:] for row in read_rows(folder / "a.tsv")])
    with pytest.raises(cb.UserError, match="H2: 判定 is empty, and without データ"):
        cb.read_annotations(folder)


@pytest.mark.parametrize("name", ["review.jsonl", "sheet.xlsx", "sheet.csv"])
def test_a_decision_stored_by_the_first_release_can_be_replaced(folder, name):
    (folder / name).write_bytes((RELEASED / name).read_bytes())
    corpus = cb.read_pairs(RELEASED / "corpus.jsonl")
    first = corrected(folder, corpus)[0]
    assert (
        first.decisions[0].id == "a822a55a17f3bbaa"
    )  # Saved files name it, so it may never change.
    annotate(folder / "later.tsv", first, {(0, "判定"): "取消"})
    assert corrected(folder, corpus)[0] == corpus[0]


def test_a_corpus_of_the_first_release_names_the_decisions_that_corrected_it():
    corpus = cb.read_pairs(RELEASED / "corrected-corpus.jsonl")
    page = with_decisions(corpus, cb.read_annotations(RELEASED / "review.jsonl"))
    assert [len(pair.decisions) for pair in page if pair.decisions] == [1, 1, 1]
    assert [pair.rejected for pair in page].count(True) == 1


def test_a_dispute_stays_unchecked_until_it_is_adjudicated(folder):
    write_records(
        folder / "sato.jsonl", [decision_record(replace(RAIN, alignment=ONE_LINK), "accept", "a")]
    )
    write_records(folder / "suzuki.jsonl", [decision_record(RAIN, "reject", "b")])
    summary = cb.Summary("corrections", "pairs")
    [pair] = cb.apply_corrections([AUTOMATIC], cb.read_annotations(folder), summary)
    assert (pair.disputed, pair.undecided(), summary.details["disputed"]) == (True, AUTOMATIC, 1)
    assert [decision.alignment for decision in pair.decisions] == [ONE_LINK, None]
    write_records(
        folder / "judge.jsonl", [decision_record(RAIN, "accept", "c", starting_point(pair)[1])]
    )
    assert [(pair.checked, pair.disputed) for pair in corrected(folder)] == [(True, False)]


@pytest.mark.parametrize("article_ids", [True, False])
def test_one_pair_under_two_ids_is_one_pair(folder, article_ids):
    sides = (
        {}
        if article_ids
        else {side: replace(getattr(RAIN, side), id=None) for side in ("source", "target")}
    )
    cb.write_pairs(folder / "a.jsonl", [replace(RAIN, id="first", **sides)])
    cb.write_pairs(
        folder / "b.jsonl", [with_verdict(replace(RAIN, id="second", **sides), "reject")]
    )
    assert [(pair.id, pair.disputed) for pair in corrected(folder)] == [(RAIN.id, True)]


def test_simple_versions_of_one_source_are_different_pairs(folder):
    source = cb.Document(RAIN.source.sentences, "a")
    corpus = [
        cb.Pair(name, source, cb.Document(RAIN.target.sentences[:size], "a"), alignment=ONE_LINK)
        for name, size in [("easy", 3), ("easier", 2), ("easiest", 1)]
    ]
    annotations = with_verdict(corpus[0], "reject"), with_verdict(corpus[1])
    cb.write_pairs(folder / "a.jsonl", annotations)
    result = corrected(folder, corpus)
    assert [(pair.id, pair.checked) for pair in result] == [("easier", True), ("easiest", False)]


def test_annotations_of_another_collection_are_refused(folder):
    target = replace(SNOW.target, id=RAIN.target.id)
    cb.write_pairs(folder / "a.jsonl", [replace(SNOW, target=target)])
    with pytest.raises(cb.UserError, match="shares an id with pair 190402001-S190403002"):
        corrected(folder)


@pytest.mark.parametrize("ids", [True, False])
def test_an_annotation_fits_after_cleaning_has_changed(cli, tmp_path, folder, ids):
    def pair(sentence, **others):
        sides = (cb.Document((sentence, "雨だ。"), name if ids else None) for name in "ab")
        return cb.Pair("pair-1", *sides, **others)

    cb.write_pairs(
        folder / "a.jsonl",
        [with_verdict(pair("申し込み（もうしこみ）は避難所へ。", alignment=ONE_LINK))],
    )
    now = pair("申し込みは避難所（にげるところ）へ。", alignment=cb.Alignment(((1, 1), (2, 2))))
    [result] = corrected(folder, [now])
    assert (result.checked, result.alignment, result.automatic) == (True, ONE_LINK, now.alignment)
    cb.write_pairs(tmp_path / "c.jsonl", [now])
    scores = cli("evaluate", folder, "--predicted", tmp_path / "c.jsonl", "--json").stdout
    assert json.loads(scores)["agreement"] == 0.5


def test_joined_sentences_hold_and_borrowed_ones_follow(folder):
    sentences = RAIN.target.sentences
    target = replace(RAIN.target, sentences=("".join(sentences[:2]), *sentences[2:]))
    joined = replace(RAIN, target=target, alignment=cb.Alignment(((1, 1),), (3,)))
    write_records(folder / "a.jsonl", [decision_record(joined, "accept", "a")])
    [pair] = corrected(folder)
    assert (pair.target, pair.borrowed, pair.automatic) == (target, ((3, "other"),), None)


def test_a_runner_up_that_is_chosen_brings_its_scores(folder):
    corpus = cb.read_pairs(RELEASED / "corpus.jsonl")
    first = next(pair for pair in corpus if pair.runners_up)
    candidate = first.runners_up[0]
    chosen = replace(first, source=replace(RAIN.source, id=candidate.id), alignment=ONE_LINK)
    write_records(folder / "a.jsonl", [decision_record(chosen, "accept", "a")])
    *others, pair = corrected(folder, corpus)
    assert others == [pair for pair in corpus if pair is not first]
    assert (pair.id, pair.similarity) == (f"{candidate.id}-{first.target.id}", candidate.similarity)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer release"),
        ({"by": "robot"}, r"decisions\[0\].by.*robot"),
        ({"id": None}, r"decisions\[0\].id"),
        ({"replaces": "a"}, r"decisions\[0\].replaces"),
        ({"links": [[9, 9]]}, '"links" holds'),
    ],
)
def test_a_damaged_decision_is_an_error_at_its_line(folder, change, message):
    record = decision_record(RAIN, "accept", "a")
    record["decisions"][0] |= change
    write_records(folder / "a.jsonl", [record])
    with pytest.raises(cb.UserError, match=f"(?s)a.jsonl:1: .*{message}"):
        cb.read_annotations(folder)


def test_the_size_limit_holds_for_records_made_in_python():
    with pytest.raises(cb.UserError, match="1,000 sentences"):
        cb.label_pairs([cb.Pair("p", cb.Document(("雨。",) * 2_100), RAIN.target)], "refined")
