"""The report as one self-contained page."""

from pathlib import Path

from corpus_builder.files.atomic import refuse_existing, write_text
from corpus_builder.report import corpus_sections, published, run_sections
from corpus_builder.report.agreement_section import agreement
from corpus_builder.report.markup import Html, join, tag
from corpus_builder.report.results import Results, read_results, workflow_output

_START = """<!doctype html>
<html lang="en" data-page="corpus-builder report">
"""
_HEAD = """<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Corpus report</title>
"""
_SECTIONS = {
    "overview": run_sections.overview,
    "stages": run_sections.stages,
    "yield": run_sections.yields,
    "delay": corpus_sections.delays,
    "operations": corpus_sections.operations,
    "lengths": corpus_sections.lengths,
    "agreement": agreement,
    "settings": run_sections.settings,
}


def write_report(folder: str | Path, output: str | Path | None = None, force: bool = False) -> Path:
    """Describe the workflow's output `folder`, and return the page's path.

    An earlier report is replaced. Any other file is replaced only with `force`.
    """
    folder = Path(folder)
    output = Path(output or folder / "report.html")
    if not force and output.is_file() and not _is_replaceable(output):
        refuse_existing(output)
    results = read_results(folder)
    with workflow_output(folder):
        page = render_report(results)
    write_text(output, page)
    return output


def render_report(results: Results) -> str:
    style = tag("style", Html(Path(__file__).with_name("style.css").read_text("utf-8")))
    sections = (join(make(results), "\n") for make in _SECTIONS.values())
    body = tag("body", _header(results), tag("main", *sections))
    return f"{_START}{tag('head', Html(_HEAD), style)}\n{body}\n</html>\n"


def _header(results: Results) -> Html:
    example = tag(
        "p",
        tag("b", "This is the embedded example. "),
        "Its articles are invented and model-written, so its figures show how the report works and"
        " say nothing about real newspapers.",
        class_="notice",
    )
    return tag(
        "header",
        tag("h1", "Corpus report"),
        tag(
            "p",
            "Grey columns marked “Nagai et al.” are the paper's own numbers, which its authors"
            " measured on the 2019 Mainichi and Maishō discs (",
            tag("span", published.TITLE, lang="ja"),
            "). Everything else was counted in this run. The page holds no article text.",
        ),
        example if results.run["example"] else "",
        tag("nav", *(tag("a", name.capitalize(), href=f"#{name}") for name in _SECTIONS)),
    )


def _is_replaceable(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_START)) in (_START.encode(), b"")
