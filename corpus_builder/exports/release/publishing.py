"""A corpus written as a release, and a release without text restored."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from corpus_builder.errors import UserError, list_of
from corpus_builder.exports import published, restoring
from corpus_builder.exports.omissions import drop_pairs, require_links, without_rejected
from corpus_builder.exports.release import manifest as files
from corpus_builder.exports.release.card import write_card
from corpus_builder.exports.release.history import NextVersion
from corpus_builder.exports.splits import SPLITS, Shares, Splitting
from corpus_builder.files.atomic import atomic_folder
from corpus_builder.files.folders import Paths
from corpus_builder.files.jsonl import read_jsonl, write_jsonl
from corpus_builder.files.pairs import write_pairs
from corpus_builder.records import Pair
from corpus_builder.report.statistics import write_statistics
from corpus_builder.settings import DEFAULTS, Settings
from corpus_builder.summary import Summary


def write_release(
    pairs: Iterable[Pair],
    folder: str | Path,
    *,
    previous: str | Path | None = None,
    with_text: bool | None = None,
    keep_columns: Iterable[str] | None = None,
    shares: Shares | None = None,
    seed: int | None = None,
    by_date: bool = False,
    corpus_path: str | Path | None = None,
    force: bool = False,
) -> Summary:
    """Write pairs as a release: three splits, a data card, statistics and checksums.

    Of the input's other columns, only `keep_columns` are published. With `previous`, every pair
    keeps its split, and options that are not given are as in that version. A first version has its
    text unless `with_text` is false. If `corpus_path` lies in a run's folder, the card describes
    that run.
    """
    from corpus_builder.exports.parquet import write_parquet  # pyarrow is slow to import.

    folder, summary = Path(folder), Summary("release", "pairs")
    before = files.read_manifest(Path(previous)) if previous else None
    files.refuse_inside_release(folder.resolve().parent)
    files.refuse_foreign_files(folder)
    pairs = _releasable(list_of(pairs, Pair, "pairs"), summary)
    splitting = _splitting(before, shares, seed, by_date)
    if with_text is None:
        with_text = before.with_text if before else True
    # A column that was named for a release with text may hold text, so one without drops it.
    carried = before.columns if before and (with_text or not before.with_text) else None
    columns = _columns(published.other_columns(pairs), keep_columns, carried or ())
    to_record = published.record_with_text if with_text else published.record_without_text

    inputs = [Path(previous)] if previous else []
    output = atomic_folder(folder, files.RELEASE_FILES, "anything" if force else "nothing", inputs)
    with output as scratch:
        version = NextVersion(pairs, before.entries if before else [], splitting)
        number = before.version + 1 if before else 1
        manifest = files.Manifest(number, with_text, columns, version.splitting, version.entries)
        for split, part in version.splits.items():
            records = [to_record(pair, columns) for pair in part]
            write_jsonl(scratch / files.SPLIT_FILES[split], records)
            write_parquet(scratch / "parquet" / f"{split}.parquet", records, with_text)
            summary.kept += len(part)
            checked = sum(pair.checked for pair in part)
            summary.notes.append(f"{split}: {len(part):,}, {checked:,} checked")
        statistics = write_statistics(version.splits, scratch / "statistics")
        files.write_manifest(scratch, manifest)
        corpus = Path(corpus_path) if corpus_path else None
        write_card(scratch, manifest, version, statistics.markdown(), corpus)

    if before:
        summary.notes.append(f"since version {before.version}: {version.count_changes()}")
    drop_pairs(summary, version.left_out)
    summary.notes += _notes_on_content(pairs, with_text, columns)
    return summary


def restore_release(
    release: str | Path,
    folder: str | Path,
    sources: Paths = (),
    targets: Paths = (),
    *,
    pairs: Paths = (),
    settings: Settings = DEFAULTS,
    force: bool = False,
) -> Summary:
    """Write a release's splits with their text, from both collections or from a table of `pairs`.

    The summary names each pair that cannot be restored, with the reason.
    """
    release, folder, summary = Path(release), Path(folder), Summary("restore", "pairs")
    # The paths are read several times, which a generator would not survive.
    sources, targets, pairs = (
        list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else paths
        for paths in (sources, targets, pairs)
    )
    if bool(sources) != bool(targets) or bool(sources) == bool(pairs):
        raise UserError("which articles?", remedy="Give --source and --target, or else --pairs.")
    manifest = files.read_manifest(release)
    if manifest.with_text:
        raise UserError("this release already has its text", release, "Use its splits as they are.")
    files.refuse_inside_release(folder)
    names = list(files.SPLIT_FILES.values())
    splits = [[record for _, record in read_jsonl(release / name, "utf_8")] for name in names]
    records = [record for split in splits for record in split]
    if pairs:
        passes = [*restoring.table_passes(pairs, settings)]
    else:
        paths = {"source": sources, "target": targets}
        passes = [*restoring.collection_passes(paths, settings)]
        passes += restoring.disc_passes(paths, records, settings)

    with atomic_folder(folder, names, "anything" if force else "nothing") as scratch:
        restored = iter(restoring.restore_pairs(records, passes, summary, manifest.columns))
        if not summary.kept:
            remedy = "Give the articles that the release's README.md describes."
            raise UserError(f"no pair could be restored\n{summary}", release, remedy)
        for name, split in zip(names, splits, strict=True):
            write_pairs(scratch / name, filter(None, islice(restored, len(split))))
    return summary


def _releasable(pairs: Sequence[Pair], summary: Summary) -> list[Pair]:
    """Return the pairs that are not rejected, and refuse them if they cannot make a release."""
    accepted = without_rejected(pairs, summary)
    require_links(accepted)
    if len(accepted) < len(SPLITS):
        problem = f"too few pairs to split: {len(accepted)}"
        raise UserError(problem, remedy="Add pairs, or use `export`, which needs no splits.")
    id_, count = Counter(pair.id for pair in accepted).most_common(1)[0]
    if count > 1:
        raise UserError(f"{count} pairs have the id {id_}", remedy="Give each pair its own id.")
    return accepted


def _splitting(
    before: files.Manifest | None, shares: Shares | None, seed: int | None, by_date: bool
) -> Splitting:
    """Combine the options for splitting with those of the previous version."""
    if shares and 0 in shares:
        raise UserError("a release has three splits", remedy="Give each a share above 0.")
    if not before:
        return Splitting(shares, seed or 0, by_date)
    splitting = before.splitting
    if by_date and not splitting.by_date:
        raise UserError("the previous version was not split by date", remedy="Leave out --by-date.")
    if shares and splitting.by_date and shares != splitting.shares:
        problem = "the previous version's dates decide the split"
        raise UserError(problem, remedy="Leave out --split.")
    seed = splitting.seed if seed is None else seed
    return replace(splitting, shares=shares or splitting.shares, seed=seed)


def _columns(present: list[str], named: Iterable[str] | None, carried: Iterable[str]) -> list[str]:
    """Return which of the `present` columns to publish: the `named` ones, or else the `carried`."""
    if named is None:
        return [name for name in carried if name in present]
    columns = sorted(set(list_of(named, str, "keep_columns")))
    if unknown := [name for name in columns if name not in present]:
        remedy = f"The corpus's other columns are: {', '.join(present) or 'none'}."
        raise UserError(f"no pair has the column {unknown[0]!r}", remedy=remedy)
    return columns


def _notes_on_content(pairs: Sequence[Pair], with_text: bool, columns: list[str]) -> Iterator[str]:
    """Tell the user what the release holds and lacks. No published file names what it lacks."""
    if columns:
        yield f"columns published as they are: {', '.join(columns)}"
    left_out: set[str] = set()
    for extra in (part.extra for pair in pairs for part in (pair, pair.source, pair.target)):
        left_out |= extra.keys() - published.published_columns(extra, columns)
    if left_out:
        yield f"columns left out: {', '.join(sorted(left_out))}; --keep-column NAME publishes one"
    if with_text:
        yield "it holds the articles' text; if that is not yours, use --without-text"
    elif hidden := sum(published.public_id(pair.id) != pair.id for pair in pairs):
        yield f"{hidden:,} pairs' ids could hold text, so their checksums are published"
