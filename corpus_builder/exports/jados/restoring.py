"""A file in JADOS's layout and the user's discs to annotated pairs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from corpus_builder.articles.discs import DiscRecord
from corpus_builder.articles.loading import find_disc_records
from corpus_builder.errors import UserError
from corpus_builder.exports.jados.cutting import restore_document
from corpus_builder.exports.jados.entries import Entry, read_entries
from corpus_builder.exports.omissions import drop_pairs, name_pairs
from corpus_builder.files.folders import Paths
from corpus_builder.files.pairs import pair_from_record
from corpus_builder.records import Pair
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.summary import Summary


def import_jados(
    path: str | Path, sources: Paths, targets: Paths, settings: Settings = DEFAULTS
) -> tuple[list[Pair], Summary]:
    """The pairs that the discs can restore. The summary names every other, with the reason."""
    entries = read_entries(path, settings.encoding)
    summary = Summary("import-jados", "pairs")
    pairs, relabelled = [], []
    for entry, pair in zip(
        entries, restore_entries(entries, sources, targets, summary, settings), strict=True
    ):
        if pair:
            pairs.append(pair)
            if [operation[0].upper() for operation in pair.operations] != list(entry.labels[1:]):
                relabelled.append(pair.id)
    summary.kept = len(pairs)
    name_pairs(summary, "kept with a label changed to follow from the links", relabelled)
    if not pairs:
        raise UserError(
            f"no pair could be restored\n{summary}",
            path,
            "Give the Mainichi discs of these years as --source, and the Maishō discs as --target.",
        )
    return pairs, summary


def restore_entries(
    entries: Sequence[Entry],
    sources: Paths,
    targets: Paths,
    summary: Summary,
    settings: Settings = DEFAULTS,
) -> list[Pair | None]:
    """A pair for each entry, or None for one that `summary` then counts and names."""
    records = {
        "source": find_disc_records(sources, {entry.source.id for entry in entries}, settings),
        "target": find_disc_records(targets, {entry.target.id for entry in entries}, settings),
    }
    pairs: list[Pair | None] = []
    failures = defaultdict(list)
    for entry in entries:
        try:
            pairs.append(_restore(entry, records))
        except UserError as error:
            pairs.append(None)
            failures[error.problem].append(entry.id)
    drop_pairs(summary, failures)
    return pairs


def _restore(entry: Entry, records: Mapping[str, Mapping[str, DiscRecord]]) -> Pair:
    documents, problems = {}, []
    for name, side in ("source", entry.source), ("target", entry.target):
        try:
            documents[name] = restore_document(side, records[name].get(side.id))
        except UserError as error:
            problems.append(f"the {name} {error.problem}")
    if problems:
        raise UserError("; ".join(problems))
    inserted, *linked = entry.targets
    links = [[source, target] for source, listed in enumerate(linked, 1) for target in listed]
    sides = {name: {"sentences": document.sentences} for name, document in documents.items()}
    record = {**entry.details, **sides, "links": links, "inserted": inserted}
    pair = pair_from_record(record, entry.id)
    return replace(pair, source=documents["source"], target=documents["target"])
