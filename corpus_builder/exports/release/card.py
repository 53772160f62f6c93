"""The data card: a README.md whose header tells `datasets` where the splits are."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from corpus_builder import __version__
from corpus_builder.digests import file_checksum
from corpus_builder.exports.published import public_id
from corpus_builder.exports.release.history import NextVersion
from corpus_builder.exports.release.manifest import CARD, CHECKSUMS, Manifest
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.records import Pair
from corpus_builder.settings import SETTINGS

_WORDED_SETTINGS = ("brackets", "encoding")
"""The settings whose values come from a fixed vocabulary. Other words name files or columns."""


def write_card(
    folder: Path, manifest: Manifest, version: NextVersion, statistics: str, corpus: Path | None
) -> None:
    """Write the card of a release whose other files are complete.

    The card is not in SHA256SUMS, since its authors will edit it. Its header holds a checksum of
    that file, because `datasets` caches a data set by its folder's name and this header.
    """
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )

    def published(ids: Mapping[str, list[str]]) -> Mapping[str, list[str]]:
        if manifest.with_text:
            return ids
        return {heading: list(map(public_id, listed)) for heading, listed in ids.items()}

    text = templates.get_template("card.md.jinja").render(
        tool_version=__version__,
        data_checksum=file_checksum(folder / CHECKSUMS)[:16],
        manifest=manifest,
        splits={split: _split_facts(pairs) for split, pairs in version.splits.items()},
        change_counts=version.count_changes(),
        changes=published(version.changes),
        left_out=published(version.left_out),
        statistics=statistics,
        run=corpus and _run_facts(corpus),
    )
    (folder / CARD).write_text(text, "utf-8", newline="")


def _split_facts(pairs: Sequence[Pair]) -> dict[str, Any]:
    """Return a split's counts and dates, for its row in the card's table."""
    dates = [date for pair in pairs if (date := pair.target.date or pair.source.date)]
    return {
        "pairs": len(pairs),
        "checked": sum(pair.checked for pair in pairs),
        "model_labelled": sum(pair.model_labelled for pair in pairs),
        "disputed": sum(pair.disputed for pair in pairs),
        "dates": f"{min(dates)} to {max(dates)}" if dates else "none",
    }


def _run_facts(corpus: Path) -> dict[str, Any] | None:
    """Return what may be published about the run in whose folder a corpus lies, if there is one."""
    if not (run := RunFolder.of_corpus(corpus)):
        return None
    method = corpus.resolve().parent.name
    stages = {"Hard articles": "source", "Simple articles": "target", "Pairs": f"{method}-pairs"}
    stages["Corrections"] = f"{method}-corrections"
    settings = {}
    for name in SETTINGS:
        value = run.record["settings"].get(name)
        if isinstance(value, int | float) or (value and name in _WORDED_SETTINGS):
            settings[name] = value
        elif value:
            settings[name] = "set by the authors"
    for name, number in run.record["versions"].items():
        settings[name] = re.sub(r"\+.*", "", number)  # What follows a + describes a local build.
    return {
        "method": method,
        "already_paired": run.already_paired,
        "example": run.record.get("example"),
        "stages": {name: found for name, key in stages.items() if (found := run.summary(key))},
        "settings": settings,
    }
