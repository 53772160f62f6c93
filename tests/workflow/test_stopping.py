"""However a run is stopped, no job lives on, and the same command resumes it."""

import os
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from tests.workflow.runs import PAPER, RUN, assert_same_corpus, call, times


def status(process):
    with suppress(psutil.NoSuchProcess):
        return process.status()
    return psutil.STATUS_ZOMBIE


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def start(folder, awaited, on_interrupt=signal.SIG_DFL):
    """A run in its own process group, and its descendants, once the awaited job has a log."""
    process = subprocess.Popen(
        [*RUN, *PAPER],
        cwd=folder,
        process_group=0,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, on_interrupt),
    )
    wait_until(lambda: any(folder.glob(f"results/logs/{awaited}*")))
    return process, psutil.Process(process.pid).children(recursive=True)


@pytest.mark.parametrize(
    ("send", "stop"),
    [(os.killpg, signal.SIGKILL), (os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)],
    ids=["killed", "Ctrl-C", "terminated"],
)
def test_a_stopped_run_leaves_no_process_and_resumes(tmp_path, demo, send, stop):
    process, descendants = start(tmp_path, "find-candidates")
    send(process.pid, stop)
    assert process.wait() != 0
    wait_until(lambda: set(map(status, descendants)) == {psutil.STATUS_ZOMBIE})
    assert not (tmp_path / "results/report.html").exists()
    tokenised = {job: when for job, when in times(tmp_path / "results").items() if "token" in job}
    call(*RUN, *PAPER, cwd=tmp_path)
    assert tokenised.items() <= times(tmp_path / "results").items()
    assert_same_corpus(tmp_path / "results", demo)


def test_a_run_in_a_shells_background_can_be_terminated(tmp_path):
    process, _ = start(tmp_path, "tokenise", on_interrupt=signal.SIG_IGN)
    process.terminate()
    assert process.wait() != 0
    assert not (tmp_path / "results/report.html").exists()


def test_a_suspended_run_keeps_its_folder_and_goes_on(tmp_path, demo):
    process, (snakemake, *_) = start(tmp_path, "tokenise")
    os.killpg(process.pid, signal.SIGTSTP)
    try:
        wait_until(lambda: status(snakemake) == psutil.STATUS_STOPPED)
        assert "another run is using" in call(*RUN, cwd=tmp_path, status=2)
    finally:
        os.killpg(process.pid, signal.SIGCONT)
    assert process.wait() == 0
    assert_same_corpus(tmp_path / "results", demo)
