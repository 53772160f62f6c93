"""Pairs as the JSON Lines records that users see."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from corpus_builder.errors import UserError
from corpus_builder.files.dates import parse_date
from corpus_builder.files.jsonl import read_jsonl, write_jsonl
from corpus_builder.records import (
    Alignment,
    BestMatch,
    Candidate,
    Decider,
    Decision,
    Document,
    Pair,
    Verdict,
    pair_id,
)
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.text.cleaning import clean_text
from corpus_builder.text.sentences import split_sentences

if TYPE_CHECKING:
    from pandas import DataFrame

DECISION_FORMAT = 1

LABEL_KEYS = {"links", "automatic", "disputed", "decisions"}
DOCUMENT_KEYS = {"id", "date", "title", "sentences"}
PAIR_KEYS = {
    *("id", "similarity", "probability", "complete", "source", "target", "runners_up"),
    *("forward", "backward", "links", "link_probabilities", "confidence", "inserted"),
    *(
        "operations",
        "borrowed",
        "checked",
        "rejected",
        "automatic",
        "known",
        "disputed",
        "decisions",
    ),
}


def read_pairs(path: str | Path, settings: Settings = DEFAULTS, links: bool = True) -> list[Pair]:
    """The pairs of a JSON Lines file. With `links` false, any links in it are ignored."""
    return list(stream_pairs(Path(path), settings, links))


def stream_pairs(path: Path, settings: Settings = DEFAULTS, links: bool = True) -> Iterator[Pair]:
    for ordinal, (line, record) in enumerate(read_jsonl(path, settings.encoding), 1):
        if not links:
            record = {key: record[key] for key in record if key not in LABEL_KEYS}
        try:
            yield pair_from_record(record, f"pair-{ordinal}", settings)
        except UserError as error:
            raise error.at(f"{path}:{line}") from None


def write_pairs(path: str | Path, pairs: Iterable[Pair]) -> None:
    write_jsonl(Path(path), map(pair_to_record, pairs))


def to_dataframe(pairs: Iterable[Pair]) -> "DataFrame":
    """One row per pair, with columns such as `source.id` and `operations`. Ids stay strings."""
    import pandas

    return pandas.json_normalize(list(map(pair_to_record, pairs)), max_level=1)


def pair_to_record(pair: Pair) -> dict[str, Any]:
    record: dict[str, Any] = {
        "id": pair.id,
        "similarity": pair.similarity,
        "probability": pair.probability,
        "known": pair.known or None,
        "complete": pair.complete,
        "source": _document_to_record(pair.source),
        "target": _document_to_record(pair.target),
        "runners_up": [_candidate_to_record(candidate) for candidate in pair.runners_up] or None,
        "forward": pair.forward,
        "backward": pair.backward,
    }
    if pair.alignment:
        record |= _alignment_to_record(pair.alignment) | {"operations": pair.operations}
    record["borrowed"] = pair.borrowed
    if pair.alignment or pair.checked:
        record["checked"] = pair.checked
    record = _present(
        record | {"rejected": pair.rejected or None, "disputed": pair.disputed or None}
    )
    if pair.decisions:
        record["decisions"] = [decision_to_record(decision, pair) for decision in pair.decisions]
    if pair.corrected:
        record["automatic"] = pair.automatic and _present(_alignment_to_record(pair.automatic))
    return {**record, **pair.extra}


def decision_to_record(decision: Decision, pair: Pair) -> dict[str, Any]:
    """The articles and links are left out where they are those of `pair`."""
    record: dict[str, Any] = {
        "format": DECISION_FORMAT,
        "id": decision.id,
        "verdict": decision.verdict,
        "by": decision.by,
        "annotator": decision.annotator,
        "at": decision.at,
        "started_from": decision.started_from,
        "replaces": decision.replaces,
    }
    if decision.source != pair.source:
        record["source"] = _document_to_record(decision.source)
    if decision.target != pair.target:
        record["target"] = _document_to_record(decision.target)
    if decision.alignment and (decision.alignment != pair.alignment or pair.disputed):
        record |= _present(_alignment_to_record(decision.alignment))
    return record


def _alignment_to_record(alignment: Alignment) -> dict[str, Any]:
    return {
        "links": alignment.links,
        "link_probabilities": alignment.probabilities,
        "confidence": alignment.confidence,
        "inserted": alignment.inserted,
    }


def _document_to_record(document: Document) -> dict[str, Any]:
    date = document.date and document.date.isoformat()
    known = {"id": document.id, "date": date, "title": document.title}
    return {**_present(known), "sentences": document.sentences, **document.extra}


def _candidate_to_record(candidate: Candidate) -> dict[str, Any]:
    scores = {"similarity": candidate.similarity, "probability": candidate.probability}
    return {"id": candidate.id, **_present(scores)}


def _present(record: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in record.items() if value is not None}


def pair_from_record(
    record: Mapping[str, Any], default_id: str = "pair-1", settings: Settings = DEFAULTS
) -> Pair:
    """Check a record and build its pair. Only `sentences` or `text` on each side is required."""
    source, target = (_document(record, side, settings) for side in ("source", "target"))
    if source.id and target.id:
        default_id = pair_id(source.id, target.id)
    sources, targets = len(source.sentences), len(target.sentences)
    alignment = _alignment(record, sources, targets)
    pair = Pair(
        id=_text(record, "id") or default_id,
        source=source,
        target=target,
        similarity=_number(record, "similarity"),
        probability=_number(record, "probability"),
        runners_up=tuple(map(_candidate, _list(record, "runners_up"))),
        forward=_best_matches(record, "forward", sources, targets),
        backward=_best_matches(record, "backward", targets, sources),
        alignment=alignment,
        borrowed=_borrowed(record, targets, alignment),
        checked=_flag(record, "checked"),
        rejected=_flag(record, "rejected"),
        corrected="automatic" in record,
        automatic=_alignment(record.get("automatic"), sources, targets),
        extra={key: value for key, value in record.items() if key not in PAIR_KEYS},
        known=_flag(record, "known"),
        disputed=_flag(record, "disputed"),
    )
    decisions = tuple(_decision(entry, pair, settings) for entry in _list(record, "decisions"))
    return replace(pair, decisions=decisions) if decisions else pair


def _decision(record: Any, pair: Pair, settings: Settings) -> Decision:
    if not isinstance(record, dict) or not record.get("id"):
        raise _invalid("decisions", record, 'objects with "id", "verdict" and "by"')
    if record.get("format", DECISION_FORMAT) != DECISION_FORMAT:
        raise UserError("a decision is from a newer release", remedy="Upgrade corpus-builder.")
    for key, choices in ("verdict", get_args(Verdict)), ("by", get_args(Decider)):
        if record.get(key) not in choices:
            raise _invalid(key, record.get(key), " or ".join(choices))
    source, target = (
        _document(record, side, settings) if side in record else getattr(pair, side)
        for side in ("source", "target")
    )
    alignment = None
    if record["verdict"] == "accept":
        given = record if "links" in record else {"links": pair.links, "inserted": pair.inserted}
        alignment = _alignment(given, len(source.sentences), len(target.sentences))
        if not alignment or not ("links" in record or pair.alignment):
            raise UserError('no "links"', remedy='An accepted pair has "links".')
    return Decision(
        str(record["id"]),
        record["verdict"],
        record["by"],
        source,
        target,
        alignment,
        annotator=_text(record, "annotator") or None,
        at=_text(record, "at"),
        started_from=_text(record, "started_from") or "unknown",
        replaces=tuple(map(str, _list(record, "replaces"))),
    )


def _document(pair: Mapping[str, Any], side: str, settings: Settings) -> Document:
    record = pair.get(side)
    if isinstance(record, dict) and record.get("sentences") is not None:
        sentences, known = _list(record, "sentences"), DOCUMENT_KEYS
        if not set(map(type, sentences)) <= {str}:
            raise _invalid("sentences", sentences, "a list of strings")
    elif isinstance(record, dict) and isinstance(record.get("text"), str):
        sentences = split_sentences(clean_text(record["text"], settings.brackets))
        known = DOCUMENT_KEYS | {"text"}
    else:
        raise UserError(
            f'no "{side}" with "sentences" or "text"',
            remedy='A pair looks like {"source": {"text": "…"}, "target": {"sentences": ["…"]}}.',
        )
    return Document(
        tuple(sentences),
        id=_text(record, "id"),
        date=parse_date(record.get("date")),
        title=_text(record, "title"),
        extra={key: value for key, value in record.items() if key not in known},
    )


def _alignment(record: object, sources: int, targets: int) -> Alignment | None:
    if not isinstance(record, Mapping) or record.get("links") is None:
        return None
    links = []
    for link in _list(record, "links"):
        if not (_is_couple(link) and _within(link[0], sources) and _within(link[1], targets)):
            raise _invalid("links", link, f"[source 1 to {sources}, target 1 to {targets}]")
        links.append((link[0], link[1]))
    inserted = _list(record, "inserted")
    linked = {target for _, target in links}
    for target in inserted:
        if not _within(target, targets) or target in linked:
            raise _invalid("inserted", target, f"the number, 1 to {targets}, of an unlinked target")
    # Probabilities that no longer line up, because someone edited the links, are dropped.
    given = _list(record, "link_probabilities")
    scored = record.get("link_probabilities") is not None and len(given) == len(links)
    if not all(map(_is_number, given)):
        raise _invalid("link_probabilities", given, "a list of numbers")
    probability = dict(zip(links, given, strict=False))
    links = sorted(set(links))
    return Alignment(
        tuple(links),
        tuple(sorted(set(inserted))),
        tuple(probability[link] for link in links) if scored else None,
        _number(record, "confidence"),
    )


def _borrowed(
    record: Mapping[str, Any], targets: int, alignment: Alignment | None
) -> tuple[tuple[int, str], ...] | None:
    if record.get("borrowed") is None:
        return None
    borrowed = _list(record, "borrowed")
    for entry in borrowed:
        if not (_is_couple(entry) and _within(entry[0], targets) and isinstance(entry[1], str)):
            raise _invalid("borrowed", entry, f'[target 1 to {targets}, "article id"]')
    # A target that someone has since linked is no longer borrowed.
    return tuple(
        (target, article)
        for target, article in borrowed
        if not alignment or target in alignment.inserted
    )


def _best_matches(
    record: Mapping[str, Any], key: str, count: int, other_count: int
) -> tuple[BestMatch, ...] | None:
    if record.get(key) is None:
        return None
    matches = _list(record, key)
    if len(matches) != count or not all(
        _is_couple(match)
        and (_within(match[0], other_count) or match[0] == other_count == 0)
        and _is_number(match[1])
        for match in matches
    ):
        raise UserError(f'"{key}" does not fit the sentences', remedy="Align the sentences again.")
    return tuple((best, cosine) for best, cosine in matches)


def _candidate(record: Any) -> Candidate:
    if not isinstance(record, dict) or not _is_number(record.get("similarity")):
        raise _invalid("runners_up", record, "objects with an id and a similarity")
    return Candidate(
        _text(record, "id") or "", record["similarity"], _number(record, "probability")
    )


def _text(record: Mapping[str, Any], key: str) -> str | None:
    value = record.get(key)
    if isinstance(value, list | dict):
        raise _invalid(key, value, "a string")
    return None if value is None else str(value)


def _number(record: Mapping[str, Any], key: str) -> float | None:
    value: float | None = record.get(key)
    if value is not None and not _is_number(value):
        raise _invalid(key, value, "a number")
    return value


def _flag(record: Mapping[str, Any], key: str) -> bool:
    if (value := record.get(key)) not in (None, True, False):
        raise _invalid(key, value, "true or false")
    return bool(value)


def _list(record: Mapping[str, Any], key: str) -> list[Any]:
    value = record.get(key)
    if value is not None and not isinstance(value, list | tuple):
        raise _invalid(key, value, "a list")
    return list(value or ())


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _is_couple(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2


def _within(number: object, count: int) -> bool:
    return type(number) is int and 1 <= number <= count


def _invalid(key: str, value: object, expected: str) -> UserError:
    return UserError(f'"{key}" holds {str(value)[:60]}', remedy=f"Give {expected}.")
