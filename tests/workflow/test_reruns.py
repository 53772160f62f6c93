"""A rerun equals a cold run, or is refused with the reason, and it loses nothing."""

import errno
import fcntl
import json
import os
import shutil

import pytest

from corpus_builder import UserError, read_pairs
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.workflow import folder as output_folder
from corpus_builder.workflow import plan
from corpus_builder.workflow.config import STEP_SETTINGS, WorkflowConfig
from tests.samples import (
    ANNOTATIONS,
    BUS,
    ROOT,
    WHALE,
    read_records,
    record,
    write,
    write_records,
)
from tests.workflow.runs import (
    PAPER,
    RUN,
    SIDES,
    SNAKEMAKE,
    annotation,
    call,
    refusal,
    rerun,
    visible,
)

REVIEWS = ROOT / "tests/released/0.2.0/reviews"
ON_THE_EXAMPLE = "No input is given, so this is a run on the embedded example.\n"


def edit_in_place(file, old, new):
    """Change a file's content, but neither its size nor its time stamps."""
    status = file.stat()
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_reruns_do_only_what_changed_whatever_a_profile_says(folder, out):
    write(folder / "config/snakemake/lab/config.yaml", "rerun-triggers: [mtime]\n")
    env = os.environ | {"XDG_CONFIG_HOME": str(folder / "config")}
    assert rerun(folder, env=env | {"SNAKEMAKE_PROFILE": "lab"}) == set()
    changes = "--profile", "lab", "--threshold", "0.4", "--link-threshold", "1"
    assert rerun(folder, *changes, env=env) == {"label-paper", "publish"}
    assert [pair.links for pair in read_pairs(out / "paper/corpus.jsonl")] == [()] * 10


@pytest.mark.parametrize("argument", ["--rerun-triggers=mtime", "--touch"])
def test_options_that_could_keep_an_outdated_result_are_refused(folder, out, argument):
    assert "outdated result" in call(*RUN, "--", argument, cwd=folder, status=2)


def test_a_result_can_be_asked_for_by_name(folder, out, demo):
    (out / "paper/corpus.jsonl").unlink()
    assert rerun(folder, "--", "paper/corpus.jsonl") == {"publish"}
    assert visible(out) == visible(demo)


def test_a_rerun_on_other_input_leaves_nothing_outdated(folder, out):
    write(out / "review.html", "mine")
    rerun(folder, *SIDES, *PAPER)
    assert "the example would replace" in refusal(out)

    edit_in_place(folder / "t/maisho.txt", "です", "だよ")
    write(folder / "2020", record("200101001", BUS))
    options = *SIDES, *PAPER, "--source", "2020"
    assert sum(job.startswith("tokenise") for job in rerun(folder, *options)) == 2
    assert "だよ。" in (out / "paper/corpus.jsonl").read_text("utf-8")
    call(*RUN, *options, "--out", "cold", cwd=folder)
    assert visible(out) == visible(folder / "cold") | {"review.html": b"mine"}
    assert len(RunFolder.open(out).indexes("target")) == 1 and not (out / "refined").exists()


@pytest.mark.parametrize(
    ("key", "steps"),
    [
        ("pairs", {"read_pairs"}),
        ("annotations", {"gather_annotations"}),
        ("reference", {"gather_annotations"}),
        ("user_words", {"tokenise"}),
        ("known_pairs", {"find_candidates paper", "find_candidates refined"}),
        ("model", {"find_candidates refined", "label refined"}),
        ("shipped model", set(STEP_SETTINGS)),
    ],
)
def test_a_step_follows_the_content_of_what_it_reads(tmp_path, monkeypatch, key, steps):
    file = write(tmp_path / "file.json", "old")
    if key == "shipped model":
        monkeypatch.setattr(plan, "PACKAGE", tmp_path)
    config = WorkflowConfig.from_mapping({} if key == "shipped model" else {key: file})

    def digests():
        current = plan.RunPlan(config)
        return {(step, current.digest(step)) for step in STEP_SETTINGS}

    before = digests()
    edit_in_place(file, "old", "new")
    assert {step for step, _ in digests() - before} == steps


def test_a_failed_run_leaves_the_earlier_results_whole(folder, out, demo):
    foreign = annotation(read_records(out / "paper/corpus.jsonl")[0], links=[])
    for side, text in ("source", WHALE), ("target", BUS):
        foreign[side]["sentences"] = [text]
    write_records(folder / "foreign.jsonl", [foreign])
    write(folder / "cut.jsonl", "{")
    write(folder / "bad.txt", b"\0\1\2" * 99)
    for options, message in [  # They fail at ever later jobs.
        (["--pairs", "bad.txt"], "bad.txt"),
        (["--annotations", "cut.jsonl"], "cut.jsonl:1: "),
        (["--annotations", "foreign.jsonl", "--threshold", "0.4"], "another collection"),
        (["--threshold", "1"], "the best similarity scores are"),
    ]:
        printed = call(*RUN, *PAPER, *options, cwd=folder, status=2)
        printed = printed.removeprefix(ON_THE_EXAMPLE)
        assert printed.startswith("Error: ") and message in printed
        assert visible(out) == visible(demo)
    rerun(folder)
    assert visible(out) == visible(demo)


