"""The immutable records that flow through the pipeline."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from corpus_builder.errors import UserError
from corpus_builder.operations import Link, Operation, derive_operations

MAX_ARTICLE_CHARACTERS = 100_000
MAX_SENTENCES = 1_000
LIMITS = f"{MAX_ARTICLE_CHARACTERS:,} characters or {MAX_SENTENCES:,} sentences"
"""Sizes past which an article is refused. Each is far above anything a newspaper prints."""

BestMatch = tuple[int, float]
"""The number of the most similar sentence on the other side (0 if it is empty), and the cosine."""


@dataclass(frozen=True, slots=True)
class Article:
    id: str
    date: datetime.date | None
    title: str
    text: str
    """Paragraphs, separated by newlines."""
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Other columns of the input, such as `url`, which pass through to the corpus."""


@dataclass(frozen=True, slots=True)
class Document:
    """One side of a pair: an article as sentences."""

    sentences: tuple[str, ...]
    id: str | None = None
    date: datetime.date | None = None
    title: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        sentences = self.sentences
        if len(sentences) > MAX_SENTENCES or sum(map(len, sentences)) > MAX_ARTICLE_CHARACTERS:
            name = f"article {self.id}" if self.id else "an article"
            raise UserError(f"{name} has more than {LIMITS}", remedy="Divide it into sections.")


@dataclass(frozen=True, slots=True)
class Alignment:
    """A set of links, sorted. A target that is neither linked nor inserted is unaligned."""

    links: tuple[Link, ...] = ()
    inserted: tuple[int, ...] = ()
    probabilities: tuple[float, ...] | None = None
    """One per link, from the refined method."""
    confidence: float | None = None
    """How sure the refined method is of its least certain decision to link or not."""
    unmarked: bool = field(default=False, compare=False)
    """Read from a record with no "checked", which is how annotations are written by hand."""
    prefilled_by: str | None = field(default=None, compare=False)
    """The method whose labels these are, for links that came back from a sheet untouched."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A source article that was considered for a target."""

    id: str
    similarity: float
    probability: float | None = None


Verdict = Literal["accept", "reject", "withdraw"]
Decider = Literal["person", "model"]


@dataclass(frozen=True, slots=True)
class Decision:
    """What someone said about two articles, with the sentences that they saw."""

    id: str
    verdict: Verdict
    by: Decider
    source: Document
    target: Document
    alignment: Alignment | None = None
    """The links of an acceptance."""
    annotator: str | None = None
    at: str | None = None
    """When, in ISO 8601."""
    started_from: str = "unknown"
    """The method whose labels were pre-filled in the first round, `nothing` or `unknown`."""
    replaces: tuple[str, ...] = ()
    """The ids of all earlier decisions that this one was made on top of."""


@dataclass(frozen=True, slots=True)
class Pair:
    """A hard article and its simple version. Each stage fills in more fields."""

    id: str
    source: Document
    target: Document
    similarity: float | None = None
    probability: float | None = None
    runners_up: tuple[Candidate, ...] = ()
    forward: tuple[BestMatch, ...] | None = None
    backward: tuple[BestMatch, ...] | None = None
    alignment: Alignment | None = None
    borrowed: tuple[tuple[int, str], ...] | None = None
    """Inserted targets that another article explains, each with its id. None if not looked for."""
    checked: bool = False
    """A person has confirmed or corrected this pair."""
    rejected: bool = False
    """An annotation says that the two articles do not belong together."""
    corrected: bool = False
    """The alignment comes from an annotation."""
    automatic: Alignment | None = None
    """The alignment that the annotation replaced, if the method had found these sentences."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Keys of the input record that this package does not know, passed through unchanged."""
    known: bool = False
    """The user gave this article pair. Its links are still automatic."""
    disputed: bool = False
    """Independent decisions on this pair differ."""
    decisions: tuple[Decision, ...] = field(default=(), compare=False)
    """Those that no later one has replaced, withdrawals included."""

    @property
    def links(self) -> tuple[Link, ...]:
        return self.alignment.links if self.alignment else ()

    @property
    def inserted(self) -> tuple[int, ...]:
        return self.alignment.inserted if self.alignment else ()

    @property
    def operations(self) -> list[Operation]:
        return derive_operations(self.links, len(self.source.sentences))

    @property
    def model_labelled(self) -> bool:
        """Its record says that a model, not a person, made the annotation."""
        return self.extra.get("labelled_by") == "model"

    @property
    def complete(self) -> bool:
        """Every sentence on both sides ends in 。．？！, so none is a heading or a list item."""
        sentences = self.source.sentences + self.target.sentences
        return all(sentence.endswith(("。", "．", "？", "！", "?", "!")) for sentence in sentences)


POSITIONAL_ID = re.compile(r"pair-\d+")
"""The id that a pair gets from its position in a file when it has none."""


def pair_id(source_id: str, target_id: str) -> str:
    """The same two articles get the same pair id from every method and in every run."""
    return f"{source_id}-{target_id}"
