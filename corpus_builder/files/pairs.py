"""Pairs to and from the JSON Lines records that users see.

A record states who decided on its pair twice: as `decisions`, and as flags such as "checked".
Only this module treats the flags as data. A record that has flags alone implies a decision.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta, Struct, field, structs, to_builtins

from corpus_builder import records
from corpus_builder.digests import decision_id
from corpus_builder.errors import UserError, each_of, placed_at
from corpus_builder.files.corpus import Corpus
from corpus_builder.files.dates import parse_date
from corpus_builder.files.jsonl import parse_record, read_jsonl, write_jsonl
from corpus_builder.operations import Link
from corpus_builder.records import SIDES, Alignment, BestMatch, Decider, Decision, Document, Pair
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.text.identity import same_division
from corpus_builder.text.sentences import split_sentences

if TYPE_CHECKING:
    from pandas import DataFrame

DECISION_FORMAT = 1
_DECISION_FIELDS = ("id", "verdict", "by", "annotator", "at", "started_from", "replaces")

# A table that went through pandas may have numbers for ids, and 1.0 for true.
_Text = str | int | float | None
_Flag = bool | Annotated[float, Meta(ge=0, le=1)] | None


class _DocumentRecord(Struct):
    id: _Text = None
    date: Any = None
    title: _Text = None
    sentences: tuple[str, ...] | None = None


class _LinksRecord(Struct, kw_only=True):
    """The fields of an `Alignment`, in the order in which they are stored."""

    links: list[Link] | None = None
    probabilities: list[float] | None = field(default=None, name="link_probabilities")
    confidence: float | None = None
    doubt: tuple[Annotated[float, Meta(ge=0, le=1)], ...] | None = None
    alternatives: tuple[tuple[int, ...], ...] | None = None
    inserted: list[int] | None = None


class _DecisionRecord(_LinksRecord):
    id: Annotated[str, Meta(min_length=1)] | int
    verdict: records.Verdict
    by: Decider
    format: int = DECISION_FORMAT
    annotator: _Text = None
    at: _Text = None
    started_from: str | None = None
    replaces: list[str | int] | None = None
    source: Any = None
    target: Any = None


class _PairRecord(_LinksRecord):
    id: _Text = None
    source: Any = None
    target: Any = None
    similarity: float | None = None
    probability: float | None = None
    known: _Flag = None
    runners_up: tuple[records.Candidate, ...] | None = None
    forward: tuple[BestMatch, ...] | None = None
    backward: tuple[BestMatch, ...] | None = None
    borrowed: tuple[tuple[int, str], ...] | None = None
    checked: _Flag = None
    rejected: _Flag = None
    disputed: _Flag = None
    decisions: list[_DecisionRecord] | None = None
    automatic: _LinksRecord | None = None


_ALIGNMENT_KEYS = structs.fields(_LinksRecord)
PAIR_KEYS = {*_PairRecord.__struct_encode_fields__, "complete", "operations"}
"""The keys that this package gives a meaning. Any other key passes through in `Pair.extra`."""
LABEL_KEYS = {"links", "automatic", "disputed", "decisions"}
"""The keys to leave out in order to read a record as a pair that has no links yet."""


def read_pairs(
    path: str | Path, settings: Settings = DEFAULTS, links: bool = True, method: str | None = None
) -> list[Pair]:
    """Return the pairs of a JSON Lines file, of a run's folder, or of all splits of a release.

    A run's folder gives the corpus of `method`, by default that of "refined" if it ran. With
    `links` false, any links are ignored.
    """
    return list(stream_pairs(Corpus.open(path, method).path, settings, links))


def stream_splits(path: Path, settings: Settings = DEFAULTS) -> dict[str, Iterator[Pair]]:
    """Return the pairs of each split of a release. Any other corpus is one split, named "all"."""
    corpus = Corpus.open(path)
    files = corpus.splits or {"all": corpus.path}
    return {split: stream_pairs(file, settings) for split, file in files.items()}


def stream_pairs(path: Path, settings: Settings = DEFAULTS, links: bool = True) -> Iterator[Pair]:
    """Yield the pairs that `read_pairs` returns, without holding them all in memory."""
    corpus = Corpus.open(path) if path.is_dir() else Corpus(path)
    for file in corpus.splits.values() or [corpus.path]:
        yield from (pair for _, pair in placed_pairs(file, settings, links))


def placed_pairs(path: Path, settings: Settings, links: bool = True) -> Iterator[tuple[str, Pair]]:
    """Yield each pair of a file after its place, as an error message would give it."""
    for ordinal, (line, record) in enumerate(read_jsonl(path, settings.encoding), 1):
        if not links:
            record = {key: record[key] for key in record if key not in LABEL_KEYS}
        with placed_at(f"{path}:{line}"):
            pair = pair_from_record(record, f"pair-{ordinal}", settings)
        yield f"{path}:{line}", pair


def write_pairs(path: str | Path, pairs: Iterable[Pair]) -> None:
    """Write pairs as JSON Lines."""
    write_jsonl(Path(path), map(pair_to_record, each_of(pairs, Pair, "pairs")))


def to_dataframe(pairs: Iterable[Pair]) -> "DataFrame":
    """Return a row for each pair, with columns such as `source.id`. Ids stay strings."""
    import pandas

    rows = [pair_to_record(pair) for pair in each_of(pairs, Pair, "pairs")]
    return pandas.json_normalize(rows, max_level=1)


def pair_from_record(
    record: Mapping[str, Any], default_id: str = "pair-1", settings: Settings = DEFAULTS
) -> Pair:
    """Check a record and return its pair. It needs only `sentences` or `text` on each side."""
    given = parse_record(record, _PairRecord, remedy="Correct the record, or remove that key.")
    source, target = (_read_document(record.get(side), side, settings) for side in SIDES)
    if source.id and target.id:
        default_id = records.pair_id(source.id, target.id)
    alignment = _read_alignment(given, source, target)
    if alignment and given.checked is None:
        alignment = replace(alignment, method=None)
    overridden = given.automatic and _read_alignment(given.automatic, source, target)
    _check_best_matches("forward", given.forward, source, target)
    _check_best_matches("backward", given.backward, target, source)
    _check_numbers("borrowed", [number for number, _ in given.borrowed or ()], target)
    borrowed = given.borrowed
    if borrowed and alignment:  # A sentence that someone has since linked is no longer borrowed.
        borrowed = tuple(entry for entry in borrowed if entry[0] in alignment.inserted)
    pair = Pair(
        id=_as_text(given.id) or default_id,
        source=source,
        target=target,
        similarity=given.similarity,
        probability=given.probability,
        runners_up=given.runners_up or (),
        forward=given.forward,
        backward=given.backward,
        alignment=alignment,
        borrowed=borrowed,
        extra={key: value for key, value in record.items() if key not in PAIR_KEYS},
        known=bool(given.known),
        overridden=(overridden or records.NO_LINKS) if "automatic" in record else None,
    )
    return _with_stated_decisions(pair, given, settings)


def implied_decision(
    pair: Pair, verdict: records.Verdict | Literal["dispute"] = "accept", by: Decider = "person"
) -> Decision:
    """Return the decision that a record stands for when it has only links or flags."""
    name = pair.extra.get("annotator")
    annotator = name if isinstance(name, str) else None
    links = Alignment(pair.links, pair.inserted) if verdict == "accept" else None
    decision = Decision("", verdict, by, pair.source, pair.target, links, annotator, implied=True)
    return replace(decision, id=decision_id(decision))


def _with_stated_decisions(pair: Pair, given: _PairRecord, settings: Settings) -> Pair:
    """Return the pair with the decisions that its record lists, or that its flags imply.

    Flags outweigh the list, since they are what people edit. So a record that says that it is
    unchecked, or a model's, never passes for a person's acceptance.
    """
    by: Decider = "model" if pair.extra.get("labelled_by") == "model" else "person"
    decisions = [_read_decision(entry, pair, settings) for entry in given.decisions or ()]
    if by == "model" and not given.disputed:
        decisions = [d if d.verdict == "withdraw" else replace(d, by=by) for d in decisions]
    elif given.checked is not None and not (given.checked or given.disputed):
        decisions = [d for d in decisions if (d.by, d.verdict) != ("person", "accept")]
    if decisions:
        pair = replace(pair, decisions=tuple(decisions))

    if given.rejected and not pair.rejected:
        decisions = [implied_decision(pair, "reject", by)]
    elif given.disputed and not (pair.disputed or pair.rejected):
        decisions.append(implied_decision(pair, "dispute"))
    elif pair.alignment and not decisions and (given.checked or by == "model"):
        decisions = [implied_decision(pair, "accept", by)]
    elif not decisions and by == "person":
        return pair
    # Who decided must not pass through to a method's output as another column.
    used = {"annotator": bool(decisions), "labelled_by": by == "model"}
    extra = {key: value for key, value in pair.extra.items() if not used.get(key)}
    return replace(pair, decisions=tuple(decisions), extra=extra)


def _read_decision(given: _DecisionRecord, pair: Pair, settings: Settings) -> Decision:
    """Build a decision. Where its record leaves out articles or links, they are the pair's."""
    if given.format != DECISION_FORMAT:
        raise UserError("a decision is from a newer release", remedy="Upgrade corpus-builder.")

    def document(side: str) -> Document:
        own, record = getattr(pair, side), getattr(given, side)
        seen = own if record is None else _read_document(record, side, settings)
        # Decisions that saw the same sentences, cleaned in different ways, must not conflict.
        return own if seen.id == own.id and same_division(own, seen) else seen

    source, target = map(document, SIDES)
    alignment = None
    if given.verdict == "accept":
        links: _LinksRecord = given
        if given.links is None and pair.alignment:
            links = _LinksRecord(links=list(pair.links), inserted=list(pair.inserted))
        if not (alignment := _read_alignment(links, source, target)):
            raise UserError('no "links"', remedy='An accepted pair has "links".')
    return Decision(
        str(given.id),
        given.verdict,
        given.by,
        source,
        target,
        alignment,
        annotator=_as_text(given.annotator) or None,
        at=_as_text(given.at),
        started_from=given.started_from or "unknown",
        replaces=tuple(map(str, given.replaces or ())),
    )


