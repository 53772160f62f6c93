"""The examples that a simplifier learns from, and their division for training and testing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from more_itertools import map_reduce

from corpus_builder.digests import training_sentence_hash
from corpus_builder.errors import UserError, list_of
from corpus_builder.records import MAX_ARTICLE_CHARACTERS

Part = Literal["train", "validation", "test"]

_HELD_OUT_SHARE = 0.05
_MAX_VALIDATION, _MAX_TEST = 1_000, 2_000
_MAX_PRETRAINING_VALIDATION = 10_000


@dataclass(frozen=True, slots=True)
class Example:
    """A hard sentence and its simple version, or one sentence alone. Higher labels are harder."""

    text: str
    simple: str | None = None
    label: float | None = None
    simple_label: float | None = None
    article: str | None = None
    """The examples of one article are held out together."""
    part: Part | None = None
    """The example's split, if it comes from a release."""

    @property
    def differs(self) -> bool:
        """Tell whether there is a simple version that differs from the hard sentence."""
        return self.simple is not None and self.simple != self.text

    @property
    def sentences(self) -> list[tuple[str, float | None]]:
        """Return the one or two sentences, each with its label."""
        sides = [(self.text, self.label), (self.simple, self.simple_label)]
        return [(text, label) for text, label in sides if text is not None]


def checked_texts(sentences: Iterable[str]) -> list[str]:
    """Return the texts as a list, and refuse any that is longer than a document may be."""
    texts = list_of(sentences, str, "sentences")
    for number, text in enumerate(texts, 1):
        if len(text) > MAX_ARTICLE_CHARACTERS:
            raise UserError(
                f"line {number} has {len(text):,} characters,"
                f" past the limit of {MAX_ARTICLE_CHARACTERS:,}",
                remedy="Put one sentence or one document on each line.",
            )
    return texts


def differing_pairs(examples: Iterable[Example]) -> list[tuple[str, str]]:
    """Return the hard and simple sentence of each example whose two sides differ."""
    return [(each.text, each.simple) for each in examples if each.simple and each.differs]


def labelled_sentences(examples: Iterable[Example]) -> dict[str, float]:
    """Return the label of each sentence that has one."""
    return {text: label for each in examples for text, label in each.sentences if label is not None}


def distinct_sentences(examples: Iterable[Example]) -> list[str]:
    """Return the sentences of both sides, each once, in the order of their first use."""
    return list(dict.fromkeys(text for each in examples for text, _ in each.sentences))


def group_by_label(sentences: Iterable[Example]) -> list[list[Example]]:
    """Group single sentences by their rounded label. Those without one make a group too."""
    groups = map_reduce(sentences, lambda each: None if each.label is None else round(each.label))
    return list(groups.values())


@dataclass(frozen=True)
class ExampleSplits:
    """Examples for training, validation and testing. Splits that teach nothing are refused."""

    training: list[Example]
    validation: list[Example]
    test: list[Example]

    def __post_init__(self) -> None:
        labels = set(labelled_sentences(self.training).values())
        if len(labels) == 1:
            remedy = "Give several levels, or no labels."
            raise UserError(f"every label is {labels.pop():g}", remedy=remedy)
        paired = differing_pairs(self.training)
        if not (differing_pairs(self.validation) if paired else labels and self.validation):
            remedy = "Give pairs that differ or labelled sentences, from three articles or more."
            raise UserError("too little to learn from and validate on", remedy=remedy)

    def __str__(self) -> str:
        return (
            f"{len(self.training):,} examples for training, {len(self.validation):,} for"
            f" validation, and {len(self.test):,} held out for `evaluate`"
        )


def split_examples(
    examples: Sequence[Example], validation: Sequence[Example] = (), keep_test: bool = True
) -> ExampleSplits:
    """Hold out whole articles for validation and testing, and keep their sources out of training.

    Examples from a release stay in their splits. For the others, the choice depends on neither
    order nor seed, so that models of the same data can be compared.
    """
    unassigned, training, validating, test = (
        [each for each in examples if each.part == part] for part in (None, *get_args(Part))
    )
    count = max(1, round(_HELD_OUT_SHARE * len(unassigned)))
    unassigned, held = _hold_out(unassigned, min(count, _MAX_TEST) if keep_test else 0)
    test += held
    unassigned, held = _hold_out(unassigned, 0 if validation else min(count, _MAX_VALIDATION))
    validating = _apart_from(validating, test) + held + list(validation)
    return ExampleSplits(_apart_from(unassigned + training, validating + test), validating, test)


def split_for_pretraining(sentences: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Return training and validation sentences for the paper's first stage.

    The validation sentences hold as many of each level.
    """
    levels = group_by_label(sorted(sentences, key=lambda each: training_sentence_hash(each.text)))
    count = min(_MAX_PRETRAINING_VALIDATION, _HELD_OUT_SHARE * len(sentences)) / len(levels)
    count = max(1, round(min(count, min(map(len, levels)) / 2)))
    held = [each for level in levels for each in level[:count]]
    return _apart_from(sentences, held) or held, held


def _hold_out(examples: Sequence[Example], count: int) -> tuple[list[Example], list[Example]]:
    """Return the rest, and about `count` examples, among them a pair that differs if any does."""
    groups = map_reduce(examples, lambda each: training_sentence_hash(each.article or each.text))
    # Where there are pairs, single sentences only serve autoencoding and stay in training.
    paired = {key for key, group in groups.items() if any(each.simple for each in group)}
    differing = [key for key in sorted(paired) if differing_pairs(groups[key])]
    keys = sorted(paired or groups)
    count = min(count, sum(len(groups[key]) for key in keys) // 10 + 1)
    held: list[Example] = []
    for key in dict.fromkeys(differing[:1] + keys[:-1]):
        if len(held) >= count:
            break
        held += groups.pop(key)
    return _apart_from([each for key in sorted(groups) for each in groups[key]], held), held


def _apart_from(examples: Sequence[Example], held: Sequence[Example]) -> list[Example]:
    """Return the examples that have no held-out source on either side."""
    sources = {example.text for example in held}
    return [each for each in examples if each.text not in sources and each.simple not in sources]
