"""Train a simplifier: build the model, run the stages, and calibrate its scale of levels."""

import math
import random
import time
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from sacrebleu import corpus_chrf

from corpus_builder import __version__
from corpus_builder.articles.sentence_tables import CEFR_LEVELS
from corpus_builder.digests import checkpoint_id, training_sentence_hash
from corpus_builder.errors import UserError, list_of
from corpus_builder.evaluation.sari import corpus_sari
from corpus_builder.evaluation.words import language_of
from corpus_builder.simplifier import dataset
from corpus_builder.simplifier.dataset import Example, ExampleSplits
from corpus_builder.simplifier.edits import EditTable
from corpus_builder.simplifier.estimator import Estimator
from corpus_builder.simplifier.layers import SmallEncoder, load_pretrained
from corpus_builder.simplifier.model import Levels, Simplifier, check_model_folder
from corpus_builder.simplifier.network import EncoderDecoder
from corpus_builder.simplifier.presets import STAGES, Preset, Recipe, StageName
from corpus_builder.simplifier.training.epochs import TrainingSet, shuffled_batches
from corpus_builder.simplifier.training.loop import Log, StagePlan, TrainingLoop, batch_loss
from corpus_builder.simplifier.vocabulary import MAX_TOKENS, Tokens, Vocabulary

_CALIBRATION_SECONDS = 25
_LONGEST_PERCENTILE = 99
_SAMPLE_SENTENCES = 2_000
_MOST_UNKNOWN = 0.05
_CANDIDATE_PERCENTILES = (10, 25, 45, 70)
"""The default level is one of these percentiles of the simple sentences' levels."""
_VALIDATION_CHARACTERS = 15_000
"""The hard text that SARI is measured on. More would take the time that training needs."""


def train(
    examples: Iterable[Example],
    folder: str | Path | None = None,
    recipe: Recipe | None = None,
    *,
    validation: Iterable[Example] = (),
    force: bool = False,
    cores: int | None = None,
    log: Log = lambda message: None,
) -> Simplifier:
    """Train a simplifier on examples and return it. If a folder is given, save it there.

    A checkpoint is kept beside the folder, and the same call continues from it.
    """
    started, recipe = time.monotonic(), recipe or Recipe()
    folder = None if folder is None else Path(folder).resolve()
    if folder:
        check_model_folder(folder, force)
    if cores:
        torch.set_num_threads(cores)
    examples = list_of(examples, Example, "examples")
    validation = list_of(validation, Example, "validation")
    splits = dataset.split_examples(examples, validation, recipe.keep_test)
    stages = _stages(recipe, splits)
    log(str(splits))
    model, plans, validation = prepare_training(splits, recipe, log)

    plans = [plan for plan in plans if plan.name in stages]
    checkpoint = folder and _checkpoint_path(folder, splits, recipe)
    minutes = recipe.minutes or (None if recipe.steps else recipe.preset.minutes) or math.inf
    seconds = 60 * minutes - (time.monotonic() - started) - min(_CALIBRATION_SECONDS, 6 * minutes)
    finished = TrainingLoop(model.network, recipe, plans, seconds, checkpoint, log).run()

    record = {"version": __version__, **asdict(recipe), "stages": finished}
    model = replace(model, levels=_calibrate(model, validation, log), training=record)
    if folder and checkpoint:
        model.save(folder, force)
        checkpoint.unlink(missing_ok=True)
    return model


def _stages(recipe: Recipe, splits: ExampleSplits) -> list[StageName]:
    """Return the stages that the recipe asks for and that can learn from these examples."""
    stages = [name for name in STAGES if name in recipe.stages]
    if not dataset.differing_pairs(splits.training):
        if "autoencoding" in stages:
            return ["autoencoding"]
        remedy = "Give hard<TAB>simple lines."
        raise UserError("no pairs to learn simplification from", remedy=remedy)
    # A decoder that can copy gains nothing from autoencoding the sentences of its pairs.
    copies = recipe.preset.shortcuts and recipe.preset.shape.architecture != "vector"
    if copies and all(each.simple is not None for each in splits.training):
        return stages[-1:]
    return stages


