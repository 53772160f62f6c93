"""What the simplifier learns from."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Part = Literal["train", "validation", "test"]
CEFR_LEVELS = {"A1": 1.0, "A2": 2.0, "B1": 3.0, "B2": 4.0, "C1": 5.0, "C2": 6.0}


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
    """Its split, if it comes from a release."""

    @property
    def differs(self) -> bool:
        return self.simple is not None and self.simple != self.text

    @property
    def sentences(self) -> list[tuple[str, float | None]]:
        """Each side with its label."""
        sides = [(self.text, self.label), (self.simple, self.simple_label)]
        return [(text, label) for text, label in sides if text is not None]


def differing_pairs(examples: Iterable[Example]) -> list[tuple[str, str]]:
    return [(each.text, each.simple) for each in examples if each.simple and each.differs]


def labelled_sentences(examples: Iterable[Example]) -> dict[str, float]:
    return {text: label for each in examples for text, label in each.sentences if label is not None}


def distinct_sentences(examples: Iterable[Example]) -> list[str]:
    return list(dict.fromkeys(text for each in examples for text, _ in each.sentences))
