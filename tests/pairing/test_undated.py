import random

import pytest

from corpus_builder import Article, align_articles

NOUNS = ["化石", "博物館", "運賃", "役場", "病院", "台風", "気温", "選挙", "野球", "工場", "学校"]
PLACES = ["東京", "大阪", "京都", "札幌", "仙台", "横浜", "神戸", "福岡", "広島", "長崎", "熊本"]


def collection(sources, targets):
    """Texts of one small vocabulary, so that only the mix of its words tells them apart."""
    chance = random.Random(0)

    def sentence():
        words = zip(chance.sample(PLACES, 2), chance.sample(NOUNS, 2), strict=True)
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


def test_the_index_of_rare_words_finds_the_sources_in_a_large_collection():
    sources, targets = collection(2_100, 20)
    found = align_articles(sources, targets, "refined").candidates
    assert [pair.source.id[1:] for pair in found] == [pair.target.id[1:] for pair in found]
    assert len(found) == 20
