"""However a run is stopped, no job lives on, the results stay whole, and the run resumes."""

import os
import signal
import subprocess
import time
from contextlib import suppress

import psutil

from corpus_builder import read_pairs
from tests.workflow.runs import PAPER, RUN, call, times, visible

NEW_SEARCH = *PAPER, "--window-days", "8"


def status(process):
    with suppress(psutil.NoSuchProcess):
        return process.status()
    return psutil.STATUS_ZOMBIE


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def start(out, job, on_interrupt=signal.SIG_DFL):
    """Start a run in its own process group. Return it and its descendants once `job` has begun."""
    (log := out / "logs" / f"{job}.log").unlink(missing_ok=True)
    process = subprocess.Popen(
        [*RUN, *NEW_SEARCH],
        cwd=out.parent,
        process_group=0,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, on_interrupt),
    )
    wait_until(log.exists)
    return process, psutil.Process(process.pid).children(recursive=True)


def test_stopped_runs_leave_no_process_and_the_earlier_results_and_then_resume(out, demo):
    for job, send, stop, on_interrupt in [
        ("find-candidates-paper-1-of-1", os.killpg, signal.SIGINT, signal.SIG_DFL),  # Ctrl-C
        ("label-paper", os.kill, signal.SIGTERM, signal.SIG_IGN),  # In a shell's background
        ("publish", os.killpg, signal.SIGKILL, signal.SIG_DFL),
    ]:
        process, descendants = start(out, job, on_interrupt)
        send(process.pid, stop)
        assert process.wait() != 0
        wait_until(lambda left=descendants: set(map(status, left)) == {psutil.STATUS_ZOMBIE})
        assert visible(out) == visible(demo)

    before = times(out)
    process, (snakemake, *_) = start(out, "publish")
    os.killpg(process.pid, signal.SIGTSTP)  # A suspended run keeps its folder, and goes on later.
    try:
        wait_until(lambda: status(snakemake) == psutil.STATUS_STOPPED)
        assert "another run is using" in call(*RUN, cwd=out.parent, status=2)
    finally:
        os.killpg(process.pid, signal.SIGCONT)
    assert process.wait() == 0
    assert {job for job, _ in times(out).items() - before.items()} == {"publish"}
    corpus, expected = (read_pairs(run / "paper/corpus.jsonl") for run in (out, demo))
    assert [(pair.id, pair.links) for pair in corpus] == [(p.id, p.links) for p in expected]
    assert not (out / "refined").exists()
