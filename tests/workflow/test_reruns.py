"""A rerun equals a cold run, or is refused with the reason."""

import json
import os
import shutil

from corpus_builder import read_pairs
from tests.samples import BUS, ROOT, WHALE, read_records, record, write, write_records
from tests.workflow.runs import PAPER, RUN, SIDES, call, rerun, visible


def annotation(record, **changes):
    return {key: record[key] for key in ("id", "source", "target", "links")} | changes


def test_reruns_do_only_what_changed(folder):
    corpus = folder / "results/paper/corpus.jsonl"
    rerun(folder, *SIDES, *PAPER)
    assert rerun(folder, *SIDES, *PAPER) == set()
    assert rerun(folder, *SIDES, *PAPER, "--link-threshold", "1") == {"label-ops-paper", "report"}
    assert not any(pair.links for pair in read_pairs(corpus))

    write(folder / "2020", record("200101001", BUS))
    changed = rerun(folder, *SIDES, *PAPER, "--source", "2020")
    assert sum(job.startswith("tokenise") for job in changed) == 1


def test_a_profile_in_snakemakes_folder_is_found_and_cannot_keep_an_old_result(folder):
    write(folder / "config/snakemake/lab/config.yaml", "cores: 1\nrerun-triggers: [mtime]\n")
    env = os.environ | {"XDG_CONFIG_HOME": str(folder / "config")}
    rerun(folder, *SIDES, *PAPER, env=env | {"SNAKEMAKE_PROFILE": "lab"})
    changed = rerun(folder, *SIDES, *PAPER, "--profile", "lab", "--threshold", "0.4", env=env)
    assert not any(job.startswith(("tokenise", "find")) for job in changed)
    assert len(read_pairs(folder / "results/paper/corpus.jsonl")) == 10
    for argument in "--rerun-triggers=mtime", "--touch":
        assert "outdated result" in call(*RUN, *SIDES, *PAPER, "--", argument, cwd=folder, status=2)


def test_an_edit_that_keeps_size_and_time_is_noticed(folder):
    rerun(folder, *SIDES, *PAPER)
    status = (dump := next((folder / "t").iterdir())).stat()
    dump.write_bytes(dump.read_bytes().replace("です".encode(), "だよ".encode()))
    os.utime(dump, ns=(status.st_atime_ns, status.st_mtime_ns))
    rerun(folder, *SIDES, *PAPER)
    assert "だよ。" in (folder / "results/paper/corpus.jsonl").read_text("utf-8")


def test_another_shipped_model_under_one_version_is_noticed(folder):
    for name in "corpus_builder", "rules", "profiles":
        shutil.copytree(ROOT / name, folder / "copy" / name)
    shutil.copy(ROOT / "Snakefile", folder / "copy")
    env = os.environ | {"PYTHONPATH": str(folder / "copy")}
    write(folder / "pairs.csv", f"hard,easy\n{BUS},{BUS}\n")
    options = "--pairs", "pairs.csv", "--methods", "refined"
    rerun(folder, *options, env=env)
    model = folder / "copy/corpus_builder/refined/shipped.json"
    model.write_bytes(model.read_bytes() + b"\n")
    assert "label-ops-refined" in rerun(folder, *options, env=env)


def test_nothing_outdated_stays_in_the_folder(folder, demo):
    out = shutil.copytree(demo, folder / "results")
    write(out / "review.html", "mine")
    rerun(folder, *SIDES, *PAPER)
    call(*RUN, *SIDES, *PAPER, "--out", "cold", cwd=folder)
    assert visible(out) == visible(folder / "cold") | {"review.html": b"mine"}
    assert not (out / "refined").exists()

    message = call(*RUN, *SIDES, *PAPER, "--threshold", "1", cwd=folder, status=2)
    assert message.startswith("Error: found no article pairs") and "best similarity" in message
    assert not {"paper/corpus.jsonl", "report.html", "settings.json"} & visible(out).keys()

    refusal = call(*RUN, "--min-probability", "0.7", cwd=folder, status=2)
    assert "the example would replace" in refusal and "--force" in refusal


def test_no_pairs_by_either_method_leaves_no_corpus(folder, demo):
    out = shutil.copytree(demo, folder / "results")
    cut_offs = "--threshold", "1", "--min-probability", "1"
    write(folder / "t/maisho.txt", record("S190402001", "関係のない話です。"))
    assert "found no article pairs" in call(*RUN, *SIDES, *cut_offs, cwd=folder, status=2)
    assert not [name for name in visible(out) if name.endswith(("corpus.jsonl", ".html"))]


def test_faulty_input_leaves_the_earlier_run_whole(folder, demo):
    out = shutil.copytree(demo, folder / "results")
    write(folder / "bad.txt", b"\0\1\2" * 99)
    assert "bad.txt" in call(*RUN, "--source", "bad.txt", "--target", "t", cwd=folder, status=2)
    write(folder / "notes.jsonl", "{")
    faulty = "--annotations", "notes.jsonl", "--threshold", "0.4"
    assert "notes.jsonl:1: not valid JSON" in call(*RUN, *faulty, cwd=folder, status=2)
    assert visible(out) == visible(demo)

    # Annotations of another collection are found out only after the new cut-off is applied.
    foreign = annotation(read_records(out / "paper/corpus.jsonl")[0], links=[])
    for side, text in ("source", WHALE), ("target", BUS):
        foreign[side]["sentences"] = [text]
    write_records(folder / "notes.jsonl", [foreign])
    assert "another collection" in call(*RUN, *faulty, cwd=folder, status=2)
    assert visible(out) == visible(demo)
    rerun(folder, "--threshold", "0.4", "--", "paper/corpus.jsonl")
    assert len(read_pairs(out / "paper/corpus.jsonl")) == 10
    assert not (out / "report.html").exists()


def test_annotations_may_grow_or_move_but_go_only_when_confirmed(folder):
    out, options = folder / "results", (*SIDES, *PAPER)

    def checked():
        return [pair.checked for pair in read_pairs(out / "paper/corpus.jsonl")]

    (folder / "notes").mkdir()
    rerun(folder, *options, "--annotations", "notes")
    assert not {"summaries/paper-corrections.json", "paper/agreement.json"} & visible(out).keys()
    assert "Apply corrections" not in (out / "report.html").read_text("utf-8")

    first, second, *_ = read_records(out / "paper/corpus.jsonl")
    write_records(folder / "notes/1.jsonl", [annotation(first, links=[])])
    rerun(folder, *options, "--annotations", "notes")
    assert checked() == [True] + [False] * 7
    assert json.loads((out / "paper/agreement.json").read_text())["agreement"] < 1
    write_records(folder / "notes/2.jsonl", [annotation(second, rejected=True)])
    rerun(folder, *options, "--annotations", "notes")
    (folder / "notes").rename(folder / "moved")
    rerun(folder, *options, "--annotations", "moved")

    for fewer in (), ("--annotations", "moved/1.jsonl"), ("--reference", "moved"):
        assert "would drop the corrections" in call(*RUN, *options, *fewer, cwd=folder, status=2)
    assert checked() == [True] + [False] * 6
    rerun(folder, *options, "--reference", "moved", "--force")
    assert checked() == [False] * 8
    assert "summaries/paper-corrections.json" not in visible(out)
