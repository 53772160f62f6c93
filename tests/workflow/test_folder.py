"""The workflow writes only into a folder of its own, and only its own files there."""

import errno
import fcntl
import json
import shutil

import pytest

from corpus_builder import UserError
from corpus_builder.workflow.config import WorkflowConfig
from corpus_builder.workflow.folder import prepare
from corpus_builder.workflow.marker import MARKER
from corpus_builder.workflow.plan import Plan
from tests.samples import ANNOTATIONS, write
from tests.workflow.runs import PAPER, RUN, SNAKEMAKE, call, rerun, visible


@pytest.mark.parametrize("name", ["report.html", "logs/x.log", "simplifier/a", "settings.json"])
def test_a_folder_with_someone_elses_files_is_refused(cli, tmp_path, name):
    file = write(tmp_path / name, "{}")
    assert "did not make this" in cli("run", "--out", tmp_path, status=2).stderr
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [file]


def test_snakemake_refuses_it_too(tmp_path):
    write(tmp_path / "results/report.html", "mine")
    assert "did not make this" in call(*SNAKEMAKE, cwd=tmp_path, status=2)
    assert "Give out=DIR" in call(*SNAKEMAKE, "--directory", "results", cwd=tmp_path, status=2)


def test_files_added_to_its_folder_are_not_its_own(tmp_path, demo):
    out = shutil.copytree(demo, tmp_path / "results")
    write(out / "simplifier/notes", "mine")
    assert "did not make this" in call(*RUN, "--", "simplifier", "-F", cwd=tmp_path, status=2)
    write(out / "logs/x.log", "Error: mine")
    rerun(tmp_path, *PAPER)
    write(out / "refined/corpus.jsonl", "mine")
    assert "did not make this" in call(*RUN, cwd=tmp_path, status=2)
    rerun(tmp_path, *PAPER, "--link-threshold", "0.3")
    for name in "simplifier/notes", "logs/x.log", "refined/corpus.jsonl":
        assert "mine" in (out / name).read_text()


def test_its_results_can_be_neither_inputs_nor_annotations(tmp_path, demo):
    corpus = shutil.copytree(demo, tmp_path / "results") / "paper/corpus.jsonl"
    for option in "--annotations", "--pairs":
        assert "the workflow rewrites this" in call(*RUN, option, corpus, cwd=tmp_path, status=2)
    shutil.copy(ANNOTATIONS, corpus)
    assert "a review file" in call(*RUN, "--threshold", "0.4", cwd=tmp_path, status=2)


def test_a_folder_of_0_1_is_still_its_own_and_its_copy_of_the_input_turns_private(tmp_path, demo):
    out = shutil.copytree(demo, tmp_path / "results")
    for path in out / MARKER, *out.glob("*/candidates.jsonl"):
        path.unlink()
    record = json.loads((out / "settings.json").read_text("utf-8"))
    record["inputs"]["annotations"] = record["inputs"].pop("reference")
    write(out / "settings.json", json.dumps(record))
    write(out / "summaries/paper-corrections.json", (out / "summaries/source.json").read_bytes())
    (out / ".snakemake/work").chmod(0o755)
    rerun(tmp_path, "--", "--forcerun", "check_articles")  # As another version would.
    assert visible(out) == visible(demo)
    assert {(f / ".snakemake/work").stat().st_mode & 0o777 for f in (out, demo)} == {0o700}


def test_a_file_system_without_locks_gets_one_message(tmp_path, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", flock)
    with pytest.raises(UserError, match="cannot lock files"):
        prepare(Plan(WorkflowConfig.from_mapping({"out": tmp_path})))
