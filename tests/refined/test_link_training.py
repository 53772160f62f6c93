from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from corpus_builder import Document, Pair, load_model, read_pairs
from corpus_builder.errors import UserError
from corpus_builder.refined.linking.source_sets import marginals
from corpus_builder.refined.training.fitting import Choices, blank_network, fit_near
from corpus_builder.refined.training.lexicon import Rewrites, read_rewrites
from corpus_builder.refined.training.links import fit_linker
from corpus_builder.refined.training.made_up_pairs import augmented_pairs
from tests.samples import ANNOTATIONS, write

SUBJECTS = "犬", "作家", "王様", "市長"
REWRITES = Rewrites([(f"{who}が死亡した。", f"{who}が亡くなった。") for who in SUBJECTS])


def test_paraphrases_come_from_rewrites_and_from_pairs_without_links():
    unlabelled = [
        Pair(
            who,
            Document(("雨は続く。", f"東京の{who}が新しい家を購入した。")),
            Document((f"東京の{who}が新しい家を買った。",)),
        )
        for who in SUBJECTS
    ]
    annotated = read_pairs(ANNOTATIONS)[:2]
    model = fit_linker(load_model(), annotated, unlabelled, REWRITES, from_scratch=True)
    assert list(model.lexicon.paraphrases["購入"]) == ["買う"]
    assert list(model.lexicon.paraphrases["死亡"]) == ["亡くなる"]
    assert all(map(model.was_trained_on, annotated + unlabelled))
    assert not model.was_trained_on(read_pairs(ANNOTATIONS)[2])


def test_a_single_edit_is_enough_to_fit_a_linker():
    pair = read_pairs(ANNOTATIONS)[0]
    source, target = (Document(side.sentences[:1]) for side in (pair.source, pair.target))
    alignment = replace(pair.alignment, links=((1, 1),), inserted=())
    single = Pair("p", source, target, alignment=alignment)
    for from_scratch in True, False:
        model = fit_linker(load_model(), [single], [], Rewrites([]), from_scratch)
        assert all(np.isfinite(net.weights).all() for net in (*model.links, model.merges))


def test_variations_link_only_sentences_that_they_have():
    made = augmented_pairs(read_pairs(ANNOTATIONS))
    assert len(made) == 4 * 13
    for pair in made:
        heights, widths = len(pair.source.sentences), len(pair.target.sentences)
        assert all(1 <= s <= heights and 1 <= t <= widths for s, t in pair.links)


@settings(max_examples=20)
@given(st.lists(st.integers(1, 4), min_size=1, max_size=4), st.randoms())
def test_a_source_is_as_likely_as_the_sets_that_hold_it(sizes, random):
    singles, merges, expected = [], [], []
    for size in sizes:
        alone = [random.uniform(-3, 3) for _ in range(size)]
        both = {(a, b): random.uniform(-3, 3) for b in range(size) for a in range(b)}
        odds = {}
        for holds in product([False, True], repeat=size):
            chosen = tuple(np.flatnonzero(holds).tolist())
            twos = [both[two] for two in combinations(chosen, 2)]
            merging = np.mean(twos) * (len(chosen) - 1) if twos else 0
            odds[chosen] = np.exp(sum(alone[n] for n in chosen) + merging)
        total = sum(odds.values())
        expected += [sum(v for k, v in odds.items() if n in k) / total for n in range(size)]
        singles += alone
        merges += both.values()
    found = marginals(np.array(sizes), np.array(singles), np.array(merges))[0]
    assert found == pytest.approx(expected)


def test_rewrites_are_read_as_people_save_them(tmp_path):
    text = "# 注\r\n\r\n犬が死亡した。\t犬が死んだ。\tThe dog died.\r\n"
    (tmp_path / "a.tsv").write_bytes(text.encode("cp932"))
    assert read_rewrites(tmp_path / "a.tsv") == [("犬が死亡した。", "犬が死んだ。")]
    with pytest.raises(UserError, match="no tab"):
        read_rewrites(write(tmp_path / "b.tsv", "死亡した。\t死んだ。\n一列だけ\n"))


def test_a_linear_fit_is_penalised_logistic_regression():
    rng = np.random.default_rng(0)
    features = {name: rng.normal(size=200) for name in "ab"}
    labels = features["a"] - features["b"] + rng.normal(size=200) > 0
    choices, blank = Choices(np.ones(200, int), np.ones(200), [labels]), blank_network(features)
    [free] = fit_near([blank], [features], choices, penalty=2)
    inputs = np.column_stack([blank.inputs(features), np.ones(200)])
    expected = LogisticRegression(C=1 / 2, fit_intercept=False, tol=1e-8).fit(inputs, labels)
    assert [*free.weights[:, 0], *free.biases] == pytest.approx(expected.coef_[0], abs=1e-3)
    [bounded] = fit_near([blank], [features], choices, 2, signs={"a": 1, "b": 1})
    assert bounded.weights[0, 0] > 0 == bounded.weights[1, 0]
