import datetime
from dataclasses import replace

import pytest

from corpus_builder import Article, align_articles, load_articles, read_pairs
from tests.samples import ANNOTATIONS, SOURCE, TARGET


@pytest.fixture(scope="module")
def example():
    return load_articles(SOURCE)[0], load_articles(TARGET)[0], read_pairs(ANNOTATIONS)


def test_every_true_pair_of_the_example_and_no_other(example):
    sources, targets, truth = example
    pairs = align_articles(sources, targets, "refined").pairs
    assert {pair.id for pair in pairs} == {pair.id for pair in truth}
    for pair in pairs:
        assert pair.probability + sum(rival.probability for rival in pair.runners_up) <= 1.001


def test_follow_ups_do_not_stand_in_for_absent_sources(example):
    sources, targets, truth = example
    absent = {pair.source.id for pair in truth}
    assert (
        align_articles([a for a in sources if a.id not in absent], targets, "refined").pairs == []
    )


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
