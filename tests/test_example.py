"""The embedded example and its annotations stay in step with the text handling."""

from itertools import pairwise
from pathlib import Path

import pytest

import corpus_builder
from corpus_builder.annotations.reading import read_annotations
from corpus_builder.articles.discs import parse_records, remove_boilerplate
from corpus_builder.operations import OPERATIONS
from corpus_builder.text.cleaning import clean_text
from corpus_builder.text.sentences import split_sentences

EXAMPLE = Path(corpus_builder.__file__).parent / "example"
DUMPS = {"source": EXAMPLE / "source/mainichi.txt", "target": EXAMPLE / "target/maisho.txt"}


@pytest.fixture(scope="module")
def pairs():
    return read_annotations([Path(__file__).parents[1] / "annotations/example.jsonl"])


@pytest.mark.parametrize("side", DUMPS)
def test_annotations_hold_the_articles_as_cleaning_gives_them(pairs, side):
    records = {record.id: record for record in parse_records(DUMPS[side].read_text("utf-8"))}
    assert len(records) > len(pairs) == 13
    for pair in pairs:
        document = getattr(pair, side)
        record = records[document.id]
        body = clean_text(remove_boilerplate("\n".join(record.paragraphs)))
        assert list(document.sentences) == split_sentences(body)
        assert document.title == clean_text(remove_boilerplate(record.title))
        assert document.date == record.date


def test_annotations_are_complete_and_marked_as_model_labelled(pairs):
    for pair in pairs:
        assert pair.id == f"{pair.source.id}-{pair.target.id}"
        assert pair.model_labelled
        placed = {target for _, target in pair.links} | set(pair.inserted)
        assert placed == set(range(1, len(pair.target.sentences) + 1))


def test_example_shows_every_kind_of_alignment(pairs):
    assert {operation for pair in pairs for operation in pair.operations} == set(OPERATIONS)
    assert any(pair.inserted for pair in pairs)
    steps = [step for pair in pairs for step in pairwise(pair.links)]
    assert any(s < next_s and t > next_t for (s, t), (next_s, next_t) in steps), "crossing"
    assert any(next_s > s + 1 and t == next_t for (s, t), (next_s, next_t) in steps), "far merge"
