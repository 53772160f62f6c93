"""Every path that a command or the library writes passes the guard."""

import shutil
import subprocess
import sys

import click
import pytest

import corpus_builder as cb
from corpus_builder.commands import main
from corpus_builder.commands.options import GuardedCommand, Input, Output
from corpus_builder.files.atomic import atomic_folder
from tests.samples import ANNOTATIONS, EXAMPLE_OPTIONS, ROOT, SOURCE, read_records, write

RELEASED = ROOT / "tests/released/0.1.0"


def commands(group=main, words=()):
    for name in group.list_commands(None):
        if name == "job":  # The workflow guards its own folder.
            continue
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*words, name))
        else:
            yield (*words, name), command


def parameters(command, kind):
    return [parameter for parameter in command.params if isinstance(parameter.type, kind)]


OUTPUTS = [
    pytest.param(words, command, output, id=" ".join([*words, output.name]))
    for words, command in commands()
    for output in parameters(command, Output)
]


def command_line(command, values, folder):
    """`values` by parameter, and something valid for each other one that is required."""
    arguments = []
    for parameter in command.params:
        if parameter not in values and not parameter.required:
            continue
        for number in range(max(parameter.nargs, 1)):
            other = folder / f"{parameter.name}-{number}"
            if isinstance(parameter.type, Input):
                write(other if parameter.type.file_okay else other / "file", "text")
            value = values.get(parameter, other) if number == 0 else other
            arguments += [parameter.opts[0], value] if parameter.opts[0][0] == "-" else [value]
    return arguments


def test_every_path_on_a_command_line_is_an_input_or_an_output():
    for words, command in commands():
        assert isinstance(command, GuardedCommand), words
        for parameter in parameters(command, (click.Path, click.File)):
            assert isinstance(parameter.type, Input | Output), (words, parameter.name)
    assert len(OUTPUTS) > 15


@pytest.mark.parametrize(("words", "command", "output"), OUTPUTS)
def test_no_output_replaces_an_input_even_by_force(cli, tmp_path, words, command, output):
    force = ["--force"] if any(parameter.name == "force" for parameter in command.params) else []
    file = write(tmp_path / "in/file.jsonl", "input")
    for parameter in parameters(command, Input):
        kind = parameter.type
        for given in [file] * kind.file_okay + [file.parent] * kind.dir_okay:
            arguments = command_line(command, {parameter: given, output: file}, tmp_path)
            assert "also an input" in cli(*words, *arguments, *force, status=2).stderr
    assert file.read_text() == "input"


@pytest.mark.parametrize(("words", "command", "output"), OUTPUTS)
def test_no_output_replaces_work_or_another_output(cli, tmp_path, words, command, output):
    models = [] if words == ("train",) else ["model.json"]
    for name in "sheet.xlsx", "sheet.csv", "review.jsonl", *models:
        file = write(tmp_path / "kept", (RELEASED / name).read_bytes())
        arguments = command_line(command, {output: file}, tmp_path)
        assert "already exists" in cli(*words, *arguments, status=2).stderr
        assert file.read_bytes() == (RELEASED / name).read_bytes()
    for other in {*parameters(command, Output)} - {output}:
        arguments = command_line(
            command, dict.fromkeys([output, other], tmp_path / "new"), tmp_path
        )
        assert "two outputs" in cli(*words, *arguments, status=2).stderr


def test_train_replaces_a_model_only_where_it_is_told_to(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = write(tmp_path / "model.json", old := (RELEASED / "model.json").read_bytes())
    assert "is a model" in cli("train", ANNOTATIONS, status=2).stderr
    cli("train", ANNOTATIONS, "--folds", "0", "-o", model)
    assert model.read_bytes() != old


def test_an_input_is_known_through_links(cli, tmp_path):
    dump = write(tmp_path / "dump.txt", next(SOURCE.iterdir()).read_bytes())
    (tmp_path / "in").mkdir()
    (tmp_path / "in/link.txt").symlink_to(dump)
    assert "also an input" in cli("load", tmp_path / "in", "-o", dump, status=2).stderr


def test_paths_that_a_command_derives_are_guarded_too(cli, tmp_path):
    write(tmp_path / "p.candidates.jsonl", (RELEASED / "review.jsonl").read_bytes())
    cli("align-articles", *EXAMPLE_OPTIONS, "-o", tmp_path / "p.jsonl", status=2)
    assert not (tmp_path / "p.jsonl").exists()

    train = write(tmp_path / "ds/train.jsonl", corpus := (RELEASED / "corpus.jsonl").read_bytes())
    options = "--format", "jsonl", "--split", "80/10/10", "-o", train.parent, "--force"
    assert "also an input" in cli("export", train, *options, status=2).stderr
    assert train.read_bytes() == corpus


CORPUS, REVIEW = ((RELEASED / name).read_text("utf-8") for name in ("corpus.jsonl", "review.jsonl"))
WITHDRAWAL = '{"source": {}, "target": {}, "decisions": [{"verdict": "withdraw"}]}\n'


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CORPUS + REVIEW, "utf-8"),
        ("not JSON\n" + REVIEW, "utf-8"),
        (WITHDRAWAL, "utf-8"),
        (REVIEW, "utf-16"),
        (REVIEW, "cp932"),
        ((RELEASED / "sheet.csv").read_text("utf-8-sig"), "utf-8"),
        ((RELEASED / "sheet.csv").read_text("utf-8-sig"), "cp932"),
    ],
    ids=range(7),
)
def test_the_library_keeps_work_however_it_was_saved(tmp_path, text, encoding):
    file = write(tmp_path / "work.txt", content := text.encode(encoding, "replace"))
    with pytest.raises(cb.UserError, match="may be a sheet or a review file"):
        cb.write_pairs(file, [])
    assert file.read_bytes() == content