def _checkpoint_path(folder: Path, splits: ExampleSplits, recipe: Recipe) -> Path:
    """Name the checkpoint for the data and recipe, so that no other training touches it.

    It lies outside the folder, which Snakemake deletes when a job fails.
    """
    parts = replace(recipe, minutes=None, steps=None), *splits.training, *splits.validation
    return folder.with_name(f"{folder.name}.{checkpoint_id(map(repr, parts))}.checkpoint")


def prepare_training(
    splits: ExampleSplits, recipe: Recipe, log: Log
) -> tuple[Simplifier, list[StagePlan], list[Example]]:
    """Return a model with a new network, the plans of both stages, and the validation examples."""
    preset = recipe.preset
    torch.manual_seed(recipe.seed)
    network, vocabulary = _new_network(preset, dataset.distinct_sentences(splits.training), log)
    texts = dataset.distinct_sentences(splits.training + splits.validation)
    tokens = dict(zip(texts, vocabulary.encode(texts), strict=True))
    splits = _without_long_examples(splits, tokens, log)
    training, validation = splits.training, splits.validation

    estimator = Estimator.fit(training, tokens)
    pairs = [each for each in training if each.simple is not None]
    table = EditTable.learn([(each.text, each.simple) for each in pairs if each.simple])
    longest = int(np.percentile([len(each.text) for each in training], _LONGEST_PERCENTILE))
    seen = frozenset(map(training_sentence_hash, dataset.distinct_sentences(training + validation)))
    model = Simplifier(network, vocabulary, estimator, longest, table, seen=seen)
    size = sum(parameter.numel() for parameter in network.parameters())
    learned = f"{len(vocabulary):,} subwords and {len(table):,} edits"
    log(f"{size:,} parameters, {learned}, on {network.device}")

    singles, held_out = [each for each in training if each.simple is None], validation
    if singles and not preset.shortcuts:
        # As in the paper, the first stage never sees the pairs.
        singles, held_out = dataset.split_for_pretraining(singles)
        first, second = TrainingSet(singles, tokens, model), TrainingSet(pairs, tokens, model)
        first.balanced = True
    else:
        first = second = TrainingSet(training, tokens, model)
    loss = partial(_autoencoding_loss, network, TrainingSet(held_out, tokens, model), preset)
    sari = partial(_draft_sari, model, _pairs_to_score(validation))
    autoencoding = StagePlan("autoencoding", preset.autoencoding, first, loss)
    simplification = StagePlan("simplification", preset.simplification, second, sari)
    return model, [autoencoding, simplification], validation