def _read_document(record: object, side: str, settings: Settings) -> Document:
    """Build one side of a pair. Its `sentences` are kept exactly; `text` is cleaned and split."""
    record = record if isinstance(record, dict) else {}
    given = parse_record(record, _DocumentRecord, remedy=f'Correct the record\'s "{side}".')
    sentences, known_keys = given.sentences, _DocumentRecord.__struct_fields__
    if sentences is None and isinstance(record.get("text"), str):
        from corpus_builder.text.cleaning import clean_text  # It is slow to import.

        sentences = tuple(split_sentences(clean_text(record["text"], settings.brackets)))
        known_keys += ("text",)
    elif sentences is None and "checksums" in record:
        remedy = "`corpus-builder restore` rebuilds it. Its README.md and statistics/ describe it."
        raise UserError("this release has no text", remedy=remedy)
    elif sentences is None:
        remedy = 'A pair looks like {"source": {"text": "…"}, "target": {"sentences": ["…"]}}.'
        raise UserError(f'no "{side}" with "sentences" or "text"', remedy=remedy)
    extra = {key: value for key, value in record.items() if key not in known_keys}
    date = parse_date(given.date)
    return Document(sentences, _as_text(given.id), date, _as_text(given.title), extra)


def _read_alignment(given: _LinksRecord, source: Document, target: Document) -> Alignment | None:
    """Check that the links count existing sentences, and return them sorted."""
    if given.links is None:
        return None
    linked, inserted = {number for _, number in given.links}, set(given.inserted or ())
    _check_numbers("links", [number for number, _ in given.links], source)
    _check_numbers("links", linked, target)
    _check_numbers("inserted", inserted, target)
    if both := linked & inserted:
        raise UserError(f'"inserted" holds {min(both)}', remedy="List only unlinked targets.")

    links, probabilities = tuple(sorted(set(given.links))), None
    # Scores that no longer line up, because someone edited the links or sentences, are dropped.
    if given.probabilities is not None and len(given.probabilities) == len(given.links):
        by_link = dict(zip(given.links, given.probabilities, strict=True))
        probabilities = tuple(by_link[link] for link in links)
    doubt = given.doubt if len(given.doubt or ()) == len(target.sentences) else None
    alternatives = given.alternatives if len(given.alternatives or ()) == len(doubt or ()) else None
    _check_numbers("alternatives", chain(*alternatives or ()), source)
    scores = probabilities, given.confidence, doubt, alternatives
    return Alignment(links, tuple(sorted(inserted)), *scores)


