import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpus_builder import document_sari
from corpus_builder.evaluation.words import sentences_in

SOURCE = "the big cat sat on the mat . it was very tired ."
R1, R2 = "the cat sat . it was sleepy .", "a cat sat on the mat ."
OUTPUT = "the cat sat on the mat . it was sleepy ."
TEXTS = st.lists(st.sampled_from(["aa", "bb", "cc", "."]), max_size=12).map(" ".join)

RAIN = "大雨で河川が氾濫した。住民は避難した。道路は閉鎖された。復旧は未定だ。学校も休校となった。"
EASY_RAIN = "雨で川の水があふれた。住民はにげた。", "大雨で川があふれた。道路は通れない。"
SNOW, EASY_SNOW = "降雪で列車が運休した。再開は明日だ。", "雪で列車が止まった。"


@pytest.fixture
def file(tmp_path):
    def write(name, *lines):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def on_split(cli, file):
    texts = (RAIN, EASY_RAIN[0]), (SNOW, EASY_SNOW), (RAIN, EASY_RAIN[1])
    records = ({"source": {"text": hard}, "target": {"text": easy}} for hard, easy in texts)
    options = "--documents", "--json", "--split", file("test.jsonl", *map(json.dumps, records))
    return lambda *outputs, **status: cli(
        "sari", *options, "--output", file("out", *outputs), **status
    )


@pytest.mark.parametrize(
    "output, references, expected",
    [
        (OUTPUT, [R1], [51.9638, 23.3318, 54.8812, 77.6786]),
        (OUTPUT, [R1, R2], [44.8466, 20.0038, 51.3417, 63.1944]),
        ("the cat sat .", [R1], [38.4259, 18.7546, 82.0707, 14.4524]),
        (R1, [R1], [90.2778, 75.0, 95.8333, 100.0]),
    ],
)
def test_known_values(cli, file, output, references, expected):
    options = ["--source", file("source", SOURCE), "--output", file("output", output)]
    for number, reference in enumerate(references):
        options += ["--reference", file(f"reference{number}", reference)]
    score = json.loads(cli("sari", "--documents", *options, "--json").stdout)
    found = [score[key] for key in ("d_sari", "keep", "delete", "add")]
    assert found == pytest.approx(expected, abs=1e-4)


def test_documents_are_scored_alone_and_a_blank_reference_is_none():
    score = document_sari([SOURCE] * 2, [OUTPUT] * 2, [[R1, R1], ["", R2]])
    assert score.d_sari == pytest.approx((51.9638 + 44.8466) / 2, abs=1e-4)
    assert score.interval == pytest.approx((44.8466, 51.9638), abs=1e-4)
    assert (score.references, "nrefs:var" in score.signature) == (3, True)


def test_the_baselines_are_scored_as_a_system_would_be_and_on_the_same_resamples():
    sources, references = [RAIN, SNOW], [[EASY_RAIN[0], EASY_SNOW]]
    openings = [RAIN[: RAIN.index("復旧")], SNOW]
    for name, outputs in ("copy", sources), ("first_sentences", openings):
        score = document_sari(sources, outputs, references)
        assert score.to_record().items() > score.to_record()["baselines"][name].items()
        assert score.interval[0] < score.interval[1]
        assert score.differences[name].interval == (0, 0)


def test_the_text_shows_counts_then_the_system_beside_the_baselines(cli, file):
    options = "--source", file("s", RAIN), "--output", file("o", ""), "--reference", file("r", SNOW)
    scores, _, signature = cli("sari", "--documents", *options).stdout.split("\n\n")
    counts, _, *rows = scores.splitlines()
    assert counts == "documents: 1, references: 1"
    assert [row.split("  ")[0] for row in rows] == ["o", "(copy)", "(first 3 sentences)", "(empty)"]
    assert signature.startswith("d-sari|nrefs:1|case:lc|tok:mecab-ipadic|")


@pytest.mark.parametrize("more", [[], [""] * 2, ["雨で川があふれた。"], ["雨で川があふれた。", ""]])
def test_a_split_gives_a_source_all_its_versions(on_split, more):
    outputs = ["雨で川があふれた。", "雪で列車が運休した。"]
    expected = document_sari([RAIN, SNOW], outputs, [[EASY_RAIN[0], EASY_SNOW], [EASY_RAIN[1], ""]])
    score = json.loads(on_split(*outputs, *more).stdout)
    assert (score["d_sari"], score["documents"], score["references"]) == (expected.d_sari, 2, 3)


@pytest.mark.parametrize(
    "outputs, message",
    [
        ("雨", "out: 1 outputs for 3 pairs of 2 sources"),
        ("雨雪川", "outputs for pair-1 and pair-3 differ"),
        (['{"output": "雨"}'] * 2, "out:1: object missing required field id"),
    ],
)
def test_outputs_that_do_not_fit_the_split_are_refused(on_split, outputs, message):
    assert message in on_split(*outputs, status=2).stderr


def test_a_document_without_a_reference_is_refused(cli, file):
    source = file("source", "a", "b")
    options = "--source", source, "--output", source, "--reference", file("reference", "", "b")
    assert "document 1 has no reference" in cli("sari", "--documents", *options, status=2).stderr


def test_english_sentences_end_at_stops_but_not_at_initials():
    text = 'J. Doe left the U.S. at 3.5 p.m. today. "Why?" No idea'
    assert sentences_in(text, "en") == [text[:39], '"Why?"', "No idea"]


@settings(max_examples=25)
@given(TEXTS, TEXTS, TEXTS.filter(bool))
def test_scores_are_bounded_and_repeating_a_reference_changes_nothing(source, output, reference):
    once, twice = (document_sari([source], [output], [[reference]] * n).d_sari for n in (1, 2))
    assert 0 <= once <= 100
    assert twice == pytest.approx(once)