def test_the_library_keeps_a_simplifier_but_replaces_a_corpus(tmp_path):
    model = shutil.copytree(RELEASED / "simplifier", tmp_path / "model")
    for name in "tokenizer.json", "edits.json":
        with pytest.raises(cb.UserError, match="is a model"):
            cb.write_pairs(write(model / name, "{}"), [])
    for name in "corpus.jsonl", "corrected-corpus.jsonl", "corpus-by-model.jsonl":
        cb.write_pairs(corpus := write(tmp_path / name, (RELEASED / name).read_bytes()), [])
        assert not corpus.read_bytes()


def test_each_stage_replaces_its_own_output(cli, tmp_path):
    for command in ["load", SOURCE], ["label-ops", ANNOTATIONS], ["evaluate", ANNOTATIONS]:
        for _ in range(2):
            cli(*command, "-o", tmp_path / command[0])


def test_an_evaluation_may_be_kept_in_the_folder_of_its_run(cli, tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/0.2.0/run.tar.gz", tmp_path)
    run = tmp_path / "run"
    for _ in range(2):
        cli("evaluate", run, "-o", run / "evaluation.txt")
    assert "also an input" in cli("evaluate", run, "-o", run / "settings.json", status=2).stderr


def test_a_stage_replaces_no_other_kind_of_file(cli, tmp_path):
    stages = [["load", SOURCE], ["label-ops", ANNOTATIONS], ["evaluate", ANNOTATIONS, "--json"]]
    for command in stages:
        cli(*command, "-o", tmp_path / command[0])
    write(tmp_path / "easy.jsonl", '{"title": "バス", "body": "バスが走る。"}\n')
    write(tmp_path / "given.jsonl", '{"id":"1","source":"走行する。","target":"走る。"}\n')
    write(tmp_path / "notes.txt", "mine")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for command in [*stages, ["train", ANNOTATIONS]]:
        for file in before.keys() - {tmp_path / command[0]}:
            assert "already exists, and is not" in cli(*command, "-o", file, status=2).stderr
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_full_disk_gives_one_message_for_a_workbook_too(tmp_path):
    export = sys.executable, "-B", "-m", "corpus_builder", "export", ANNOTATIONS, "-o", "x.xlsx"
    limited = ["sh", "-c", 'ulimit -f 4; exec "$@"', "sh", *export]
    result = subprocess.run(limited, cwd=tmp_path, capture_output=True, text=True)
    assert result.stderr.splitlines() == [
        f"Error: {tmp_path / 'x.xlsx'}: File too large",
        "Check the path, its permissions and the free disk space.",
    ]
    assert result.returncode == 2 and not list(tmp_path.iterdir())


def test_standard_output_is_appended_to(tmp_path):
    script = '{ "$@" && echo {}; } >> all.jsonl; "$@" >> all.jsonl; "$@" | cat >> all.jsonl'
    load = sys.executable, "-m", "corpus_builder", "load", SOURCE, "-o", "/dev/stdout"
    subprocess.run(["sh", "-c", script, "sh", *load], cwd=tmp_path, check=True)
    records = read_records(tmp_path / "all.jsonl")
    assert len(records) == 3 * 29 + 1 and records[29] == {}


def test_a_folder_changes_whole_and_keeps_other_files(tmp_path):
    for name in "a.part", "b.part", "notes":
        write(tmp_path / name, "old")
    with pytest.raises(KeyboardInterrupt), atomic_folder(tmp_path, ["*.part"], "results") as new:
        write(new / "a.part", "new")
        assert len(list(tmp_path.iterdir())) == 3, "a kill would leave a scratch file"
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"] * 3
    with atomic_folder(tmp_path, ["*.part"], "results") as new:
        write(new / "a.part", "new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "a.part": "new",
        "notes": "old",
    }
