"""The report on a run, as one self-contained page."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePath

from corpus_builder.annotations.lookup import lined_up, same_text_on_both_sides
from corpus_builder.arrays import ratio
from corpus_builder.errors import UserError
from corpus_builder.evaluation.agreement import agreement_tables, describe_basis
from corpus_builder.evaluation.result_table import Cell, TableRows
from corpus_builder.evaluation.words import JAPANESE
from corpus_builder.files.atomic import write_text
from corpus_builder.files.guard import Replaces
from corpus_builder.files.jsonl import read_json
from corpus_builder.files.pairs import stream_pairs
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.progress import progress
from corpus_builder.records import SIDES, Pair
from corpus_builder.report import published
from corpus_builder.report.charts import TEMPLATES, checking_curves, corpus_histograms, yield_curve
from corpus_builder.report.counts import CorpusCounts
from corpus_builder.report.statistics import corpus_tables
from corpus_builder.settings import DEFAULTS, Method, Settings
from corpus_builder.summary import Summary

_START = b'<!doctype html>\n<html lang="en" data-page="corpus-builder report">\n'
_JAPANESE_IN_AN_ID = 4
_SAMPLED_GROUPS = 100
"""Every run waits for its report, so the report counts edits in fewer groups than `stats` does."""
_FOLDERS = re.compile(r"(?<![\w.])(?:~?/|[A-Za-z]:\\)(?=\S).*[/\\](?=.)", re.DOTALL)
_CORRECTION_ROWS = {
    "disputed": "Disputed pairs",
    "added": "Further pairs that annotators added",
    "withdrawn": "Pairs whose decisions were withdrawn",
    "outdated": "Outdated decisions",
}


class _MethodOutput:
    """One method's files in a run's folder."""

    def __init__(self, run: RunFolder, name: Method, corrected: bool) -> None:
        self.run = run
        self.name = name
        self.stages = {stage: _summary(run, f"{name}-{stage}") for stage in ("pairs", "labels")}
        self.quality = run.quality(name)
        self.corrections = Counter[str]()
        if corrected and (summary := run.summary(f"{name}-corrections")):
            self.stages["corrections"] = summary
            self.corrections.update(summary.details)
            self.corrections["added"] += self.corrections["other_source"]

    def pairs(self) -> list[Pair]:
        """Return the corpus without the pairs that annotators added, which stand at its end."""
        added = self.corrections["added"]
        own = self.stages["corrections"].kept - added if added else None
        with _workflow_output(path := self.run.corpus(self.name)):
            pairs = stream_pairs(path, Settings(encoding="utf-8"))
            return list(progress(islice(pairs, own), f"Reading {self.name}"))

    def overview(self, loaded: dict[str, Summary], size: TableRows) -> TableRows:
        """Return rows for the articles and pairs, the corpus's `size`, and the corrections."""
        pairs = self.stages["pairs"].kept
        rows = {f"{side.capitalize()} articles": [Cell(loaded[side].kept)] for side in loaded}
        rows["Pairs given" if self.run.already_paired else "Pairs found"] = [Cell(pairs)]
        if loaded:
            rows["Share of targets paired"] = [Cell.of(ratio(pairs, loaded["target"].kept), ".1%")]
        # A dispute can be about a pair that is in no corpus, so only the corrections know them all.
        corrected = {}
        for key, name in _CORRECTION_ROWS.items():
            corrected[name] = [Cell(self.corrections[key] or None)]
        return {**rows, **size, **corrected}


def write_report(folder: str | Path, output: str | Path | None = None, force: bool = False) -> Path:
    """Write the report on a run's `folder`, and return the page's path.

    An earlier report is replaced. Any other file is replaced only with `force`.
    """
    folder = Path(folder)
    output = Path(output or folder / "report.html")
    is_report = output.is_file() and output.read_bytes().startswith(_START)
    replaces: Replaces = "anything" if force or is_report else "nothing"
    with _workflow_output(folder):
        page = _render(RunFolder.open(folder))
    write_text(output, page, replaces=replaces)
    return output


