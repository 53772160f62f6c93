"""The whole workflow on generated years, against a plain implementation and bare MeCab."""

import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import click

from benchmarks.speed.timing import BENCHMARK, CLI, EXISTING, Cost, generated, measure, sides
from corpus_builder.parallel import available_cores
from corpus_builder.workflow.config import WORKFLOW_FOLDER


@click.command()
@click.argument("articles", type=EXISTING, nargs=-1, required=True)
@click.option("--seed", default=2019, show_default=True)
@click.option("--years", default=1, help="Also run both methods on this many years.")
@click.option("--days", default=365, help="Generate only this many days of a year.")
@click.option("--quick", is_flag=True, help="Time only one run of both methods.")
def main(articles: tuple[Path, ...], seed: int, years: int, days: int, quick: bool) -> None:
    """Time the workflow on a year spliced from each of ARTICLES, which may be any input."""
    for path in articles:
        print(f"\n{days} days spliced from {path}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            year = generated(path, folder / "year", 1, seed, days)
            both = measure(*CLI, "run", *sides(year), "--out", folder / "both")
            for stage, seconds in stages(folder / "both", both.seconds).items():
                print(f"{stage:32}{seconds:8.1f} s{seconds / both.seconds:8.0%}", flush=True)
            if not quick:
                compare(year, folder, both)
            if years > 1:
                many = generated(path, folder / "years", years, seed, days)
                cost = measure(*CLI, "run", *sides(many), "--out", folder / "many")
                times = f"{cost.seconds / both.seconds:.1f} times one year"
                print(f"{years} years take {cost.seconds:.1f} s, {times}, and {cost.megabytes} MB.")


def stages(out: Path, seconds: float) -> dict[str, float]:
    """Divide a run's seconds into tokenising, searching, and the rest.

    The jobs' times come from Snakemake's records. A moment in which several jobs run counts once.
    The two methods search side by side, so they are one stage.
    """
    jobs = []
    for path in filter(Path.is_file, (out / ".snakemake/metadata").rglob("*")):
        job = json.loads(path.read_bytes())
        if job["rule"] == "tokenise":
            jobs.append((job["starttime"], job["endtime"], "tokenising"))
        elif job["rule"] == "find_candidates":
            jobs.append((job["starttime"], job["endtime"], "searching"))
    spent: dict[str, float] = defaultdict(float)
    counted_until = 0.0
    for start, end, stage in sorted(jobs):
        spent[stage] += max(0, end - max(start, counted_until))
        counted_until = max(counted_until, end)
    return {**spent, "the rest": seconds - sum(spent.values()), "the whole run": seconds}


def compare(year: Path, folder: Path, both: Cost) -> None:
    """Print a table of the ways to run a year, beside the plain implementation and the floor."""
    measure(*BENCHMARK, "floor", folder / "text", "--prepare", year)
    floor = measure(*BENCHMARK, "floor", folder / "text")
    plain = measure(*BENCHMARK, "plain", year, folder / "plain.jsonl")
    paper = measure(*CLI, "run", *sides(year), "--out", folder / "paper", "--methods", "paper")
    costs = {
        "plain implementation": plain,
        "bare MeCab (floor)": floor,
        "run --methods paper": paper,
        "run": both,
    }
    for cores in available_cores(), 4 * available_cores():
        options = "--snakefile", WORKFLOW_FOLDER / "Snakefile", "--cores", str(cores)
        config = f"source={year / 'source'}", f"target={year / 'target'}", f"out={folder}/{cores}"
        command = sys.executable, "-m", "snakemake", *options, "--config", *config
        costs[f"snakemake --cores {cores}"] = measure(*command)
    print(f"{'':32}{'seconds':>8}{'speed-up':>10}{'x floor':>10}{'CPU s':>8}{'peak MB':>9}")
    for name, cost in costs.items():
        ratios = f"{plain.seconds / cost.seconds:10.1f}{cost.seconds / floor.seconds:10.2f}"
        print(f"{name:32}{cost.seconds:8.1f}{ratios}{cost.cpu_seconds:8.1f}{cost.megabytes:9}")
