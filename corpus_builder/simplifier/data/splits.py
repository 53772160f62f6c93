"""Examples divided for training, validation and testing."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from corpus_builder.digests import training_sentence_hash
from corpus_builder.errors import UserError
from corpus_builder.simplifier.data.examples import (
    Example,
    Part,
    differing_pairs,
    labelled_sentences,
)

_HELD_SHARE = 0.05
_MAX_VALIDATION, _MAX_TEST = 1_000, 2_000
_MAX_PRETRAINING_VALIDATION = 10_000


@dataclass(frozen=True)
class Split:
    training: list[Example]
    validation: list[Example]
    test: list[Example]

    def __post_init__(self) -> None:
        labels = set(labelled_sentences(self.training).values())
        if len(labels) == 1:
            raise UserError(
                f"every label is {labels.pop():g}", remedy="Give several levels, or no labels."
            )
        paired = differing_pairs(self.training)
        if not (differing_pairs(self.validation) if paired else labels and self.validation):
            raise UserError(
                "too little to learn from and validate on",
                remedy="Give pairs that differ or labelled sentences, from three articles or more.",
            )

    def __str__(self) -> str:
        return (
            f"{len(self.training):,} examples for training, {len(self.validation):,} for"
            f" validation, and {len(self.test):,} held out for `evaluate`"
        )


def split_examples(
    examples: Sequence[Example], validation: Sequence[Example] = (), keep_test: bool = True
) -> Split:
    """Hold out whole articles, and leave no held-out source in the rest.

    Examples from a release stay in their splits. For the others, the choice depends on neither
    order nor seed, so models of the same data can be compared.
    """
    free, training, checks, test = (
        [each for each in examples if each.part == part] for part in (None, *get_args(Part))
    )
    count = max(1, round(_HELD_SHARE * len(free)))
    free, held = _hold_out(free, min(count, _MAX_TEST) if keep_test else 0)
    test += held
    free, held = _hold_out(free, 0 if validation else min(count, _MAX_VALIDATION))
    checks = _apart_from(checks, test) + held + list(validation)
    return Split(_apart_from(free + training, checks + test), checks, test)


def pretraining_split(sentences: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Sentences for the paper's first stage, and those that stop it: as many of each level."""
    levels = by_level(sorted(sentences, key=lambda each: training_sentence_hash(each.text)))
    count = min(_MAX_PRETRAINING_VALIDATION, _HELD_SHARE * len(sentences)) / len(levels)
    count = max(1, round(min(count, min(map(len, levels)) / 2)))
    held = [each for level in levels for each in level[:count]]
    return _apart_from(list(sentences), held) or held, held


def by_level(sentences: Sequence[Example]) -> list[list[Example]]:
    """The sentences of each whole-numbered label. Those without one make a group too."""
    levels: dict[int | None, list[Example]] = {}
    for each in sentences:
        levels.setdefault(None if each.label is None else round(each.label), []).append(each)
    return list(levels.values())


def _hold_out(examples: Sequence[Example], count: int) -> tuple[list[Example], list[Example]]:
    """The rest, and about `count` examples. Pairs that differ are among them if any exist."""
    groups: dict[int, list[Example]] = {}
    for example in examples:
        groups.setdefault(training_sentence_hash(example.article or example.text), []).append(
            example
        )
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


def _apart_from(examples: list[Example], held: Sequence[Example]) -> list[Example]:
    sources = {example.text for example in held}
    return [each for each in examples if each.text not in sources and each.simple not in sources]
