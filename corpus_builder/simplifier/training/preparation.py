"""An untrained model, with what it will be trained on and checked on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import torch

from corpus_builder.digests import training_sentence_hash
from corpus_builder.errors import UserError
from corpus_builder.evaluation.words import language_of
from corpus_builder.simplifier.data.estimator import Estimator
from corpus_builder.simplifier.data.examples import Example, distinct_sentences
from corpus_builder.simplifier.data.splits import Split, pretraining_split
from corpus_builder.simplifier.data.vocabulary import MAX_TOKENS, Tokens, Vocabulary
from corpus_builder.simplifier.edits.table import EditTable
from corpus_builder.simplifier.model import Simplifier, default_device
from corpus_builder.simplifier.network.encoder_decoder import EncoderDecoder
from corpus_builder.simplifier.network.encoders import SmallEncoder, load_pretrained
from corpus_builder.simplifier.presets import Preset, Recipe, StageName
from corpus_builder.simplifier.training.lessons import Lessons
from corpus_builder.simplifier.training.loop import Log

_LONGEST_PERCENTILE = 99
_SAMPLE = 2_000
_MOST_UNKNOWN = 0.05


@dataclass(frozen=True)
class Prepared:
    model: Simplifier
    lessons: Mapping[StageName, Lessons]
    autoencoding_checks: Lessons
    validation: Sequence[Example]


def prepare(split: Split, recipe: Recipe, log: Log) -> Prepared:
    torch.manual_seed(recipe.seed)
    network, vocabulary = _new_network(recipe.preset, distinct_sentences(split.training), log)
    texts = distinct_sentences(split.training + split.validation)
    tokens = dict(zip(texts, vocabulary.encode(texts), strict=True))
    split = _readable(split, tokens, log)
    training = split.training

    estimator = Estimator.fit(training, tokens)
    table = EditTable.learn([(each.text, each.simple) for each in training if each.simple])
    longest = int(np.percentile([len(each.text) for each in training], _LONGEST_PERCENTILE))
    seen = frozenset(map(training_sentence_hash, distinct_sentences(training + split.validation)))
    model = Simplifier(network, vocabulary, estimator, longest, table, seen=seen)
    size = sum(parameter.numel() for parameter in network.parameters())
    learned = f"{len(vocabulary):,} subwords and {len(table):,} edits"
    log(f"{size:,} parameters, {learned}, on {network.device}")

    lessons_of = partial(Lessons.prepare, tokens=tokens, vocabulary=vocabulary, estimator=estimator)
    singles = [each for each in training if each.simple is None]
    first_checks = split.validation
    if singles and not recipe.preset.shortcuts:
        # As in the paper, the first stage never sees the pairs.
        singles, first_checks = pretraining_split(singles)
        first = replace(lessons_of(singles), balanced=True)
        second = lessons_of([each for each in training if each.simple is not None])
    else:
        first = second = lessons_of(training)
    lessons: dict[StageName, Lessons] = {"autoencoding": first, "simplification": second}
    return Prepared(model, lessons, lessons_of(first_checks), split.validation)


def _new_network(preset: Preset, texts: list[str], log: Log) -> tuple[EncoderDecoder, Vocabulary]:
    if not preset.encoder:
        vocabulary = Vocabulary.learn(texts, preset.vocabulary_size)
        encoder = SmallEncoder(preset.shape, len(vocabulary))
        network = EncoderDecoder(preset.shape, encoder, vocabulary.marks)
        return network.to(default_device()), vocabulary
    sample = texts[:: len(texts) // _SAMPLE + 1]
    name = (language_of(sample) == "ja" and preset.japanese_encoder) or preset.encoder
    log(f"starting from {name}")
    pretrained, vocabulary = load_pretrained(name)
    if (unknown := vocabulary.unknown_share(sample)) > _MOST_UNKNOWN:
        remedy = "Give an --encoder for the language of the examples."
        raise UserError(f"this encoder cannot read {unknown:.0%} of the tokens", name, remedy)
    width, heads = pretrained.embedding.embedding_dim, pretrained.config["num_attention_heads"]
    shape = replace(preset.shape, width=width, heads=heads)
    return EncoderDecoder(shape, pretrained, vocabulary.marks).to(default_device()), vocabulary


def _readable(split: Split, tokens: Mapping[str, Tokens], log: Log) -> Split:
    """Without the examples that are too long for the network."""
    training, validation = (
        [each for each in part if all(len(tokens[t]) <= MAX_TOKENS for t, _ in each.sentences)]
        for part in (split.training, split.validation)
    )
    if dropped := len(split.training + split.validation) - len(training + validation):
        log(f"dropped {dropped:,}: longer than {MAX_TOKENS} tokens")
    try:
        return Split(training, validation, split.test)
    except UserError:
        raise UserError("the texts are too long", remedy="Give sentences, not articles.") from None
