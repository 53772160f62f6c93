"""The workflow against its baseline and its floor: `python -m benchmarks.speed ARTICLES`."""

import sys
import tempfile
from pathlib import Path

import click

from benchmarks.timing import CLI, Cost, generated, measure, sides
from corpus_builder.parallel import available_cores
from corpus_builder.workflow.config import WORKFLOW_FOLDER


@click.command()
@click.argument("articles", type=click.Path(exists=True, path_type=Path))
@click.option("--seed", default=2019, show_default=True)
@click.option("--years", default=1, help="Also run both methods on this many years.")
def main(articles: Path, seed: int, years: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        year = generated(articles, folder / "year", 1, seed)
        plain = measure(sys.executable, "-m", "benchmarks.plain", year, folder / "plain.jsonl")
        floor_command = sys.executable, "-m", "benchmarks.floor", folder / "text"
        measure(*floor_command, "--prepare", year)
        floor = measure(*floor_command)

        def show(name: str, cost: Cost) -> Cost:
            ratios = f"{plain.seconds / cost.seconds:10.1f}{cost.seconds / floor.seconds:10.2f}"
            usage = f"{cost.cpu_seconds:8.1f}{cost.megabytes:9}"
            print(f"{name:32}{cost.seconds:8.1f}{ratios}{usage}", flush=True)
            return cost

        def snakemake(cores: int) -> Cost:
            config = (
                f"source={year / 'source'}",
                f"target={year / 'target'}",
                f"out={folder / str(cores)}",
            )
            options = "--snakefile", WORKFLOW_FOLDER / "Snakefile", "--cores", str(cores)
            cost = measure(sys.executable, "-m", "snakemake", *options, "--config", *config)
            return show(f"snakemake --cores {cores}", cost)

        print(f"{'':32}{'seconds':>8}{'speed-up':>10}{'x floor':>10}{'CPU s':>8}{'peak MB':>9}")
        show("plain implementation", plain)
        show("bare MeCab (floor)", floor)
        run = *CLI, "run", *sides(year), "--out"
        show("run --methods paper", measure(*run, folder / "paper", "--methods", "paper"))
        both = show("run", measure(*run, folder / "both"))
        fitting, crowded = snakemake(available_cores()), snakemake(4 * available_cores())
        print(
            f"Four times too many jobs take {crowded.seconds / fitting.seconds:.2f} times as long."
        )
        if years > 1:
            many = generated(articles, folder / "years", years, seed)
            cost = measure(*CLI, "run", *sides(many), "--out", folder / "many")
            print(
                f"{years} years take {cost.seconds:.1f} s, {cost.seconds / both.seconds:.1f} times"
                f" one year, and {cost.megabytes} MB."
            )


if __name__ == "__main__":
    main()
