import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("torch", reason="needs the simplifier extra")

import torch

from corpus_builder.simplifier import PRESETS, measures
from corpus_builder.simplifier.layers import SmallEncoder
from corpus_builder.simplifier.network import EncoderDecoder, rescale
from corpus_builder.simplifier.revising import cut_into_pieces, ending_like
from corpus_builder.simplifier.training.loop import pearson_loss
from corpus_builder.simplifier.vocabulary import SpecialTokens, Vocabulary, spaced_like

VOCABULARY = Vocabulary.learn(["猫が庭で眠る。", "The cat [SEP] sleeps."] * 5, 400)


def network(architecture):
    torch.manual_seed(0)
    shape = replace(PRESETS["small"].shape, architecture=architecture, width=16)
    return EncoderDecoder(shape, SmallEncoder(shape, 20), SpecialTokens(0, 1, 2)).eval()


@pytest.mark.parametrize(
    "labels, loss", [([10, 20, 30], 0), ([3, 2, 1], 2), ([1, 3, 2], 0.5), ([4, 4, 4], 1)]
)
def test_pearson_loss(labels, loss):
    norms = torch.tensor([1.0, 2.0, 3.0])
    assert pearson_loss(norms, torch.tensor(labels).float()) == pytest.approx(loss, abs=1e-6)


def test_rescaling_keeps_the_direction():
    assert rescale(torch.tensor([[3.0, 4.0]]), torch.tensor([10.0])).tolist() == [[6, 8]]


@pytest.mark.parametrize("architecture", ["source", "vector", "level-token"])
@torch.no_grad()
def test_decoding_step_by_step_with_padding_matches_training(architecture):
    model, level = network(architecture), torch.tensor([0.8])
    source, target = torch.tensor([[1, 5, 6, 5, 7, 2]]), torch.tensor([[1, 5, 6, 9, 5, 2]])
    prediction, _ = model.predict(model.encode(source, level), target[:, :-1])
    expected = prediction.log_probability_of(target[:, 1:])[0].tolist()

    memory, past = model.encode(torch.nn.functional.pad(source, (0, 3)), level), None
    for step in range(1, 6):
        prediction, past = model.predict(memory, target[:, :step], past)
        options = prediction.log_probabilities()[0]
        assert options.exp().sum().item() == pytest.approx(1, abs=1e-4)
        assert options[target[0, step]].item() == pytest.approx(expected[step - 1], abs=1e-4)


def test_the_papers_decoder_sees_one_vector_of_the_requested_norm():
    model = network("vector")
    memory = model.encode(torch.tensor([[1, 5, 6, 2]]), torch.tensor([0.7]))
    assert memory.states.shape == (1, 1, 16)
    assert memory.states.norm().item() == pytest.approx(0.7 * model.encoder.vector_scale)


@given(st.text() | st.text("猫が𠮷 　\t\n[SEP]<0x41>aｱ"))
def test_any_text_survives_tokenizing(text):
    [tokens] = VOCABULARY.encode([text])
    assert VOCABULARY.decode(tokens[1:-1]) == text
    assert VOCABULARY.marks.end not in tokens[:-1]


@given(st.text("あ。、「」a A.,"), st.integers(1, 10))
def test_pieces_join_back(text, longest):
    assert "".join(cut_into_pieces(text, longest)) == text


def test_long_texts_are_cut_at_sentences_and_then_at_clauses():
    assert cut_into_pieces("朝、雨がやみ、風が出た。寒い。", 7) == [
        "朝、雨がやみ、",
        "風が出た。",
        "寒い。",
    ]
    assert ending_like("雨がやみ、", "雨が終わった。") == "雨が終わった、"
    assert ending_like("It poured. ", "It rained.") == "It rained. "


def test_ranking_follows_chains_of_versions():
    pairs = [("b", "c"), ("a", "b")]
    assert measures.chains(pairs) == [("a", "b", "c")]
    result = measures.ranking(pairs, {"a": 2, "b": 3, "c": 1})
    assert (result.accuracy, result.spearman) == (0.5, pytest.approx(0.5))
    assert result.ndcg == pytest.approx((2 + 3 / math.log2(3) + 0.5) / (3 + 2 / math.log2(3) + 0.5))


def test_a_tie_is_not_a_correct_ranking():
    result = measures.ranking([("a", "b"), ("b", "a")], {"a": 1, "b": 1})
    assert (result.accuracy, result.spearman) == (0, 0)


def test_measures_of_meaning_and_difficulty():
    assert measures.content_kept([["猫", "が", "庭"]], [["猫"]], [["猫", "が", "庭"]]) == 50
    assert measures.hard_words([["a", "b"], ["a", "z"]], [["a", "b"], ["a"]]) == 50


@pytest.mark.parametrize(
    "source, decoded, expected",
    [
        ("It isn't (3.5%).", "It isn ' t ( 3. 5 % ).", "It isn't (3.5%)."),
        ('A "far-off" land, 1 - 2.', 'A " far - off " place, 1 - 2.', 'A "far-off" place, 1 - 2.'),
        ("猫がいる。", "猫 が いる 。", "猫がいる。"),
    ],
)
def test_wordpiece_output_is_spaced_like_its_source(source, decoded, expected):
    assert spaced_like(source, decoded) == expected
