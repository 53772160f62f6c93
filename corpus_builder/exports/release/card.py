"""The data card: a README.md whose header tells `datasets` where the splits are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from corpus_builder import __version__
from corpus_builder.exports.release.manifest import CARD, Manifest
from corpus_builder.files.atomic import write_text
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.records import Pair


@dataclass(frozen=True, slots=True)
class Changes:
    """Ids of pairs, as they may be published."""

    added: list[str]
    changed: list[str]
    removed: list[str]
    left_out: Mapping[str, list[str]]

    def __str__(self) -> str:
        counts = len(self.added), len(self.changed), len(self.removed)
        return "{:,} added, {:,} changed, {:,} removed".format(*counts)


def write_card(
    folder: Path,
    manifest: Manifest,
    splits: Mapping[str, Sequence[Pair]],
    changes: Changes,
    statistics: str,
    run: RunFolder | None,
    method: str | None,
) -> None:
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    text = templates.get_template("card.md.jinja").render(
        name=folder.name,
        tool_version=__version__,
        manifest=manifest,
        splits={name: _counts(pairs) for name, pairs in splits.items()},
        changes=changes,
        statistics=statistics,
        run=run and _run_facts(run, method or run.main_method),
    )
    write_text(folder / CARD, text)


def _counts(pairs: Sequence[Pair]) -> dict[str, Any]:
    dates = [date for pair in pairs if (date := pair.target.date or pair.source.date)]
    return {
        "pairs": len(pairs),
        "checked": sum(pair.checked for pair in pairs),
        "model_labelled": sum(pair.model_labelled for pair in pairs),
        "disputed": sum(pair.disputed for pair in pairs),
        "dates": f"{min(dates)} to {max(dates)}" if dates else "none",
    }


def _run_facts(run: RunFolder, method: str) -> dict[str, Any]:
    """Files are given by name alone, since their folders tell of the author's machine."""
    stages = {"Hard articles": "source", "Simple articles": "target", "Pairs": f"{method}-pairs"}
    stages["Corrections"] = f"{method}-corrections"
    settings = {
        name: Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value
        for name, value in run.record["settings"].items()
        if value not in (None, [])
    }
    return {
        "method": method,
        "already_paired": run.already_paired,
        "example": run.record.get("example"),
        "stages": {name: found for name, key in stages.items() if (found := run.summary(key))},
        "settings": settings,
        "versions": run.record["versions"],
    }
