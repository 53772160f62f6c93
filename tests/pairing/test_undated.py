import datetime
import random
from dataclasses import replace

import pytest

from corpus_builder import Article, UserError, align_articles

NOUNS = ["化石", "博物館", "運賃", "役場", "病院", "台風", "気温", "選挙", "野球", "工場", "学校"]
PLACES = ["東京", "大阪", "京都", "札幌", "仙台", "横浜", "神戸", "福岡", "広島", "長崎", "熊本"]


def collection(sources, targets):
    """Texts of one small vocabulary, so that only the mix of its words tells them apart."""
    rng = random.Random(0)

    def sentence():
        words = zip(rng.sample(PLACES, 2), rng.sample(NOUNS, 2), strict=True)
        return "、".join(f"{place}の{noun}" for place, noun in words) + "を調べた。"

    texts = [[sentence() for _ in range(2)] for _ in range(sources)]
    return (
        [Article(f"s{n}", None, "", "".join(text)) for n, text in enumerate(texts)],
        [Article(f"t{n}", None, "", "".join(text)) for n, text in enumerate(texts[:targets])],
    )


@pytest.mark.parametrize("method", ["paper", "refined"])
def test_the_cores_share_the_targets_and_change_nothing(method):
    sides = collection(140, 140)
    alone, shared = (align_articles(*sides, method, cores=n).candidates for n in (1, 2))
    assert alone == shared
    assert len(alone) == 140


def test_the_cores_share_a_single_period_too():
    sides = [
        [replace(a, date=datetime.date(2019, 4, 1 + n % 20)) for n, a in enumerate(side)]
        for side in collection(140, 140)
    ]
    alone, shared = (align_articles(*sides, cores=n).candidates for n in (1, 2))
    assert alone == shared
    assert [pair.similarity for pair in alone] == [1] * 140


def test_each_side_may_be_any_iterable_but_not_a_number():
    sources, targets = collection(3, 2)
    assert len(align_articles(iter(sources), iter(targets)).pairs) == 2
    with pytest.raises(UserError, match="int"):
        align_articles(5, targets)


def test_the_index_of_rare_words_finds_the_sources_in_a_large_collection():
    sources, targets = collection(2_100, 20)
    found = align_articles(sources, targets, "refined").candidates
    assert [pair.source.id[1:] for pair in found] == [pair.target.id[1:] for pair in found]
    assert len(found) == 20
