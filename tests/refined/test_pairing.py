import datetime
from dataclasses import replace

import pytest

from corpus_builder import (
    Article,
    Settings,
    align_articles,
    label_pairs,
    load_articles,
    read_pairs,
    split_sentences,
)
from tests.samples import ANNOTATIONS, SOURCE, TARGET


@pytest.fixture(scope="module")
def example():
    return load_articles(SOURCE)[0], load_articles(TARGET)[0], read_pairs(ANNOTATIONS)


def test_every_true_pair_of_the_example_and_no_other(example):
    sources, targets, truth = example
    pairs = align_articles(sources, targets, "refined").pairs
    assert {pair.id for pair in pairs} == {pair.id for pair in truth}
    for pair in pairs:
        assert pair.probability + sum(rival.probability or 0 for rival in pair.runners_up) <= 1.001
        assert len(pair.runners_up) == 3


def test_follow_ups_do_not_stand_in_for_absent_sources(example):
    sources, targets, truth = example
    absent = {pair.source.id for pair in truth}
    found = align_articles([a for a in sources if a.id not in absent], targets, "refined").pairs
    # A known limit: the first day's report of a fire tells most of the second day's story.
    assert {pair.id for pair in found} <= {"190402011-S190404002"}


def test_only_hopeless_targets_are_left_unlinked(example):
    sources, targets, truth = example
    absent = {pair.source.id for pair in truth}
    found = align_articles([a for a in sources if a.id not in absent], targets, "refined")
    unlinked = [pair.probability for pair in found.candidates if pair.alignment is None]
    assert 0.02 < max(unlinked) < 0.15


def test_editions_of_one_article_do_not_split_its_probability(example):
    sources, targets, truth = example
    editions = [replace(a, id=a.id + n, text=a.text + n) for a in sources for n in ("", "東", "西")]
    assert len(align_articles(editions, targets, "refined").pairs) == len(truth)


def test_daily_updates_are_told_apart_by_their_figures():
    def update(day, cases, schools):
        text = (
            f"県は{day}日、新たに{cases}人のインフルエンザ感染を確認したと発表した。"
            f"学級閉鎖は{schools}校に上る。県は手洗いとマスクの着用を呼びかけている。"
        )
        return Article(str(day), datetime.date(2019, 1, day), "インフルエンザ感染拡大", text)

    sources = [update(day, 100 + 13 * day, 20 + 2 * day) for day in range(10, 20)]
    text = "県は14日、282人がインフルエンザに感染したと発表しました。48校で学級閉鎖をしています。"
    target = Article("t", datetime.date(2019, 1, 16), "インフルエンザが広がる", text)
    assert [pair.id for pair in align_articles(sources, [target], "refined").pairs] == ["14-t"]


def test_the_winners_links_are_those_that_labelling_gives(example):
    pairs = align_articles(*example[:2], "refined").pairs
    assert label_pairs(pairs, "refined") == pairs
    assert [pair.borrowed for pair in pairs] == [()] * len(pairs)


def test_an_omnibus_that_repeats_the_source_does_not_take_its_place(example):
    sources, targets, truth = example
    news = "\n".join(source.text for source in sources[-8:])
    omnibuses = [
        replace(a, id=f"0{a.id}", title="きょうのニュース", text=f"{news}\n{a.text}")
        for a in sources
    ]
    pairs = align_articles(sources + omnibuses, targets, "refined").pairs
    assert {pair.id for pair in pairs} == {pair.id for pair in truth}


@pytest.fixture(scope="module")
def digest(example):
    """A target that ends in the first two sentences of the one before it, and both true pairs."""
    _, targets, truth = example
    by_id = {target.id: target for target in targets}
    other, main = sorted(truth, key=lambda pair: pair.target.id)[:2]
    added = split_sentences(by_id[other.target.id].text)[:2]
    target = replace(by_id[main.target.id], text="\n".join([*main.target.sentences, *added]))
    return target, main, other


def test_a_digest_keeps_its_source_and_names_the_other(example, digest):
    target, main, other = digest
    (pair,) = align_articles(example[0], [target], "refined").pairs
    count = len(main.target.sentences)
    assert pair.id == main.id
    assert pair.borrowed == ((count + 1, other.source.id), (count + 2, other.source.id))
    assert {count + 1, count + 2} <= set(pair.inserted)


def test_no_second_source_is_named_without_dates(example, digest):
    target, main, _ = digest
    (pair,) = align_articles(example[0], [target], "refined", Settings(ignore_dates=True)).pairs
    assert (pair.id, pair.borrowed) == (main.id, None)


def test_nothing_is_borrowed_from_an_article_that_is_not_there(example, digest):
    target, main, other = digest
    sources = [source for source in example[0] if source.id != other.source.id]
    (pair,) = align_articles(sources, [target], "refined").pairs
    assert (pair.id, pair.borrowed) == (main.id, ())


def test_a_known_pair_is_linked_and_traced_too(example, digest):
    target, main, other = digest
    target = replace(target, extra={"source_id": other.source.id})
    (pair,) = align_articles(example[0], [target], "refined").pairs
    assert pair.source.id == other.source.id
    assert {lender for _, lender in pair.borrowed} == {main.source.id}
