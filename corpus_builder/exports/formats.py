"""The names of the export formats. Light enough for the command line to import at start."""

from pathlib import Path
from typing import Literal

from corpus_builder.errors import UserError

Format = Literal["jsonl", "xlsx", "tsv", "csv", "parallel", "parquet", "jados", "lexicon"]
SUFFIXES: dict[Format, str] = {
    "jsonl": ".jsonl",
    "xlsx": ".xlsx",
    "tsv": ".tsv",
    "csv": ".csv",
    "parallel": "",
    "parquet": ".parquet",
    "jados": ".json",
    "lexicon": ".tsv",
}
WORKING_KEYS = ("runners_up", "forward", "backward", "automatic", "decisions")
"""How a pair came about. They name other articles and annotators, so a data set has none."""


def format_of(path: Path) -> Format:
    """The format that a file name leaves no doubt about."""
    for format, suffix in SUFFIXES.items():
        if suffix == path.suffix.lower() == f".{format}":
            return format
    raise UserError(
        "the name does not tell the format",
        path,
        "End it in .xlsx, .tsv, .csv or .jsonl, or give `export` a --format.",
    )