def _render(run: RunFolder) -> str:
    has_rows = run.inputs("pairs") or run.record["pair_by"] == "line"
    loaded = {} if has_rows else {str(side): _summary(run, side) for side in SIDES}
    annotations, agreements = {}, {}
    for stage, name in _annotation_sets(run).items():
        annotations[name] = _summary(run, stage)
        records = {method: run.agreement(method, stage == "annotations") for method in run.methods}
        agreements[name] = records if annotations[name].kept and all(records.values()) else {}
    corrected = "annotations" in annotations and annotations["annotations"].kept > 0
    methods = [_MethodOutput(run, name, corrected) for name in run.methods]
    pairs = {str(method.name): method.pairs() for method in methods}
    corpora = {name: CorpusCounts.of(corpus, _SAMPLED_GROUPS) for name, corpus in pairs.items()}
    dates = {pair.target.date or pair.source.date for pair in pairs[run.main_method]} - {None}

    tables = corpus_tables(corpora)
    figures = corpus_histograms(corpora, published.PUBLISHED_MEANS)
    figures["yield"], figures["checking"] = {}, {}
    overview: dict[str, TableRows] = {}
    for method in methods:
        name = method.name
        overview[name] = method.overview(loaded, tables["size"].groups[name])
        if "yield" in (search := method.stages["pairs"].details):
            figures["yield"][name] = yield_curve(search)
        if method.quality and (expectation := method.quality["corpus_expectation"]):
            figures["checking"][name] = checking_curves(expectation["after_checking"])
    tables["overview"] = replace(tables["size"], groups=overview)
    inputs = run.record["inputs"].items()
    return TEMPLATES.get_template("report.html").render(
        run=run,
        loaded=loaded,
        annotations=annotations,
        agreements=agreements,
        methods=methods,
        corpora=corpora,
        same_links=list(_compare_links(*pairs.values())) if len(pairs) == 2 else None,
        dates=dates,
        tables=published.beside_the_paper(tables),
        figures=figures,
        captions={name: f"{name} (this run)" for name in corpora},
        corrections=sum((method.corrections for method in methods), Counter()),
        published=published,
        inputs={name: [PurePath(path).name for path in paths] for name, paths in inputs if paths},
        defaults=DEFAULTS.to_record(),
        agreement_tables=agreement_tables,
        describe_basis=describe_basis,
        shown=_shown,
        shown_id=_shown_id,
    )


def _annotation_sets(run: RunFolder) -> dict[str, str]:
    """Return what to call each set of annotations that the run scored, by its summary's name."""
    if run.agreement(run.methods[0], of_annotations=True):
        return {"measured_on": "the reference", "annotations": "annotations"}
    if run.inputs("annotations"):
        return {"measured_on": "annotations"}
    return {"measured_on": "the reference"} if run.inputs("reference") else {}


def _compare_links(first: Iterable[Pair], second: Iterable[Pair]) -> Iterator[bool]:
    """Yield, for each pair that is in both corpora, whether it has the same links in both.

    The methods read the same targets, but may take different copies of a source.
    """
    unmatched = defaultdict[str, list[Pair]](list)
    for pair in first:
        unmatched["".join(pair.target.sentences)].append(pair)
    for pair in second:
        with_target = unmatched["".join(pair.target.sentences)]
        for other in with_target:
            if same_text_on_both_sides(pair, other):
                with_target.remove(other)
                yield pair.links == other.links and lined_up(pair, other)
                break


def _summary(run: RunFolder, name: str) -> Summary:
    with _workflow_output(path := run.path / "summaries" / f"{name}.json"):
        return Summary.from_record(read_json(path))


@contextmanager
def _workflow_output(path: Path) -> Iterator[None]:
    """Turn a file's absence, or a shape that the workflow never writes, into one message."""
    remedy = "Give the folder that `corpus-builder run` wrote; running it again completes it."
    try:
        yield
    except FileNotFoundError:
        raise UserError("not found", path, remedy) from None
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise UserError(f"not as the workflow writes it ({error})", path, remedy) from None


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
