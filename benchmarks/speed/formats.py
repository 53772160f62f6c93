"""The same articles as files of each format."""

import shutil
import tempfile
from pathlib import Path

import click

from benchmarks.documents import write_articles_as
from benchmarks.speed.timing import CLI, EXISTING, measure
from corpus_builder import load_articles

COPIES = 10


@click.command()
@click.argument("articles", type=EXISTING)
@click.option("--files", default=100, show_default=True, help="The size of the smaller folder.")
@click.option(
    "--suffix", "suffixes", multiple=True, default=[".txt.gz", ".html", ".md", ".docx", ".pdf"]
)
def main(articles: Path, files: int, suffixes: tuple[str, ...]) -> None:
    """Time `load` on files of each format, and on ten copies of them, beside text files."""
    chosen = load_articles(articles)[0][:files]
    print(f"CPU seconds for {files:,} and {COPIES * files:,} files, and their ratio;")
    print("then the same in seconds of waiting, on all cores")
    for suffix in ".txt", *suffixes:
        with tempfile.TemporaryDirectory() as scratch:
            few, many, out = (Path(scratch, name) for name in ("few", "many", "out.jsonl"))
            write_articles_as(suffix, chosen, few, "horizontal")
            many.mkdir()
            for path in few.iterdir():
                for copy in range(COPIES):
                    shutil.copy(path, many / f"{copy}-{path.name}")
            small, large = (measure(*CLI, "load", folder, "-o", out) for folder in (few, many))
        cpu = small.cpu_seconds, large.cpu_seconds, large.cpu_seconds / small.cpu_seconds
        waited = small.seconds, large.seconds, large.seconds / small.seconds
        print(f"{suffix:8}", *(f"{value:7.2f}" for value in (*cpu, *waited)), flush=True)
