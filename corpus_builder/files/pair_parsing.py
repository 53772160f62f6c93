"""A record that a user may have written, checked and built into a pair."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, get_args

from corpus_builder.errors import UserError
from corpus_builder.files.dates import parse_date
from corpus_builder.files.fields import (
    flag_field,
    invalid,
    is_couple,
    is_number,
    list_field,
    number_field,
    text_field,
    within,
)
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


def pair_from_record(
    record: Mapping[str, Any], default_id: str = "pair-1", settings: Settings = DEFAULTS
) -> Pair:
    """Check a record and build its pair. Only `sentences` or `text` on each side is required."""
    source, target = (_document(record, side, settings) for side in ("source", "target"))
    if source.id and target.id:
        default_id = pair_id(source.id, target.id)
    sources, targets = len(source.sentences), len(target.sentences)
    alignment = _alignment(record, sources, targets)
    if alignment and record.get("checked") is None:
        alignment = replace(alignment, unmarked=True)
    pair = Pair(
        id=text_field(record, "id") or default_id,
        source=source,
        target=target,
        similarity=number_field(record, "similarity"),
        probability=number_field(record, "probability"),
        runners_up=tuple(map(_candidate, list_field(record, "runners_up"))),
        forward=_best_matches(record, "forward", sources, targets),
        backward=_best_matches(record, "backward", targets, sources),
        alignment=alignment,
        borrowed=_borrowed(record, targets, alignment),
        checked=flag_field(record, "checked"),
        rejected=flag_field(record, "rejected"),
        corrected="automatic" in record,
        automatic=_alignment(record.get("automatic"), sources, targets),
        extra={key: value for key, value in record.items() if key not in PAIR_KEYS},
        known=flag_field(record, "known"),
        disputed=flag_field(record, "disputed"),
    )
    decisions = tuple(_decision(entry, pair, settings) for entry in list_field(record, "decisions"))
    return replace(pair, decisions=decisions) if decisions else pair


def _decision(record: Any, pair: Pair, settings: Settings) -> Decision:
    if not isinstance(record, dict) or not record.get("id"):
        raise invalid("decisions", record, 'objects with "id", "verdict" and "by"')
    if record.get("format", DECISION_FORMAT) != DECISION_FORMAT:
        raise UserError("a decision is from a newer release", remedy="Upgrade corpus-builder.")
    for key, choices in ("verdict", get_args(Verdict)), ("by", get_args(Decider)):
        if record.get(key) not in choices:
            raise invalid(key, record.get(key), " or ".join(choices))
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
        annotator=text_field(record, "annotator") or None,
        at=text_field(record, "at"),
        started_from=text_field(record, "started_from") or "unknown",
        replaces=tuple(map(str, list_field(record, "replaces"))),
    )


def _document(pair: Mapping[str, Any], side: str, settings: Settings) -> Document:
    record = pair.get(side)
    if isinstance(record, dict) and record.get("sentences") is not None:
        sentences, known = list_field(record, "sentences"), DOCUMENT_KEYS
        if not set(map(type, sentences)) <= {str}:
            raise invalid("sentences", sentences, "a list of strings")
    elif isinstance(record, dict) and isinstance(record.get("text"), str):
        sentences = split_sentences(clean_text(record["text"], settings.brackets))
        known = DOCUMENT_KEYS | {"text"}
    elif isinstance(record, dict) and "checksums" in record:
        remedy = "`corpus-builder restore` rebuilds it from the articles."
        raise UserError("this release has no text", remedy=remedy)
    else:
        raise UserError(
            f'no "{side}" with "sentences" or "text"',
            remedy='A pair looks like {"source": {"text": "…"}, "target": {"sentences": ["…"]}}.',
        )
    return Document(
        tuple(sentences),
        id=text_field(record, "id"),
        date=parse_date(record.get("date")),
        title=text_field(record, "title"),
        extra={key: value for key, value in record.items() if key not in known},
    )


def _alignment(record: object, sources: int, targets: int) -> Alignment | None:
    if not isinstance(record, Mapping) or record.get("links") is None:
        return None
    links = []
    for link in list_field(record, "links"):
        if not (is_couple(link) and within(link[0], sources) and within(link[1], targets)):
            raise invalid("links", link, f"[source 1 to {sources}, target 1 to {targets}]")
        links.append((link[0], link[1]))
    inserted = list_field(record, "inserted")
    linked = {target for _, target in links}
    for target in inserted:
        if not within(target, targets) or target in linked:
            raise invalid("inserted", target, f"the number, 1 to {targets}, of an unlinked target")
    # Probabilities that no longer line up, because someone edited the links, are dropped.
    given = list_field(record, "link_probabilities")
    scored = record.get("link_probabilities") is not None and len(given) == len(links)
    if not all(map(is_number, given)):
        raise invalid("link_probabilities", given, "a list of numbers")
    probability = dict(zip(links, given, strict=False))
    links = sorted(set(links))
    return Alignment(
        tuple(links),
        tuple(sorted(set(inserted))),
        tuple(probability[link] for link in links) if scored else None,
        number_field(record, "confidence"),
    )


def _borrowed(
    record: Mapping[str, Any], targets: int, alignment: Alignment | None
) -> tuple[tuple[int, str], ...] | None:
    if record.get("borrowed") is None:
        return None
    borrowed = list_field(record, "borrowed")
    for entry in borrowed:
        if not (is_couple(entry) and within(entry[0], targets) and isinstance(entry[1], str)):
            raise invalid("borrowed", entry, f'[target 1 to {targets}, "article id"]')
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
    matches = list_field(record, key)
    if len(matches) != count or not all(
        is_couple(match)
        and (within(match[0], other_count) or match[0] == other_count == 0)
        and is_number(match[1])
        for match in matches
    ):
        raise UserError(f'"{key}" does not fit the sentences', remedy="Align the sentences again.")
    return tuple((best, cosine) for best, cosine in matches)


def _candidate(record: Any) -> Candidate:
    if not isinstance(record, dict) or not is_number(record.get("similarity")):
        raise invalid("runners_up", record, "objects with an id and a similarity")
    return Candidate(
        text_field(record, "id") or "", record["similarity"], number_field(record, "probability")
    )
