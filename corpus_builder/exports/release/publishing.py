"""A corpus to a release: one folder with the splits, a data card, statistics and checksums."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.exports.omissions import drop_pairs, require_links, without_rejected
from corpus_builder.exports.outlines import public_id
from corpus_builder.exports.release import manifest as files
from corpus_builder.exports.release.card import Changes, write_card
from corpus_builder.exports.release.history import absent_entries, placed_entry, track
from corpus_builder.exports.release.manifest import Manifest, Splitting
from corpus_builder.exports.release.placement import Placement
from corpus_builder.exports.release.records import record_without_text, released_record
from corpus_builder.exports.splits import SPLITS, Shares
from corpus_builder.files.atomic import atomic_folder
from corpus_builder.files.jsonl import write_jsonl
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.records import Pair
from corpus_builder.report.statistics import write_statistics
from corpus_builder.summary import Summary

_FILES = (
    *files.SPLIT_FILES.values(),
    *(files.MANIFEST, files.CHECKSUMS, files.CARD, "parquet/*.parquet", "statistics/*.*"),
)


def write_release(
    pairs: Sequence[Pair],
    folder: str | Path,
    *,
    previous: str | Path | None = None,
    with_text: bool = True,
    shares: Shares | None = None,
    seed: int | None = None,
    by_date: bool = False,
    corpus_path: str | Path | None = None,
    force: bool = False,
) -> Summary:
    """Write the folder whole or not at all.

    With `previous`, every pair keeps its split, and new ones are split as that version's were.
    If `corpus_path` lies in a run's folder, the card tells how that run was made.
    """
    from corpus_builder.exports.parquet import write_parquet  # pyarrow is slow to import.

    before = files.read_manifest(Path(previous)) if previous else None
    splitting = _splitting(before, shares, seed, by_date)
    earlier = before.entries if before else []
    summary = Summary("release", "pairs")
    pairs = _releasable(pairs, summary)
    inputs = [Path(previous)] if previous else []
    with atomic_folder(Path(folder), _FILES, "anything" if force else "nothing", inputs) as scratch:
        tracked = track(pairs, earlier)
        placement = Placement(tracked, earlier, splitting)
        released = [(tracked[index], split) for index, split in sorted(placement.split_of.items())]
        left_out = defaultdict(list)
        for index, reason in sorted(placement.left_out.items()):
            left_out[reason].append(pairs[index].id)
        absent = absent_entries(earlier, (item for item, _ in released))
        entries = [placed_entry(item, split) for item, split in released]
        entries += [replace(entry, removed=True) for entry in absent]
        version = before.version + 1 if before else 1
        manifest = Manifest(version, with_text, placement.splitting, entries)

        splits = {name: [item.pair for item, its in released if its == name] for name in SPLITS}
        to_record = released_record if with_text else record_without_text
        for name, split in splits.items():
            write_jsonl(scratch / files.SPLIT_FILES[name], map(to_record, split))
            write_parquet(scratch / "parquet" / f"{name}.parquet", map(to_record, split), with_text)
        changes = Changes(
            added=[item.entry.id for item, _ in released if item.added],
            changed=[item.entry.id for item, _ in released if item.changed and not item.added],
            removed=[entry.id for entry in absent if not entry.removed],
            left_out={reason: list(map(public_id, ids)) for reason, ids in left_out.items()},
        )
        statistics = write_statistics(splits, scratch / "statistics")
        corpus = Path(corpus_path) if corpus_path else None
        run = RunFolder.of_corpus(corpus) if corpus else None
        method = corpus.resolve().parent.name if corpus and run else None
        write_card(scratch, manifest, splits, changes, statistics.markdown(), run, method)
        files.write_manifest(scratch, manifest)

    summary.kept = len(released)
    for name, split in splits.items():
        summary.notes.append(f"{name}: {len(split):,}, {sum(p.checked for p in split):,} checked")
    summary.notes += [f"since version {version - 1}: {changes}"] if before else []
    drop_pairs(summary, left_out)
    if with_text:
        summary.notes.append(
            "it holds the articles' text; if that is not yours, use --without-text"
        )
    return summary


def _splitting(
    before: Manifest | None, shares: Shares | None, seed: int | None, by_date: bool
) -> Splitting:
    if not before:
        return Splitting(shares, seed or 0, by_date)
    splitting = before.splitting
    if by_date and not splitting.by_date:
        raise UserError("the previous version was not split by date", remedy="Leave out --by-date.")
    if shares and splitting.by_date and shares != splitting.shares:
        raise UserError(
            "the previous version's dates decide the split", remedy="Leave out --split."
        )
    seed = splitting.seed if seed is None else seed
    return replace(splitting, shares=shares or splitting.shares, seed=seed)


def _releasable(pairs: Sequence[Pair], summary: Summary) -> list[Pair]:
    accepted = without_rejected(pairs, summary)
    require_links(accepted)
    if len(accepted) < len(SPLITS):
        problem = f"too few pairs to split: {len(accepted)}"
        raise UserError(problem, remedy="Add pairs, or use `export`, which needs no splits.")
    id_, count = Counter(pair.id for pair in accepted).most_common(1)[0]
    if count > 1:
        raise UserError(f"{count} pairs have the id {id_}", remedy="Give each pair its own id.")
    return accepted