def test_annotations_may_grow_or_move_but_go_only_when_confirmed(folder, out):
    def checked():
        return [pair.checked for pair in read_pairs(out / "paper/corpus.jsonl")]

    first, second, *_ = read_records(out / "paper/corpus.jsonl")
    (folder / "notes").mkdir()
    rerun(folder, *PAPER, "--annotations", "notes")
    assert not {"summaries/paper-corrections.json", "paper/agreement.json"} & visible(out).keys()
    assert "Apply corrections" not in (out / "report.html").read_text("utf-8")

    write_records(folder / "notes/1.jsonl", [annotation(first, links=[])])
    write_records(folder / "notes/2.jsonl", [annotation(second, rejected=True)])
    rerun(folder, *PAPER, "--annotations", "notes")
    assert checked() == [True] + [False] * 6
    assert json.loads((out / "paper/agreement.json").read_text())["agreement"] < 1

    moved = (folder / "notes").rename(folder / "moved")
    output_folder.refuse_losses(WorkflowConfig.from_mapping({"out": out, "annotations": moved}))
    for fewer in {}, {"annotations": moved / "1.jsonl"}, {"reference": moved}:
        assert "would drop the corrections" in refusal(out, **fewer)
    rerun(folder, "--reference", "moved", "--force")
    assert checked() == [False] * 8
    assert "summaries/paper-corrections.json" not in visible(out)


def test_no_round_can_be_left_out_and_the_reference_is_scored_apart(folder, out, demo):
    reviews = shutil.copytree(REVIEWS, folder / "reviews")
    options = "--methods", "refined", "--annotations", "reviews", "--reference", ANNOTATIONS
    printed = call(*RUN, *options, cwd=folder)
    assert visible(out)["refined/agreement.json"] == visible(demo)["refined/agreement.json"]
    assert "agreement with the reference: 0.953 on 13" in printed
    assert "agreement with the annotations: " in printed
    assert "1 disputed" in printed and printed.count("disputed") == 1

    # Every pair of the second round is decided in the first round too.
    assert "round-2-sato.jsonl" in refusal(out, annotations=sorted(reviews.glob("round-1-*")))
    merged = write(folder / "all.jsonl", b"".join(file.read_bytes() for file in reviews.iterdir()))
    output_folder.refuse_losses(WorkflowConfig.from_mapping({"out": out, "annotations": merged}))


@pytest.mark.parametrize("name", ["report.html", "logs/x.log", "simplifier/a", "settings.json"])
def test_a_folder_with_someone_elses_files_is_refused(cli, tmp_path, name):
    file = write(tmp_path / name, "{}")
    assert "did not make this" in cli("run", "--out", tmp_path, status=2).stderr
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [file]


def test_snakemake_refuses_that_folder_too(tmp_path):
    write(tmp_path / "results/report.html", "mine")
    assert "did not make this" in call(*SNAKEMAKE, cwd=tmp_path, status=2)
    assert "Give out=DIR" in call(*SNAKEMAKE, "--directory", "results", cwd=tmp_path, status=2)


def test_files_added_to_the_folder_are_not_the_workflows(folder, out):
    write(out / "simplifier/notes", "mine")
    assert "did not make this" in call(*RUN, "--", "simplifier", cwd=folder, status=2)
    write(out / "refined/agreement-annotations.json", "mine")
    assert "did not make this" in refusal(out)
    write(out / "logs/x.log", "Error: mine")
    rerun(folder, *PAPER)
    for name in "simplifier/notes", "logs/x.log", "refined/agreement-annotations.json":
        assert "mine" in (out / name).read_text()


def test_a_trained_simplifier_replaces_only_the_workflows_own(out, tmp_path):
    config = WorkflowConfig.from_mapping({"out": out})
    for version in "old", "new":
        write(tmp_path / "trained/simplifier.json", version)
        output_folder.replace_simplifier(config, tmp_path / "trained")
        assert (out / "simplifier/simplifier.json").read_text() == version


def test_results_can_be_neither_inputs_nor_annotations(folder, out):
    corpus = out / "paper/corpus.jsonl"
    for key in "annotations", "pairs":
        assert "the workflow rewrites this" in refusal(out, **{key: corpus})
    shutil.copy(ANNOTATIONS, corpus)
    assert "a review file" in call(*RUN, *PAPER, cwd=folder, status=2)
    assert corpus.read_bytes() == ANNOTATIONS.read_bytes()


def test_a_folder_of_0_1_0_opens_and_reruns_and_its_copy_of_the_input_turns_private(out, demo):
    for path in out / output_folder.MARKER, out / output_folder.PUBLISHED, *out.glob("*/candi*"):
        path.unlink()
    stored = json.loads((out / "settings.json").read_text("utf-8"))
    stored["inputs"]["annotations"] = stored["inputs"].pop("reference")
    del stored["pair_by"], stored["digests"]
    write(out / "settings.json", json.dumps(stored))
    write(out / "summaries/paper-corrections.json", (out / "summaries/source.json").read_bytes())
    (out / ".snakemake/work").chmod(0o755)
    assert RunFolder.open(out).record == RunFolder.open(demo).record
    rerun(out.parent)
    assert visible(out) == visible(demo)
    assert {(run / ".snakemake/work").stat().st_mode & 0o777 for run in (out, demo)} == {0o700}


def test_damaged_records_of_a_run_are_named(out):
    write(out / output_folder.MARKER, '{"files": [1]}')
    assert '"files[0]": expected str' in refusal(out)
    edit_in_place(out / "settings.json", '"refined"', '"perfect"')
    with pytest.raises(UserError, match=r'settings.json: "methods\[1\]"'):
        RunFolder.open(out)


def test_a_file_system_without_locks_gets_one_message(tmp_path, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", flock)
    config = WorkflowConfig.from_mapping({"out": tmp_path})
    output_folder.claim(config)
    with pytest.raises(UserError, match="cannot lock files"):
        output_folder.prepare(config, {})