def _check_numbers(key: str, numbers: Iterable[int], document: Document) -> None:
    """Raise an error unless each number is that of one of the document's sentences."""
    for number in numbers:
        if not 1 <= number <= len(document.sentences):
            remedy = f"That side has sentences 1 to {len(document.sentences)}."
            raise UserError(f'"{key}" holds {number}', remedy=remedy)


def _check_best_matches(
    key: str, matches: tuple[BestMatch, ...] | None, side: Document, other_side: Document
) -> None:
    """Raise an error unless each sentence of `side` has one best match on the other side."""
    if matches is not None and len(matches) != len(side.sentences):
        raise UserError(f'"{key}" does not fit the sentences', remedy="Align the sentences again.")
    if matches and other_side.sentences:
        _check_numbers(key, [best for best, _ in matches], other_side)


def _as_text(value: _Text) -> str | None:
    return None if value is None else str(value)


def pair_to_record(pair: Pair) -> dict[str, Any]:
    """Return the record of a pair, with its keys in the order in which they are stored."""
    record: dict[str, Any] = {
        "id": pair.id,
        "similarity": pair.similarity,
        "probability": pair.probability,
        "known": pair.known or None,
        "complete": pair.complete,
        "source": _document_to_record(pair.source),
        "target": _document_to_record(pair.target),
        "runners_up": list(map(_present, to_builtins(pair.runners_up))) or None,
        "forward": pair.forward,
        "backward": pair.backward,
    }
    if pair.alignment:
        record |= _alignment_to_record(pair.alignment) | {"operations": pair.operations}
    record["borrowed"] = pair.borrowed
    if pair.checked or (pair.alignment and pair.alignment.method):
        record["checked"] = pair.checked
    record |= {"rejected": pair.rejected or None, "disputed": pair.disputed or None}
    record = _present(record)

    if listed := [decision for decision in pair.decisions if not decision.implied]:
        record["decisions"] = [decision_to_record(decision, pair) for decision in listed]
    elif pair.decisions and pair.decisions[0].annotator:
        record["annotator"] = pair.decisions[0].annotator
    if pair.corrected:
        record["automatic"] = pair.automatic and _alignment_to_record(pair.automatic)
    record |= pair.extra
    if pair.model_labelled:
        record["labelled_by"] = "model"
    return record


def decision_to_record(decision: Decision, pair: Pair) -> dict[str, Any]:
    """Return the record of a decision, without the articles and links that are those of `pair`."""
    record = {"format": DECISION_FORMAT, **describe_decision(decision)}
    for side in SIDES:
        if getattr(decision, side) != getattr(pair, side):
            record[side] = _document_to_record(getattr(decision, side))
    if decision.alignment and (decision.alignment != pair.alignment or pair.disputed):
        record |= _alignment_to_record(decision.alignment)
    return record


def describe_decision(decision: Decision) -> dict[str, Any]:
    """Return who decided what and when, without the articles or the links."""
    return {name: getattr(decision, name) for name in _DECISION_FIELDS}


def _alignment_to_record(alignment: Alignment) -> dict[str, Any]:
    return _present({key.encode_name: getattr(alignment, key.name) for key in _ALIGNMENT_KEYS})


def _document_to_record(document: Document) -> dict[str, Any]:
    date = document.date and document.date.isoformat()
    about = _present({"id": document.id, "date": date, "title": document.title})
    return {**about, "sentences": document.sentences, **document.extra}


def _present(record: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if value is not None}