def _new_network(preset: Preset, texts: list[str], log: Log) -> tuple[EncoderDecoder, Vocabulary]:
    """Build a network with a vocabulary learned from the texts, or with a pretrained encoder's."""
    if not preset.encoder:
        vocabulary = Vocabulary.learn(texts, preset.vocabulary_size)
        encoder = SmallEncoder(preset.shape, len(vocabulary))
        return EncoderDecoder(preset.shape, encoder, vocabulary.marks), vocabulary
    sample = texts[:: len(texts) // _SAMPLE_SENTENCES + 1]
    name = (language_of(sample) == "ja" and preset.japanese_encoder) or preset.encoder
    log(f"starting from {name}")
    pretrained, vocabulary = load_pretrained(name)
    if (unknown := vocabulary.unknown_share(sample)) > _MOST_UNKNOWN:
        remedy = "Give an --encoder for the language of the examples."
        raise UserError(f"this encoder cannot read {unknown:.0%} of the tokens", name, remedy)
    width, heads = pretrained.embedding.embedding_dim, pretrained.config["num_attention_heads"]
    shape = replace(preset.shape, width=width, heads=heads)
    return EncoderDecoder(shape, pretrained, vocabulary.marks), vocabulary


def _without_long_examples(
    splits: ExampleSplits, tokens: Mapping[str, Tokens], log: Log
) -> ExampleSplits:
    """Drop the examples that have more tokens than the network reads."""
    training, validation = (
        [each for each in part if all(len(tokens[t]) <= MAX_TOKENS for t, _ in each.sentences)]
        for part in (splits.training, splits.validation)
    )
    if dropped := len(splits.training + splits.validation) - len(training + validation):
        log(f"dropped {dropped:,}: longer than {MAX_TOKENS} tokens")
    try:
        return ExampleSplits(training, validation, splits.test)
    except UserError:
        raise UserError("the texts are too long", remedy="Give sentences, not articles.") from None


@torch.inference_mode()
def _autoencoding_loss(network: EncoderDecoder, validation: TrainingSet, preset: Preset) -> float:
    """Return the first stage's loss on its validation sentences."""
    stage, network = preset.autoencoding, network.eval()
    sentences = list(validation.sentences.values())
    batches = shuffled_batches(sentences, stage.batch_size, preset.shortcuts, random.Random(0))
    losses = [batch_loss(network, b, stage.generation_weight, preset.shortcuts) for b in batches]
    return fmean(map(float, losses), weights=list(map(len, batches)))


def _pairs_to_score(validation: Sequence[Example]) -> list[tuple[str, str]]:
    """Return a fixed sample of the validation pairs, to measure SARI on."""
    pairs = dataset.differing_pairs(validation)
    pairs.sort(key=lambda pair: training_sentence_hash("".join(pair)))
    ends = list(accumulate(len(hard) for hard, _ in pairs))
    return pairs[: bisect_left(ends, _VALIDATION_CHARACTERS) + 1]


def _draft_sari(model: Simplifier, pairs: Sequence[tuple[str, str]]) -> float:
    """Return the SARI of the decoder's greedy drafts, each written at its reference's level."""
    hard, simple = zip(*pairs, strict=True)
    outputs = model.simplify(hard, model.difficulty(simple), beam=1, rewrite_all=True)
    return float(corpus_sari(hard, outputs, [simple]).sari)


def _calibrate(model: Simplifier, validation: Sequence[Example], log: Log) -> Levels:
    """Find the landmarks on a trained model's scale from its validation examples."""
    texts, labels = dataset.distinct_sentences(validation), dataset.labelled_sentences(validation)
    level = dict(zip(texts, model.difficulty(texts), strict=True))
    named = _cefr_levels(list(labels.values()), [level[text] for text in labels])
    easiest, default, hard = _percentiles(list(level.values()), (1, 25, 90))
    if pairs := _pairs_to_score(validation):
        [hard] = _percentiles([level[source] for source, _ in pairs], [50])
        candidates = _percentiles([level[simple] for _, simple in pairs], _CANDIDATE_PERCENTILES)
        default = _default_level(model, pairs, candidates, log)
    return Levels(default, min(easiest, default), max(hard, default), named)


def _default_level(
    model: Simplifier, pairs: Sequence[tuple[str, str]], candidates: Sequence[float], log: Log
) -> float:
    """Return the candidate level with the best SARI, and of several such the highest."""
    hard, simple = zip(*pairs, strict=True)
    outputs = {level: model.simplify(hard, level) for level in candidates}
    scores = {level: corpus_sari(hard, outputs[level], [simple]).sari for level in candidates}
    default = max(scores, key=lambda level: (scores[level], level))
    score, copying = (corpus_chrf(texts, [simple]).score for texts in (outputs[default], hard))
    log(f"validation chrF {score:.1f}, against {copying:.1f} for copying")
    if score <= copying:
        log("warning: this model is no better than copying. It needs more pairs or more time.")
    return default


def _percentiles(levels: Sequence[float], percents: Sequence[int]) -> list[float]:
    return [round(float(level), 3) for level in np.percentile(levels, percents)]


def _cefr_levels(labels: Sequence[float], levels: Sequence[float]) -> dict[str, float]:
    """Place A1 to C2 on the model's scale by a linear fit, if the labels can be CEFR levels."""
    if len(set(labels)) < 2 or not all(1 <= label <= 6 for label in labels):
        return {}
    slope, intercept = np.polyfit(labels, levels, 1)
    named = {name: round(float(slope * n + intercept), 3) for name, n in CEFR_LEVELS.items()}
    return named if slope > 0 and named["A1"] > 0 else {}
