import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from corpus_builder import align_articles, label_pairs, read_pairs
from corpus_builder.articles.discs import RECORD_START
from tests.samples import BUS, ROOT, SOURCE, TARGET, read_records, record, write, write_records

RUN = [sys.executable, "-m", "corpus_builder", "run"]
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", "--cores", "2"]


def call(*command, cwd, status=0):
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert result.returncode == status, result.stderr
    return result.stderr


def times(out):
    """When each job last ran."""
    return {log.stem: log.stat().st_mtime_ns for log in out.glob("logs/*.log")}


def rerun(folder, *options):
    before = times(folder / "out")
    call(*RUN, "--source", "s", "--target", "t", "--out", "out", *options, cwd=folder)
    return {job for job, when in times(folder / "out").items() if before.get(job) != when}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    call(*SNAKEMAKE, cwd=folder)
    return folder / "results"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "毎日 新聞 (2019) $HOME 'a' {b}"
    shutil.copytree(SOURCE, folder / "s")
    shutil.copytree(TARGET, folder / "t")
    return folder


def assert_same_corpus(out, demo, methods=("paper",)):
    for method in methods:
        assert (out / method / "corpus.jsonl").read_bytes() == (
            demo / method / "corpus.jsonl"
        ).read_bytes()


@pytest.mark.parametrize("method", ["paper", "refined"])
def test_the_demo_gives_what_the_library_gives(demo, method):
    expected = label_pairs(align_articles(SOURCE, TARGET, method).pairs, method)
    assert read_pairs(demo / method / "corpus.jsonl") == expected
    assert json.loads((demo / method / "agreement.json").read_text())["pairs"] == 13
    assert json.loads((demo / "settings.json").read_text())["dictionary"] == "ipadic 1.0.0"
    assert "Table 6" in (demo / "report.html").read_text("utf-8")


def test_reruns_do_only_what_changed(folder):
    paper = "--methods", "paper"
    rerun(folder, *paper)
    assert rerun(folder, *paper) == set()
    changed = rerun(folder, *paper, "--link-threshold", "1")
    assert changed == {"label-ops-paper", "report"}
    assert not any(pair.links for pair in read_pairs(folder / "out/paper/corpus.jsonl"))

    changed = rerun(folder, *paper, "--threshold", "0.4")
    assert not any(job.startswith(("tokenise", "find")) for job in changed)
    assert len(read_pairs(folder / "out/paper/corpus.jsonl")) == 10

    write(folder / "2020", record("200101001", BUS))
    changed = rerun(folder, *paper, "--source", "2020")
    assert sum(job.startswith("tokenise") for job in changed) == 1


def test_corrections_survive_reruns_and_faulty_ones_cost_nothing(folder):
    rerun(folder, "--methods", "paper")
    first, second, *_ = read_records(corpus := folder / "out/paper/corpus.jsonl")
    del first["checked"], second["checked"]
    notes = write_records(
        folder / "notes.jsonl", [first | {"links": []}, second | {"rejected": True}]
    )
    options = "--methods", "paper", "--annotations", notes
    rerun(folder, *options, "--link-threshold", "0.3")
    pairs = read_pairs(corpus)
    assert (pairs[0].links, [pair.checked for pair in pairs]) == ((), [True] + [False] * 6)
    assert json.loads((folder / "out/paper/agreement.json").read_text())["agreement"] < 1

    write(notes, "{")
    inputs = "--source", "s", "--target", "t", "--out", "out"
    assert "notes.jsonl:1: not valid JSON" in call(*RUN, *inputs, *options, cwd=folder, status=2)
    assert read_pairs(corpus) == pairs


def test_any_split_into_files_and_an_executor_give_the_same_bytes(tmp_path, demo):
    options = []
    for side, dumps in ("source", SOURCE), ("target", TARGET):
        records = next(dumps.iterdir()).read_text("utf-8").split(RECORD_START)[1:]
        for part in 1, 0:
            text = "".join(RECORD_START + own for own in records[part::2][::-1])
            options += [f"--{side}", write(tmp_path / f"{side}{part}", text, "utf-16")]
    cluster = "--executor", "cluster-generic", "--cluster-generic-submit-cmd", "sh", "--jobs", "9"
    fast = "--seconds-between-status-checks", "1"
    call(*RUN, *options, "--methods", "paper", "--", *cluster, *fast, cwd=tmp_path)
    assert_same_corpus(tmp_path / "results", demo)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def start(folder, awaited):
    """A run in its own process group, once a log of the awaited job exists."""
    process = subprocess.Popen(
        [*RUN, "--methods", "paper"], cwd=folder, start_new_session=True, stderr=subprocess.DEVNULL
    )
    while not any(folder.glob(f"results/logs/{awaited}*")):
        assert process.poll() is None
        time.sleep(0.01)
    return process


@pytest.mark.parametrize(
    ("send", "stop"),
    [(os.killpg, signal.SIGKILL), (os.killpg, signal.SIGINT), (os.kill, signal.SIGKILL)],
    ids=["all killed", "Ctrl-C", "only the command killed"],
)
def test_a_stopped_run_leaves_no_process_and_resumes(tmp_path, demo, send, stop):
    process = start(tmp_path, "find-candidates")
    descendants = psutil.Process(process.pid).children(recursive=True)
    send(process.pid, stop)
    assert process.wait() != 0
    while any(map(is_alive, descendants)):
        time.sleep(0.01)
    assert not (tmp_path / "results/report.html").exists()
    tokenised = {job: when for job, when in times(tmp_path / "results").items() if "token" in job}
    call(*RUN, "--methods", "paper", cwd=tmp_path)
    assert tokenised.items() <= times(tmp_path / "results").items()
    assert_same_corpus(tmp_path / "results", demo)


def test_a_second_run_into_a_busy_folder_is_refused(tmp_path, demo):
    process = start(tmp_path, "tokenise")
    os.killpg(process.pid, signal.SIGTSTP)
    try:
        assert "another run is using" in call(*RUN, cwd=tmp_path, status=2)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGCONT)
    assert process.wait() == 0
    assert_same_corpus(tmp_path / "results", demo)


def test_no_pairs_is_a_failure_with_one_message(folder):
    message = call(*RUN, "--methods", "paper", "--threshold", "1", cwd=folder, status=2)
    assert message.startswith("Error: found no article pairs") and "best similarity" in message
    assert not (folder / "results/paper/corpus.jsonl").exists()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (["treshold=0.5"], "unknown setting treshold"),
        (["methods=paper,best"], "method is 'best'"),
        (["source=s"], "only one of source and target"),
        (["source=s", "target=none"], "the target does not exist"),
        (["source=s", "target=t", "out=s/out"], "inside the input"),
    ],
)
def test_a_bad_config_is_refused_before_any_job(folder, config, message):
    assert message in call(*SNAKEMAKE, "--config", *config, cwd=folder, status=2)
    assert not (folder / "results").exists()


def test_the_corpus_itself_cannot_hold_annotations(cli, demo):
    result = cli("run", "--out", demo, "--annotations", demo / "paper/corpus.jsonl", status=2)
    assert "the workflow rewrites this file" in result.stderr
