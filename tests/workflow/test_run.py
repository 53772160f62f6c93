"""What a run makes of each kind of input, and where it can run."""

import json
import os
import sys

import pytest

from corpus_builder import UserError, align_articles, label_pairs, read_pairs
from corpus_builder.articles.discs import RECORD_START
from tests.samples import BUS, SOURCE, TARGET, WHALE, read_records, write, write_records
from tests.workflow.runs import (
    PAPER,
    RUN,
    SNAKEMAKE,
    annotation,
    call,
    rerun,
    visible,
)

TABLE = f"hard,easy,genre\n{WHALE},クジラの化石が見つかった。,u1\n{BUS},自動運転のバスが走る,u2\n"


@pytest.mark.parametrize("method", ["paper", "refined"])
def test_the_demo_gives_what_the_library_gives(demo, method):
    selection = align_articles(SOURCE, TARGET, method)
    assert read_pairs(demo / method / "corpus.jsonl") == label_pairs(selection.pairs, method)
    assert read_pairs(demo / method / "candidates.jsonl") == list(selection.candidates)
    assert read_pairs(demo / method / "pairs.jsonl") == selection.pairs
    assert len(selection.candidates) == 16
    assert json.loads((demo / method / "agreement.json").read_text())["pairs"] == 13
    assert json.loads((demo / "settings.json").read_text())["dictionary"] == "ipadic 1.0.0"
    assert "Table 6" in (demo / "report.html").read_text("utf-8")


def test_label_pairs_takes_any_iterable_of_pairs(demo):
    pairs = read_pairs(demo / "paper/pairs.jsonl")
    assert label_pairs(iter(pairs)) == read_pairs(demo / "paper/corpus.jsonl")
    with pytest.raises(UserError, match="pairs holds a str"):
        label_pairs(["台風が来た。"], "refined")


def test_a_table_of_pairs_needs_no_home_and_gives_what_label_ops_gives(cli, folder):
    home = write(folder / "home", "a file, so that not even root can write below it")
    env = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    table, out = write(folder / "pairs.csv", TABLE + "消す行。,消す。,u3\n"), folder / "results"
    cli("label-ops", table, "-o", direct := folder / "direct.jsonl")
    whale, _, deleted = read_records(direct)
    notes = [annotation(whale, links=[[2, 1]]), annotation(deleted)]
    corrections = "--annotations", write_records(folder / "notes.jsonl", notes)

    write(table, TABLE, "cp932")
    options = "--pairs", "pairs.csv", "--encoding", "cp932", *corrections
    for extra in (), ("--", "--report", "r.html"):
        call(*RUN, *options, *extra, cwd=folder, env=env | {"HOME": home})
    assert {"report.html", "r.html"} <= visible(out).keys()
    agreement = json.loads(visible(out)["paper/agreement.json"])
    assert agreement["measured_on"]["annotated"] == 1  # The deleted row is not scored either.
    for method in "paper", "refined":
        cli("label-ops", table, "--method", method, *corrections, "-o", direct)
        records = read_records(out / method / "corpus.jsonl")
        assert [(r["genre"], r["links"]) for r in records] == [("u1", [[2, 1]]), ("u2", [[1, 1]])]
        assert read_records(direct) == records

    printed = call(*RUN, *options, "--complete-only", *PAPER, cwd=folder)
    assert "dropped 1: a sentence does not end in" in printed
    assert len(read_records(out / "paper/corpus.jsonl")) == 1


def test_snakemake_pairs_file_names_and_reports_what_is_left_over(tmp_path):
    for name, text in {"a/whale": WHALE, "a/bus": BUS, "b/whale": WHALE[:22]}.items():
        write(tmp_path / f"{name}.txt", text)
    config = "source=a", "target=b", "pair_by=id", "methods=paper"
    assert "bus" in call(*SNAKEMAKE, "--config", *config, cwd=tmp_path)
    (pair,) = read_pairs(tmp_path / "results/paper/corpus.jsonl")
    assert (pair.source.id, pair.target.id, pair.links) == ("whale", "whale", ((1, 1),))


def test_snakemake_pairs_the_lines_of_two_files(tmp_path):
    write(tmp_path / "a.comp", f"{WHALE}\n{BUS}\n")
    write(tmp_path / "a.simp", f"{WHALE[:22]}\n{BUS}\n")
    config = "source=a.comp", "target=a.simp", "pair_by=line", "methods=paper"
    call(*SNAKEMAKE, "--config", *config, cwd=tmp_path)
    pairs = read_pairs(tmp_path / "results/paper/corpus.jsonl")
    assert [(pair.id, pair.links[0]) for pair in pairs] == [
        ("a.simp-1", (1, 1)),
        ("a.simp-2", (1, 1)),
    ]


