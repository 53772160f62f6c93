"""Examples divided for training, validation and testing."""

from collections.abc import Sequence
from dataclasses import dataclass

from corpus_builder.errors import UserError
from corpus_builder.simplifier.data.examples import (
    Example,
    differing_pairs,
    digest,
    labelled_sentences,
)

_HELD_SHARE = 0.05
_MAX_VALIDATION, _MAX_TEST = 1_000, 2_000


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

    The choice depends on neither order nor seed, so models of the same data can be compared.
    """
    count = max(1, round(_HELD_SHARE * len(examples)))
    training, test = _hold_out(examples, min(count, _MAX_TEST) if keep_test else 0)
    if validation:
        return Split(_apart_from(training, validation), list(validation), test)
    return Split(*_hold_out(training, min(count, _MAX_VALIDATION)), test)


def _hold_out(examples: Sequence[Example], count: int) -> tuple[list[Example], list[Example]]:
    """The rest, and about `count` examples. Pairs that differ are among them if any exist."""
    groups: dict[int, list[Example]] = {}
    for example in examples:
        groups.setdefault(digest(example.article or example.text), []).append(example)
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
