"""The immutable records that flow through the pipeline, and the rule that resolves decisions."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from corpus_builder.errors import UserError, each_of
from corpus_builder.operations import Link, Operation, derive_operations

MAX_ARTICLE_CHARACTERS = 100_000
MAX_SENTENCES = 1_000
LIMITS = f"{MAX_ARTICLE_CHARACTERS:,} characters or {MAX_SENTENCES:,} sentences"
"""The sizes past which an article is refused. Each is far above anything a newspaper prints."""

POSITIONAL_ID = re.compile(r"pair-\d+")
"""The id that a pair gets from its position in a file when it has none."""

Side = Literal["source", "target"]
SIDES: tuple[Side, Side] = ("source", "target")

BestMatch = tuple[int, float]
"""The number of the most similar sentence on the other side (0 if it is empty), and the cosine."""

Verdict = Literal["accept", "reject", "withdraw"]
Decider = Literal["person", "model"]


def _check_types(record: object, *names: str) -> None:
    """Refuse a record in which any of the named fields is not of its annotated type."""
    for name in names:
        value, kind = getattr(record, name), type(record).__annotations__[name]
        if not isinstance(value, kind) or value != value:  # pandas's NaT passes for a date.
            problem = f"{type(record).__name__}'s {name} is a {type(value).__name__}"
            raise UserError(problem, remedy=f"Give {getattr(kind, '__name__', kind)}.")


@dataclass(frozen=True, slots=True)
class Article:
    """An article as running text, before it is paired."""

    id: str
    date: datetime.date | None
    title: str
    text: str
    """Paragraphs, separated by newlines."""
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Other columns of the input, such as `url`, which pass through to the corpus."""
    cleaned_with: str | None = field(default=None, compare=False, repr=False)
    """The `brackets` setting that it was cleaned with. Without one it is raw, and will be cleaned.

    Cleaning twice would take a page's `&lt;p&gt;` for markup, and join a disc's paragraphs.
    """

    def __post_init__(self) -> None:
        _check_types(self, "id", "date", "title", "text")


@dataclass(frozen=True, slots=True)
class Document:
    """One side of a pair: an article divided into sentences."""

    sentences: tuple[str, ...]
    id: str | None = None
    date: datetime.date | None = None
    title: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _check_types(self, "date")
        sentences = tuple(each_of(self.sentences, str, "sentences"))
        object.__setattr__(self, "sentences", sentences)
        if len(sentences) > MAX_SENTENCES or sum(map(len, sentences)) > MAX_ARTICLE_CHARACTERS:
            name = f"article {self.id}" if self.id else "an article"
            raise UserError(f"{name} has more than {LIMITS}", remedy="Divide it into sections.")


@dataclass(frozen=True, slots=True)
class Alignment:
    """A sorted set of links. A target that is neither linked nor inserted is unaligned."""

    links: tuple[Link, ...] = ()
    inserted: tuple[int, ...] = ()
    probabilities: tuple[float, ...] | None = None
    """One per link, from the refined method."""
    confidence: float | None = None
    """How sure the refined method is of its least certain choice to link or not."""
    doubt: tuple[float, ...] | None = None
    """For each target sentence, the chance that its set of sources is wrong."""
    alternatives: tuple[tuple[int, ...], ...] | None = None
    """For each target sentence, the likeliest other set of sources. An empty set means inserted."""
    method: str | None = field(default="unknown", compare=False)
    """The method that made the links, if their file names it. None if their record has no
    "checked" key, which is how people write annotations."""


NO_LINKS = Alignment(method="nothing")
"""Stands for the automatic links of a pair that the method did not find, or divided otherwise."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """A source article that was considered for a target."""

    id: str
    similarity: float
    probability: float | None = None


@dataclass(frozen=True, slots=True)
class Decision:
    """An annotator's verdict on two articles, with the links and sentence boundaries."""

    id: str
    verdict: Verdict | Literal["dispute"]
    """`dispute` stands in for differing decisions that a file, such as a release, does not list."""
    by: Decider
    source: Document
    target: Document
    alignment: Alignment | None = None
    """The links, if the verdict is to accept."""
    annotator: str | None = None
    at: str | None = None
    """When it was made, in ISO 8601. For a sheet, the day on which the sheet was written."""
    started_from: str = "unknown"
    """The method whose labels were pre-filled in the first round, `nothing` or `unknown`."""
    replaces: tuple[str, ...] = ()
    """The ids of all earlier decisions that this one was made on top of."""
    implied: bool = field(default=False, compare=False)
    """Its record gave only a flag such as "checked", and is written back in the same way."""
    revision: int | None = field(default=None, compare=False)
    """If it was typed into a sheet, that file's rank among those read: higher was saved later."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What the decisions on a target amount to."""

    status: Literal["undecided", "accepted", "rejected", "disputed"] = "undecided"
    by: Decider | None = None
    """Who accepted or rejected it."""
    decisions: tuple[Decision, ...] = field(default=(), compare=False)
    """The decisions that give it this status. They agree, unless it is disputed."""


_UNDECIDED = Outcome()


