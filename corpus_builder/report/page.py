"""The report as one self-contained page."""

import re
from pathlib import Path, PurePath

from corpus_builder.evaluation.words import JAPANESE
from corpus_builder.files.atomic import write_text
from corpus_builder.files.guard import Replaces, check_output
from corpus_builder.report import published
from corpus_builder.report.charts import yield_curve
from corpus_builder.report.corpus_tables import corpus_tables
from corpus_builder.report.figures import corpus_figures
from corpus_builder.report.rendering import render
from corpus_builder.report.results import Results, read_results, workflow_output
from corpus_builder.report.run_tables import agreement_tables, overview
from corpus_builder.settings import DEFAULTS

_START = b'<!doctype html>\n<html lang="en" data-page="corpus-builder report">\n'
_JAPANESE_IN_AN_ID = 4
_FOLDERS = re.compile(r"(?<![\w.])(?:~?/|[A-Za-z]:\\)(?=\S).*[/\\](?=.)", re.DOTALL)


def write_report(folder: str | Path, output: str | Path | None = None, force: bool = False) -> Path:
    """Describe the workflow's output `folder`, and return the page's path.

    An earlier report is replaced. Any other file is replaced only with `force`.
    """
    folder = Path(folder)
    output = Path(output or folder / "report.html")
    replaces: Replaces = "anything" if force or _is_report(output) else "nothing"
    check_output(output, replaces)
    with workflow_output(folder):
        page = render_report(read_results(folder))
    write_text(output, page, replaces=replaces)
    return output


def render_report(results: Results) -> str:
    corpora = {method.name: method.corpus for method in results.methods}
    agreements = {it.name: it.agreement for it in results.methods if it.agreement}
    tables = corpus_tables(corpora) | agreement_tables(agreements)
    tables["overview"] = overview(results, tables["size"])
    figures = corpus_figures(corpora, published.MEANS)
    figures["yield"] = {
        method.name: yield_curve(search["yield"], search["threshold"], search["score"])
        for method in results.methods
        if "yield" in (search := method.stages["pairs"].details)
    }
    inputs = results.run.record["inputs"].items()
    return render(
        "report.html",
        results=results,
        record=results.run.record,
        agreements=agreements,
        tables=published.beside_the_paper(tables),
        figures=figures,
        published=published,
        inputs={name: [PurePath(path).name for path in paths] for name, paths in inputs if paths},
        defaults=DEFAULTS.to_record(),
        shown=_shown,
        shown_id=_shown_id,
    )


def _shown(value: object) -> str:
    """A value without the folders of its paths, which would give away the user's name."""
    if isinstance(value, list | tuple):
        return ", ".join(map(_shown, value)) or "–"
    if isinstance(value, bool):
        return str(value).lower()
    return "–" if value is None else _FOLDERS.sub("", str(value))


def _shown_id(id: str) -> str:
    """An id may be a file's name, and that a headline."""
    return f"{id[:_JAPANESE_IN_AN_ID]}…" if len(JAPANESE.findall(id)) > _JAPANESE_IN_AN_ID else id


def _is_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_START)) == _START
