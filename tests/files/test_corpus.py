"""A corpus is named by its file, by a run's folder or by a release."""

import json
import shutil
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import corpus_builder as cb
from corpus_builder.commands import options
from corpus_builder.errors import next_step
from corpus_builder.files.corpus import Corpus
from tests.samples import ANNOTATIONS


def pairs(*ids):
    return [
        cb.Pair(id_, cb.Document(("台風が来た。",)), cb.Document(("台風です。",))) for id_ in ids
    ]


def ids(path, **keywords):
    return [pair.id for pair in cb.read_pairs(path, **keywords)]


def write_run(folder, *methods):
    for method in methods:
        cb.write_pairs(folder / method / "corpus.jsonl", pairs(method))
    record = {"methods": methods, "settings": {}, "inputs": {}, "pair_by": None, "example": False}
    record |= {"versions": {"corpus-builder": "0.2.0"}, "dictionary": "", "digests": {}}
    (folder / "settings.json").write_text(json.dumps(record))


def test_a_run_gives_its_refined_corpus_unless_the_other_is_named(tmp_path):
    write_run(tmp_path, "paper", "refined")
    assert ids(tmp_path) == ["refined"]
    assert ids(tmp_path, method="paper") == ["paper"]


def test_a_corpus_file_knows_its_run_only_in_that_runs_folder(tmp_path):
    write_run(tmp_path, "paper")
    assert Corpus.open(tmp_path / "paper/corpus.jsonl").arguments == [tmp_path]
    for name in "paper/pairs.jsonl", "refined/corpus.jsonl", "mine/corpus.jsonl", "corpus.jsonl":
        assert Corpus.open(tmp_path / name).run is None


def test_another_programs_settings_make_no_run(cli, tmp_path):
    (tmp_path / "settings.json").write_text('{"editor.tabSize": 2}')
    shutil.copy(ANNOTATIONS, tmp_path)
    assert "13" in cli("evaluate", tmp_path).stdout


def test_a_run_of_one_method_gives_that_corpus_and_no_other(tmp_path):
    write_run(tmp_path, "paper")
    assert ids(tmp_path) == ["paper"]
    with pytest.raises(cb.UserError, match="no refined corpus"):
        ids(tmp_path, method="refined")


def test_a_folder_of_splits_gives_them_all_in_order(tmp_path):
    with pytest.raises(cb.UserError, match="neither a finished run nor splits"):
        ids(tmp_path)
    for split in "test", "train", "validation":
        cb.write_pairs(tmp_path / f"{split}.jsonl", pairs(split))
    assert ids(tmp_path) == ["train", "validation", "test"]
    with pytest.raises(cb.UserError, match="needs a run's folder"):
        ids(tmp_path, method="paper")


def test_a_command_says_which_corpus_it_took_and_names_it_again(tmp_path, monkeypatch):
    @click.command(cls=options.GuardedCommand)
    @options.corpus_argument
    @click.option("--other", default="")
    def command(corpus, other):
        options.show_next("go on", "release", *corpus.arguments, "-o", options.unused_path("v{}"))

    monkeypatch.chdir(tmp_path)
    write_run(Path("結果 1"), "paper", "refined")
    Path("v1").mkdir()
    assert CliRunner().invoke(command, ["結果 1", "--method", "paper"]).stderr.splitlines() == [
        "Using the paper corpus, 結果 1/paper/corpus.jsonl",
        "Next, to go on: corpus-builder release '結果 1' --method=paper -o v2",
    ]


def test_a_printed_path_is_never_taken_for_an_option_or_for_shell_code():
    line = next_step("count", "stats", Path("-a"), Path("$(b)"))
    assert line == "Next, to count: corpus-builder stats ./-a '$(b)'"
