"""The same articles in folders of different shapes."""

import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import click

from benchmarks.speed.generate import generate
from benchmarks.speed.timing import CLI, EXISTING, measure, sides
from corpus_builder import Article, load_articles, write_articles

DAYS = 120


def _tables(path_of: Callable[[Article], str]) -> Callable[[Path, Sequence[Article]], None]:
    def write(folder: Path, articles: Sequence[Article]) -> None:
        tables: dict[str, list[Article]] = {}
        for article in articles:
            tables.setdefault(path_of(article), []).append(article)
        for path, rows in tables.items():
            write_articles(folder / path, rows)

    return write


def _files(suffix: str, layout: str) -> Callable[[Path, Sequence[Article]], None]:
    def write(folder: Path, articles: Sequence[Article]) -> None:
        folder.mkdir(parents=True)
        for article in articles:
            text = article.text.replace("\n", "<p>") if suffix == ".html" else article.text
            (folder / f"{article.id}{suffix}").write_text(layout.format(article, text), "utf-8")

    return write


SHAPES = {
    "one flat folder": _tables(lambda article: f"{article.date}.jsonl"),
    f"{DAYS} daily folders": _tables(lambda article: f"{article.date}/articles.jsonl"),
    "one table": _tables(lambda article: "articles.jsonl"),
    "a text file per article": _files(".txt", "http://x/\n{0.date}T12:00+0900\n{0.title}\n{1}"),
    "a page per article": _files(".html", "<html><h1>{0.title}</h1><time>{0.date}</time><p>{1}"),
}


@click.command()
@click.argument("articles", type=EXISTING)
def main(articles: Path) -> None:
    """Time the workflow on the same generated articles in folders of different shapes."""
    with tempfile.TemporaryDirectory() as scratch:
        generate(load_articles(articles)[0], dumps := Path(scratch), years=1, seed=0, days=DAYS)
        loaded = {side: load_articles(dumps / side)[0] for side in ("source", "target")}
        print(f"{sum(map(len, loaded.values())):,} articles; seconds, and times the flat folder")
        seconds = []
        for name, write in SHAPES.items():
            for side, side_articles in loaded.items():
                write(dumps / name / side, side_articles)
            run = "run", *sides(dumps / name), "--methods", "paper", "--out", dumps / name / "out"
            seconds.append(measure(*CLI, *run).seconds)
            print(f"{name:28}{seconds[-1]:8.1f}{seconds[-1] / seconds[0]:8.2f}", flush=True)
