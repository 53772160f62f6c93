"""A corpus written as a release: a versioned data set that is ready to publish."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, Template
from more_itertools import duplicates_everseen

from corpus_builder import __version__
from corpus_builder.digests import file_checksum
from corpus_builder.errors import UserError, list_of
from corpus_builder.evaluation.quality import corpus_quality
from corpus_builder.exports import manifest as manifests
from corpus_builder.exports import published
from corpus_builder.exports.examples import example_row, training_rows
from corpus_builder.exports.manifest import SPLIT_FILES, Manifest, NextVersion
from corpus_builder.exports.splits import Shares, Splitting, first_days, quotas
from corpus_builder.files.atomic import atomic_folder
from corpus_builder.files.corpus import SPLITS, Corpus
from corpus_builder.files.folders import CHECKSUMS, MANIFEST
from corpus_builder.files.jsonl import write_jsonl
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.records import Pair
from corpus_builder.report.statistics import write_statistics
from corpus_builder.settings import SETTINGS
from corpus_builder.summary import Summary

_CARD = "README.md"
_TABLES = ("parquet/*.parquet", "statistics/*.csv", "statistics/*.tex", "statistics/*.svg")
_EXAMPLES = [f"examples/{split}.{suffix}" for split in SPLITS for suffix in ("jsonl", "parquet")]
RELEASE_FILES = (*SPLIT_FILES, MANIFEST, CHECKSUMS, _CARD, *_TABLES, *_EXAMPLES)
"""Glob patterns for all files that a release writes."""

_SUBFOLDERS = ("parquet/", "statistics/", "examples/")
_AUTHORS_FILES = (".git", ".gitattributes", ".gitignore", ".DS_Store", "LICEN[CS]E*", "CITATION*")
_WORDED_SETTINGS = ("brackets", "encoding")
"""The settings whose values come from a fixed vocabulary. Other words name files or columns."""
_NO_VERSION = Manifest(version=0, with_text=True, columns=[], splitting=Splitting(), entries=[])
"""What a first version follows."""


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
    cores: int | None = 1,
    force: bool = False,
) -> Summary:
    """Write pairs as a release: three splits, a data card, statistics and checksums.

    Of the input's other columns, only `keep_columns` are published. With `previous`, every pair
    keeps its split, and options that are not given are as in that version. A first version has its
    text unless `with_text` is false. If `corpus_path` lies in a run's folder, the card describes
    that run. If it is a release, that is the previous version.
    """
    folder, summary = Path(folder), Summary("release", "pairs")
    corpus = Corpus.open(corpus_path) if corpus_path else None
    if not previous and corpus and (corpus.path / MANIFEST).is_file():
        previous = corpus.path
    before = manifests.read_manifest(Path(previous)) if previous else _NO_VERSION
    _refuse_foreign_files(folder)
    pairs = list(published.accepted_pairs(pairs, summary))
    if id_ := next(duplicates_everseen(pair.id for pair in pairs), None):
        raise UserError(f"several pairs have the id {id_}", remedy="Give each pair its own id.")
    splitting = _splitting(pairs, before, shares, seed, by_date)
    with_text = before.with_text if with_text is None else with_text
    # A column that was named for a release with text may hold text, so one without drops it.
    carried = before.columns if with_text or not before.with_text else None
    present = published.other_columns(pairs)
    columns = _columns(present, keep_columns, carried or ())

    inputs = [Path(previous)] if previous else []
    with atomic_folder(folder, RELEASE_FILES, "anything" if force else "nothing", inputs) as new:
        version = NextVersion(pairs, before.entries, splitting)
        manifest = Manifest(before.version + 1, with_text, columns, splitting, version.entries)
        for split, part in version.splits.items():
            _write_split(new, split, part, manifest, cores)
            checked = sum(pair.checked for pair in part)
            summary.notes.append(f"{split}: {len(part):,}, {checked:,} checked")
        statistics = write_statistics(version.splits, new / "statistics")
        manifests.write_manifest(new, manifest)
        _write_card(new, manifest, version, statistics.markdown(), corpus)

    if previous:
        summary.notes.append(f"since version {before.version}: {version.count_changes()}")
    summary.kept = len(version.split_of)
    published.drop_pairs(summary, version.left_out)
    # Only the user is told what is left out. No published file names it.
    if columns:
        summary.notes.append(f"columns published as they are: {', '.join(columns)}")
    if left_out := ", ".join(name for name in present if name not in columns):
        note = f"columns left out, except for plain URLs: {left_out}"
        summary.notes.append(f"{note}; --keep-column NAME publishes one")
    if with_text:
        summary.notes.append(
            "it holds the articles' text; if that is not yours, use --without-text"
        )
    return summary


def _write_split(
    folder: Path, split: str, pairs: list[Pair], manifest: Manifest, cores: int | None
) -> None:
    """Write a split's pairs and, only if the text is published, its examples."""
    from corpus_builder.exports import parquet  # pyarrow is slow to import.

    with_text, columns = manifest.with_text, manifest.columns or ()
    to_record = published.record_with_text if with_text else published.record_without_text
    records = [to_record(pair, columns) for pair in pairs]
    write_jsonl(folder / f"{split}.jsonl", records)
    parquet.write_parquet(folder / f"parquet/{split}.parquet", records, with_text)
    if with_text:
        examples = folder / f"examples/{split}.jsonl"
        write_jsonl(examples, training_rows(pairs, example_row, Summary(split, "groups"), cores))
        parquet.examples_to_parquet(examples)


