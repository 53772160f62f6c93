"""The main text of saved web pages, beside trafilatura's."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean

import click

from corpus_builder.articles.pages import read_page
from corpus_builder.evaluation.result_table import text_table
from corpus_builder.text.cleaning import clean_text

Extractor = Callable[[str], str]


def extractors() -> Iterator[tuple[str, Extractor]]:
    """Yield each extractor that is installed, with its name."""
    yield "corpus-builder", lambda page: clean_text(read_page(page).body)
    if find_spec("trafilatura"):
        from trafilatura import extract

        yield "trafilatura", lambda page: extract(page, include_comments=False) or ""


def shingles(text: str) -> Counter[str]:
    """Count the runs of four characters in a text, without its readings and white space."""
    text = "".join(clean_text(text).split())
    return Counter(text[start : start + 4] for start in range(len(text) - 3))


def score(found: str, expected: str) -> tuple[float | None, float | None]:
    """Return one page's precision and recall. Each is None if it has nothing to divide by."""
    ours, theirs = shingles(found), shingles(expected)
    shared = (ours & theirs).total()
    return shared / ours.total() if ours else None, shared / theirs.total() if theirs else None


def mean(values: Sequence[float | None]) -> str | None:
    """Return the mean of the values that exist."""
    known = [value for value in values if value is not None]
    return f"{fmean(known):.3f}" if known else None


@click.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--each", is_flag=True, help="Show every page's scores too.")
def pages(folders: Sequence[Path], each: bool) -> None:
    """Score the main text of each NAME.html in FOLDERS against the NAME.txt beside it.

    Both are in UTF-8. Precision and recall count runs of four characters, and are averaged over
    the pages. trafilatura is scored too if it is installed.
    """
    rows: list[list[object]] = [["", "extractor", "pages", "precision", "recall", "ms a page"]]
    for folder in folders:
        files = sorted(folder.glob("*.html"))
        sources = [file.read_text("utf-8-sig") for file in files]
        expected = [file.with_suffix(".txt").read_text("utf-8-sig") for file in files]
        for name, extract in extractors():
            start = time.process_time()
            found = list(map(extract, sources))
            milliseconds = 1000 * (time.process_time() - start) / len(files)
            scores = list(map(score, found, expected))
            for file, both in zip(files, scores, strict=True) if each else ():
                rows.append([file.stem, name, 1, *(mean([value]) for value in both), None])
            means = map(mean, zip(*scores, strict=True))
            rows.append([folder.name, name, len(files), *means, f"{milliseconds:.1f}"])
    print(text_table(rows))
