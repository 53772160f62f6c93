"""Each command ends by naming a next command, which works as printed, also in a second round."""

import shlex
import shutil

import pytest

from corpus_builder import read_annotations
from corpus_builder.commands import COMMANDS
from tests.samples import ANNOTATIONS, ROOT, SOURCE, TARGET, read_records, write_records

RUN, PAIRS, CORPUS = "結果 '1'", "対 $1.jsonl", "-コーパス 1.jsonl"
RELEASE, WITHOUT_TEXT = "公開 1", "本文なし 1"
SIDES = "--source", str(SOURCE), "--target", str(TARGET)


@pytest.fixture(scope="module")
def made(cli, tmp_path_factory):
    """A folder with a corrected run and the other inputs of commands, all with awkward names."""
    folder = tmp_path_factory.mktemp("made")
    checked = write_records(folder / "確認 済.jsonl", read_records(ANNOTATIONS)[:5])
    cli("run", *SIDES, "--annotations", checked, "--out", folder / RUN)
    shutil.copy(folder / RUN / "refined/candidates.jsonl", folder / PAIRS)
    shutil.copy(folder / RUN / "refined/automatic.jsonl", folder / CORPUS)
    cli("release", folder / RUN, "-o", folder / RELEASE)
    cli("release", folder / RUN, "-o", folder / WITHOUT_TEXT, "--without-text")
    return folder


STEPS = [
    ("load", SOURCE, "-o", "記事 {}.jsonl"),
    ("align-articles", *SIDES, "-o", "対 {}.jsonl"),
    ("select-pairs", PAIRS, "-o", "対 {}.jsonl"),
    ("align-sentences", PAIRS, "-o", "対 {}.jsonl"),
    ("label-ops", PAIRS, "-o", "./-対 {}.jsonl"),
    ("report", RUN),
    ("show", RUN),
    ("stats", RUN, "--method", "paper"),
    ("stats", RELEASE),
    ("stats", f"./{CORPUS}"),
    ("review", RUN),
    ("review", RELEASE, "-o", "頁 {}.html"),
    ("sample", RUN, "--size", "2", "-o", "表 {}.xlsx"),
    ("sample", f"./{CORPUS}", "-o", "表 {}.xlsx"),
    ("evaluate", RUN),
    ("train", RUN, "--folds", "0", "-o", "型 1.json"),
    ("release", RUN, "-o", "版 {}"),
    ("release", RUN, "--without-text", "-o", "版 {}"),
    ("export", RUN, "--format", "examples", "-o", "例 {}.jsonl"),
    ("export", RELEASE, "--format", "examples", "-o", "例 {}"),
    ("export", RELEASE, "--format", "parallel", "-o", "例 {}"),
    ("restore", WITHOUT_TEXT, *SIDES, "-o", "復元 {}"),
    ("import-jados", ROOT / "tests/released/0.2.0/jados.json", *SIDES, "-o", "復元 {}.jsonl"),
    ("example", "例 {}"),
]


def test_every_command_is_tried():
    # The tests of the workflow follow `run`. The other three end the path, or are not for users.
    assert COMMANDS.keys() - {step[0] for step in STEPS} == {"run", "sari", "simplifier", "job"}


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step[0])
def test_the_next_command_works_as_printed(cli, made, tmp_path, monkeypatch, step):
    monkeypatch.chdir(shutil.copytree(made, tmp_path / "project"))
    for round_ in 1, 2:
        printed = cli(*(str(word).replace("{}", str(round_)) for word in step)).stderr
        purpose, _, command = printed.splitlines()[-1].partition(": corpus-builder ")
        assert purpose.startswith("Next, to "), printed
        words = shlex.split(command)
        if words[0] != "run":
            cli(*words)
        elif round_ == 2:  # A run is slow, so Snakemake only checks and plans one.
            cli(*words, "--", "--dry-run", "--quiet")


@pytest.mark.parametrize("command", ["label-ops", "align-sentences"])
def test_a_folder_gives_each_pair_once_or_names_restore(cli, made, tmp_path, command):
    expected = sorted(record["id"] for record in read_records(made / CORPUS))
    for number, name in enumerate([RUN, RELEASE]):
        cli(command, made / name, "-o", output := tmp_path / f"{number}.jsonl")
        assert sorted(record["id"] for record in read_records(output)) == expected
    refusal = cli(command, made / WITHOUT_TEXT, "-o", tmp_path / "none.jsonl", status=2).stderr
    assert "corpus-builder restore" in refusal


def test_a_release_serves_as_annotations(made):
    assert len(read_annotations(made / RELEASE)) == 5
