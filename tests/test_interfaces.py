"""What holds for every command and for the package as a whole."""

import os
import pickle
import subprocess
import sys

import pandas as pd
import pytest

import corpus_builder
from corpus_builder.commands import COMMANDS
from corpus_builder.parallel import available_cores, parallel_map
from tests.samples import ANNOTATIONS, SOURCE


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "job"])
def test_help_has_an_example(cli, name):
    assert f"corpus-builder {name}" in cli(name, "--help").stdout


def test_help_starts_with_the_main_path_and_cuts_off_no_summary(cli):
    listing = cli("--help").stdout.partition("Build a corpus:")[2]
    places = [listing.index(f"\n  {name} ") for name in ("run", "review", "release", "label-ops")]
    assert places == sorted(places)
    assert "..." not in listing + cli("simplifier", "--help").stdout.partition("Commands:")[2]


def test_only_commands_that_read_articles_list_brackets_and_encoding(cli):
    assert "--brackets" in cli("run", "--help").stdout
    assert "--brackets" not in cli("stats", "--help").stdout
    cli("stats", ANNOTATIONS, "--brackets", "all", "--encoding", "utf-8")


def test_version(cli):
    assert corpus_builder.__version__ in cli("--version").stdout


def imported_by(statement):
    program = f"import sys; {statement}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_the_command_line_starts_without_heavy_imports():
    assert not imported_by("import corpus_builder.commands") & {"numpy", "snakemake", "torch"}


def test_the_library_needs_neither_click_nor_snakemake_nor_torch():
    assert not imported_by("from corpus_builder import *") & {"click", "snakemake", "torch"}


def test_records_open_in_pandas(tmp_path):
    pairs = corpus_builder.read_pairs(ANNOTATIONS)
    corpus_builder.write_pairs(tmp_path / "c.jsonl", pairs)
    assert list(pd.read_json(tmp_path / "c.jsonl", lines=True)["id"]) == [p.id for p in pairs]
    assert list(corpus_builder.to_dataframe(pairs)["source.id"]) == [p.source.id for p in pairs]


def test_a_full_disk_gives_a_message_and_keeps_the_old_output(tmp_path):
    (output := tmp_path / "articles.jsonl").write_text(old := '{"id":"1","text":"old"}')
    command = [
        "sh",
        "-c",
        'ulimit -f 4; exec "$@"',
        "sh",
        sys.executable,
        "-B",
        "-m",
        "corpus_builder",
    ]
    result = subprocess.run(
        [*command, "load", SOURCE, "-o", output], capture_output=True, text=True
    )
    assert (result.returncode, output.read_text()) == (2, old)
    assert str(output) in result.stderr and "free disk space" in result.stderr
    assert list(tmp_path.iterdir()) == [output]


@pytest.mark.skipif(available_cores() < 2, reason="workers need two cores")
def test_a_dead_worker_is_an_error():
    with pytest.raises(corpus_builder.UserError, match="a worker process died"):
        list(parallel_map(os._exit, [1, 1], cores=2))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda cb, pairs: cb.write_pairs(pairs, "corpus.jsonl"), "path is a list"),
        (lambda cb, pairs: cb.label_pairs(pairs, "paper", {"threshold": 1}), "settings is a dict"),
        (lambda cb, pairs: cb.label_pairs(pairs[0]), "pairs is a single Pair"),
        (lambda cb, pairs: cb.label_pairs([{"source": "雨。"}]), "pairs holds a dict"),
        (lambda cb, pairs: cb.sample_random(pairs, "5"), "size is a str"),
        (lambda cb, pairs: cb.read_pairs(SOURCE), "neither a finished run nor splits"),
        (lambda cb, pairs: cb.Document("台風が来た。"), "sentences is a single str"),
        (lambda cb, pairs: cb.Document(["雨。"], date="2019-04-02"), "date is a str"),
        (lambda cb, pairs: cb.Pair("p", "雨。", "あめ。"), "source is a str"),
    ],
)
def test_a_wrong_type_is_a_user_error(call, message):
    with pytest.raises(corpus_builder.UserError, match=message):
        call(corpus_builder, corpus_builder.read_pairs(ANNOTATIONS))


def test_numpy_numbers_pass_and_public_functions_can_be_pickled():
    pairs = corpus_builder.read_pairs(ANNOTATIONS)
    assert len(corpus_builder.sample_random(pd.Series(pairs), pd.Series([2])[0])) == 2
    assert pickle.loads(pickle.dumps(corpus_builder.clean_text)) is corpus_builder.clean_text
