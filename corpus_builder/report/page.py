"""The report on a run, as one self-contained page."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path, PurePath

from corpus_builder.evaluation.agreement import agreement_tables, describe_basis
from corpus_builder.evaluation.result_table import Cell, Cells, ResultTable
from corpus_builder.evaluation.scores import ratio
from corpus_builder.evaluation.words import JAPANESE
from corpus_builder.files.atomic import write_text
from corpus_builder.files.guard import Replaces, check_output
from corpus_builder.report import published
from corpus_builder.report.charts import TEMPLATES, corpus_histograms, yield_curve
from corpus_builder.report.results import MethodResults, RunResults, read_results, workflow_output
from corpus_builder.report.statistics import corpus_tables
from corpus_builder.settings import DEFAULTS

_START = b'<!doctype html>\n<html lang="en" data-page="corpus-builder report">\n'
_JAPANESE_IN_AN_ID = 4
_FOLDERS = re.compile(r"(?<![\w.])(?:~?/|[A-Za-z]:\\)(?=\S).*[/\\](?=.)", re.DOTALL)
_CORRECTION_ROWS = {
    "disputed": "Disputed pairs",
    "added": "Further pairs that annotators added",
    "outdated": "Outdated decisions",
}


def write_report(folder: str | Path, output: str | Path | None = None, force: bool = False) -> Path:
    """Write the report on a run's `folder`, and return the page's path.

    An earlier report is replaced. Any other file is replaced only with `force`.
    """
    folder = Path(folder)
    output = Path(output or folder / "report.html")
    replaces: Replaces = "anything" if force or _is_report(output) else "nothing"
    check_output(output, replaces)
    with workflow_output(folder):
        page = _render(read_results(folder))
    write_text(output, page, replaces=replaces)
    return output


def _render(results: RunResults) -> str:
    corpora = {str(method.name): method.corpus for method in results.methods}
    tables = corpus_tables(corpora)
    overview = {
        str(each.name): _overview(results, each, tables["size"]) for each in results.methods
    }
    tables["overview"] = replace(tables["size"], groups=overview)
    figures = corpus_histograms(corpora, published.PUBLISHED_MEANS)
    figures["yield"] = {
        method.name: yield_curve(search["yield"], search["threshold"], search["score"])
        for method in results.methods
        if "yield" in (search := method.stages["pairs"].details)
    }
    inputs = results.run.record["inputs"].items()
    return TEMPLATES.get_template("report.html").render(
        results=results,
        record=results.run.record,
        tables=published.beside_the_paper(tables),
        figures=figures,
        captions={name: f"{name.capitalize()} method" for name in corpora},
        corrections=sum((each.corrections for each in results.methods), Counter()),
        published=published,
        inputs={name: [PurePath(path).name for path in paths] for name, paths in inputs if paths},
        defaults=DEFAULTS.to_record(),
        agreement_tables=agreement_tables,
        describe_basis=describe_basis,
        shown=_shown,
        shown_id=_shown_id,
    )


def _overview(results: RunResults, method: MethodResults, size: ResultTable) -> Cells:
    """Return a method's articles and pairs, its corpus's `size`, and what annotators did to it."""
    articles = {side: summary.kept for side, summary in results.loaded.items()}
    pairs = method.stages["pairs"].kept
    rows = {f"{side.capitalize()} articles": [Cell(kept)] for side, kept in articles.items()}
    rows["Pairs given" if results.run.already_paired else "Pairs found"] = [Cell(pairs)]
    if articles:
        rows["Share of targets paired"] = [Cell.of(ratio(pairs, articles["target"]), ".1%")]
    # A dispute can be about a pair that is in no corpus, so only the corrections know them all.
    counts = method.corrections
    corrected = {name: [Cell(counts[key] or None)] for key, name in _CORRECTION_ROWS.items()}
    return {**rows, **size.groups[method.name], **corrected}


def _shown(value: object) -> str:
    """Return a value without the folders of its paths, which would give away the user's name."""
    if isinstance(value, list | tuple):
        return ", ".join(map(_shown, value)) or "–"
    if isinstance(value, bool):
        return str(value).lower()
    return "–" if value is None else _FOLDERS.sub("", str(value))


def _shown_id(id: str) -> str:
    """Cut an id short if it has much Japanese, since it may be a file named after a headline."""
    return f"{id[:_JAPANESE_IN_AN_ID]}…" if len(JAPANESE.findall(id)) > _JAPANESE_IN_AN_ID else id


def _is_report(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_START)) == _START