def test_known_and_rescued_pairs_join_the_corpus_with_the_inputs_text(folder, out):
    candidates = read_records(out / "paper/candidates.jsonl")
    known, rescued, edited, *_ = [pair for pair in candidates if pair["similarity"] < 0.75]
    ids = f"{known['source']['id']},{known['target']['id']}"
    write(folder / "known.csv", f"source_id,target_id\n{ids}\n")
    notes = [annotation(pair | {"links": [[1, 1]]}) for pair in (rescued, edited)]
    notes[0]["source"] = rescued["source"] | {"email": "private@example.com"}
    notes[1]["source"]["sentences"][0] = "入力にはない文だ。"
    write_records(folder / "notes.jsonl", notes)
    rerun(folder, *PAPER, "--known-pairs", "known.csv", "--annotations", "notes.jsonl")
    corpus = read_records(out / "paper/corpus.jsonl")
    assert [pair["id"] for pair in corpus if pair.get("known")] == [known["id"]]
    assert len(corpus) == 10 and corpus[-1]["source"] == rescued["source"]
    assert b"private@" not in visible(out)["paper/corpus.jsonl"]


def test_a_cluster_job_gets_the_cores_asked_for_and_more_of_the_rest_on_a_retry(tmp_path):
    printed = call(*RUN, *PAPER, "--cores", "64", "--", "-n", "--attempt", "2", cwd=tmp_path)
    search = printed.partition("rule find_candidates:")[2].partition("rule label:")[0]
    assert "threads: 64" in search
    assert "runtime=120" in search and f"mem_mb={2 * (1000 + 64 * 400)}," in search


def test_a_missing_executor_is_refused_with_its_install_command(cli, tmp_path):
    profile = write(tmp_path / "lab/config.yaml", "executor: lsf\n").parent
    printed = cli("run", "--profile", profile, "--out", tmp_path / "out", status=2).stderr
    assert "pip install snakemake-executor-plugin-lsf" in printed


def test_any_split_into_files_and_an_executor_give_the_same_bytes(tmp_path, demo):
    options = []
    for side, dumps in ("source", SOURCE), ("target", TARGET):
        records = next(dumps.iterdir()).read_text("utf-8").split(RECORD_START)[1:]
        for part in 1, 0:
            text = "".join(RECORD_START + record for record in records[part::2][::-1])
            options += [f"--{side}", write(tmp_path / f"{side}{part}", text, "utf-16")]
    cluster = "--executor", "cluster-generic", "--cluster-generic-submit-cmd", "sh", "--jobs", "9"
    fast = "--seconds-between-status-checks", "1"
    call(*RUN, *options, *PAPER, "--", *cluster, *fast, cwd=tmp_path)
    assert (
        visible(tmp_path / "results")["paper/corpus.jsonl"] == visible(demo)["paper/corpus.jsonl"]
    )


def test_windows_is_told_to_use_wsl(cli, monkeypatch, tmp_path):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        result = cli("run", "--out", tmp_path / "out", status=2)
    assert "needs WSL" in result.stderr


def test_a_bad_config_is_refused_before_any_job(folder):
    message = call(*SNAKEMAKE, "--config", "treshold=0.5", cwd=folder, status=2)
    assert "unknown setting treshold" in message and not (folder / "results").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--methods paper,best", "method is 'best'"),
        ("--source s", "only one of source and target"),
        ("--source s --target t --out s/out", "inside the input"),
        ("--pairs s --source s --target t", "pairs need no source"),
        ("--pair-by id", "pair_by needs a source and a target"),
        ("--out \udc96\udc88", "not UTF-8"),
        ("--profile nowhere", "no such profile"),
        ("--methods refined --threshold 0.999", "Give --min-probability instead"),
        ("--methods refined --threshold 0.75", "threshold has no effect"),
        ("--methods refined --link-threshold 0.5", "with only the refined method"),
        ("--pairs s --window-days 3", "on documents that are already paired"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(
    cli, folder, monkeypatch, options, message
):
    monkeypatch.chdir(folder)
    assert message in cli("run", *options.split(), status=2).stderr
    assert sorted(path.name for path in folder.rglob("*") if path.is_dir()) == ["s", "t"]


def test_pairing_needs_no_system_call_that_windows_lacks(monkeypatch):
    for name in "pread", "fork", "killpg":
        monkeypatch.delattr(os, name)
    assert len(align_articles(SOURCE, TARGET).pairs) == 8
