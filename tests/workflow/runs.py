"""Run the workflow as users do."""

import subprocess
import sys

from tests.samples import ROOT

RUN = [sys.executable, "-m", "corpus_builder", "run"]
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", "--cores", "2"]
SIDES = "--source", "s", "--target", "t"
PAPER = "--methods", "paper"


def call(*command, cwd, status=0, env=None):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, env=env, timeout=300)
    assert result.returncode == status, result.stderr
    return result.stderr


def times(out):
    """When each job last ran."""
    return {log.stem: log.stat().st_mtime_ns for log in out.glob("logs/*.log")}


def rerun(folder, *options, env=None):
    """The jobs that a run into folder/results needed."""
    before = times(folder / "results")
    call(*RUN, *options, cwd=folder, env=env)
    return {job for job, when in times(folder / "results").items() if before.get(job) != when}


def visible(out):
    """The content of each file that users see, apart from the logs."""
    files = (path.relative_to(out) for path in out.rglob("*") if path.is_file())
    shown = (name for name in map(str, files) if not name.startswith((".", "logs/")))
    return {name: (out / name).read_bytes() for name in shown}


def assert_same_corpus(out, other):
    assert visible(out)["paper/corpus.jsonl"] == visible(other)["paper/corpus.jsonl"]
