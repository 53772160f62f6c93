"""Run the workflow as users do."""

import subprocess
import sys

import pytest

from corpus_builder import UserError
from corpus_builder.workflow.config import WorkflowConfig
from corpus_builder.workflow.folder import refuse_losses
from tests.samples import ROOT

RUN = [sys.executable, "-m", "corpus_builder", "run"]
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", "--cores", "2"]
SIDES = "--source", "s", "--target", "t"
PAPER = "--methods", "paper"


def call(*command, cwd, status=0, env=None):
    """Run a command, check its exit status, and return all that it printed."""
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True, env=env, timeout=300)
    assert result.returncode == status, result.stderr
    return result.stdout + result.stderr


def refusal(out, **config):
    """Return the message with which the Snakefile refuses a run, without starting Snakemake."""
    with pytest.raises(UserError) as error:
        refuse_losses(WorkflowConfig.from_mapping({"out": out, **config}))
    return str(error.value)


def times(out):
    """Return when each job last ran."""
    return {log.stem: log.stat().st_mtime_ns for log in out.glob("logs/*.log")}


def rerun(folder, *options, env=None):
    """Run into folder/results, and return the jobs that were needed."""
    before = times(folder / "results")
    call(*RUN, *options, cwd=folder, env=env)
    return {job for job, when in times(folder / "results").items() if before.get(job) != when}


def visible(out):
    """Return the content of each file that users see, apart from the logs."""
    files = (path.relative_to(out) for path in out.rglob("*") if path.is_file())
    shown = (name for name in map(str, files) if not name.startswith((".", "logs/")))
    return {name: (out / name).read_bytes() for name in shown}


def annotation(record, **changes):
    """Return a pair of a corpus as a plain annotation."""
    return {key: record[key] for key in ("id", "source", "target", "links")} | changes