def _refuse_foreign_files(folder: Path) -> None:
    """Refuse to release into a folder that holds anything else, which might carry text.

    A git repository, a licence and a citation file may stay.
    """
    patterns = *RELEASE_FILES, *_SUBFOLDERS, *_AUTHORS_FILES
    expected = {path for pattern in patterns for path in folder.glob(pattern)}
    present = {path for inside in ("", *_SUBFOLDERS) for path in folder.glob(f"{inside}*")}
    if foreign := sorted(str(path.relative_to(folder)) for path in present - expected):
        problem = f"holds files that would be published with the release: {', '.join(foreign[:5])}"
        raise UserError(problem, folder, "Move them away, or choose a new folder.")


def _splitting(
    pairs: list[Pair], before: Manifest, shares: Shares | None, seed: int | None, by_date: bool
) -> Splitting:
    """Combine the options for splitting with those of the previous version."""
    if shares is not None and len(quotas(1, shares)) < len(SPLITS):
        raise UserError("a release has three splits", remedy="Give each a share above 0.")
    old = before.splitting
    days = old.first_days
    changes_dates = shares not in (None, old.shares) if days else by_date
    if before is _NO_VERSION:
        days = first_days(pairs, shares) if by_date and pairs else None
    elif changes_dates:
        problem = "the previous version decides whether the split is by date, and on which days"
        raise UserError(problem, remedy="Leave out --by-date and --split.")
    return Splitting(shares or old.shares, old.seed if seed is None else seed, days)


def _columns(present: list[str], named: Iterable[str] | None, carried: Iterable[str]) -> list[str]:
    """Return which of the `present` columns to publish: the `named` ones, or else the `carried`."""
    if named is None:
        return [name for name in carried if name in present]
    columns = sorted(set(list_of(named, str, "keep_columns")))
    if unknown := [name for name in columns if name not in present]:
        remedy = f"The corpus's other columns are: {', '.join(present) or 'none'}."
        raise UserError(f"no pair has the column {unknown[0]!r}", remedy=remedy)
    return columns


# The data card


def _write_card(
    folder: Path, manifest: Manifest, version: NextVersion, tables: str, corpus: Corpus | None
) -> None:
    """Write the README.md of a release whose other files are complete.

    The card is not in SHA256SUMS, since its authors will edit it. Its header holds a checksum of
    that file, because `datasets` caches a data set by its folder's name and this header.
    """
    run, method = (corpus.run, corpus.method) if corpus else (None, None)
    # A run's own record of its quality also counts the pairs that were rejected.
    stored = run and method and run.quality(method)
    source = Path(__file__).with_name("card.md.jinja").read_text("utf-8")
    card = Template(source, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    text = card.render(
        tool_version=__version__,
        data_checksum=file_checksum(folder / CHECKSUMS)[:16],
        manifest=manifest,
        version=version,
        shown_id=str if manifest.with_text else published.public_id,
        splits={split: _split_facts(pairs) for split, pairs in version.splits.items()},
        statistics=tables,
        quality=stored or corpus_quality(version.pairs).to_record(),
        run=run and _run_facts(run, method),
    )
    (folder / _CARD).write_text(text, "utf-8", newline="")


def _split_facts(pairs: Sequence[Pair]) -> dict[str, Any]:
    """Return a split's counts and dates, for its row in the card's table."""
    dates = [date for pair in pairs if (date := pair.target.date or pair.source.date)]
    period = f"{min(dates)} to {max(dates)}" if dates else "none"
    return {"pairs": len(pairs), "checked": sum(pair.checked for pair in pairs), "dates": period}


def _run_facts(run: RunFolder, method: str | None) -> dict[str, Any]:
    """Return what may be published about the run that built a corpus."""
    stages = {
        "Hard articles": run.summary("source"),
        "Simple articles": run.summary("target"),
        "Pairs": run.summary(f"{method}-pairs"),
        "Corrections": run.summary(f"{method}-corrections"),
    }
    settings = {}
    for name in SETTINGS:
        value = run.record["settings"].get(name)
        if isinstance(value, int | float) or (value and name in _WORDED_SETTINGS):
            settings[name] = value
        elif value:
            settings[name] = "set by the authors"
    for name, number in run.record["versions"].items():
        settings[name] = number.partition("+")[0]  # What follows a + describes a local build.
    return {
        "method": method,
        "already_paired": run.already_paired,
        "example": run.record.get("example"),
        "stages": stages,
        "settings": settings,
    }