def resolve(decisions: Sequence[Decision]) -> Outcome:
    """Return the outcome of any decisions on one target, whatever their order.

    Replaced and withdrawn decisions do not count, and a person outranks a model. Rejecting a source
    that nobody accepts conflicts with nothing. The other decisions must agree on the verdict, the
    source, the sentence boundaries and the links, or the target is disputed. The review page has
    the same rule in JavaScript, and both pass tests/annotations/resolution_cases.json.
    """
    replaced = replaced_ids(decisions)
    by_source = defaultdict[str, list[Decision]](list)
    for decision in decisions:
        if decision.id not in replaced:
            source = decision.source
            by_source[source.id or "".join("".join(source.sentences).split())].append(decision)

    contested, rejections = list[Decision](), list[Decision]()
    for on_source in map(opinions, by_source.values()):
        all_reject = all(decision.verdict == "reject" for decision in on_source)
        (rejections if all_reject else contested).extend(on_source)

    if counted := tuple(opinions(contested)):
        views = {
            (d.source.id, d.source.sentences, d.target.sentences, d.alignment) for d in counted
        }
        if len(views) > 1 or any(decision.verdict == "dispute" for decision in counted):
            return Outcome("disputed", None, counted)
        return Outcome("accepted", counted[0].by, counted)
    if counted := tuple(opinions(rejections)):
        return Outcome("rejected", counted[0].by, counted)
    return _UNDECIDED


def replaced_ids(decisions: Iterable[Decision]) -> set[str]:
    """Return the ids of the decisions that any of these replaces."""
    return {earlier for later in decisions for earlier in later.replaces if earlier != later.id}


def opinions(decisions: Iterable[Decision]) -> list[Decision]:
    """Leave out withdrawals and, if a person has decided, every model's decision."""
    given = [decision for decision in decisions if decision.verdict != "withdraw"]
    return [decision for decision in given if decision.by == "person"] or given


@dataclass(frozen=True, slots=True)
class Pair:
    """A hard article and its simple version. Each stage fills in more fields.

    Whether it is checked, rejected or disputed follows from `decisions` alone.
    """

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
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Keys of the input record that this package does not know, passed through unchanged."""
    known: bool = False
    """The user gave this article pair. Its links are still automatic."""
    decisions: tuple[Decision, ...] = field(default=(), compare=False)
    """The decisions on it that no later one has replaced, withdrawals included."""
    overridden: Alignment | None = None
    """In a corrected corpus, the method's links that a decision overrode, or `NO_LINKS`."""
    outcome: Outcome = field(init=False, repr=False)

    def __post_init__(self) -> None:
        _check_types(self, "source", "target")
        outcome = resolve(self.decisions) if self.decisions else _UNDECIDED
        object.__setattr__(self, "outcome", outcome)

    @property
    def links(self) -> tuple[Link, ...]:
        return self.alignment.links if self.alignment else ()

    @property
    def inserted(self) -> tuple[int, ...]:
        return self.alignment.inserted if self.alignment else ()

    @property
    def operations(self) -> list[Operation]:
        """The operation of each source sentence."""
        return derive_operations(self.links, len(self.source.sentences))

    @property
    def complete(self) -> bool:
        """Every sentence on both sides ends in 。．？！, so none is a heading or a list item."""
        sentences = self.source.sentences + self.target.sentences
        return all(sentence.endswith(("。", "．", "？", "！", "?", "!")) for sentence in sentences)

    @property
    def checked(self) -> bool:
        """A person decided on the pair, undisputed, and its links are those that they gave."""
        if self.outcome.by != "person":
            return False
        decided = self.outcome.decisions[0].alignment
        if decided and self.alignment:
            return (decided.links, decided.inserted) == (self.links, self.inserted)
        return decided is self.alignment

    @property
    def model_labelled(self) -> bool:
        """A model decided on the pair, and no person has."""
        return self.outcome.by == "model"

    @property
    def rejected(self) -> bool:
        """An annotator says that the two articles do not belong together."""
        return self.outcome.status == "rejected"

    @property
    def disputed(self) -> bool:
        """Independent decisions on the pair differ."""
        return self.outcome.status == "disputed"

    @property
    def corrected(self) -> bool:
        """The pair is in a corpus, and has an annotator's links in place of the method's."""
        return self.overridden is not None and self.outcome.status == "accepted"

    @property
    def automatic(self) -> Alignment | None:
        """The method's links that a decision overrode, if the method had these sentences."""
        return self.overridden if self.overridden and self.overridden.method != "nothing" else None

    def undecided(self) -> "Pair":
        """Return the pair without its decisions, and with the links that they overrode."""
        if not self.decisions:
            return self
        alignment = self.automatic if self.outcome.status == "accepted" else self.alignment
        return replace(self, alignment=alignment, decisions=(), overridden=None)

    def _repr_html_(self) -> str:
        """Return the table that a notebook shows: each source sentence beside its targets."""
        from tabulate import tabulate  # It escapes the text.

        targets = [f"[{number}] {text}" for number, text in enumerate(self.target.sentences, 1)]
        rows = [["headlines", self.source.title, self.target.title]]
        for number, operation in enumerate(self.operations, 1):
            linked = " ".join(targets[to - 1] for source, to in self.links if source == number)
            source = f"[{number}] {self.source.sentences[number - 1]}"
            rows.append([operation if self.alignment else "unaligned", source, linked])
        for number in sorted(set(range(1, len(targets) + 1)) - {to for _, to in self.links}):
            label = "insert" if number in self.inserted else "unaligned"
            rows.append([label, "", targets[number - 1]])
        return str(tabulate(rows, [self.id, "source", "target"], "html", disable_numparse=True))


def pair_id(source_id: str, target_id: str) -> str:
    """Return the id of two articles as a pair, which is the same for every method and run."""
    return f"{source_id}-{target_id}"
