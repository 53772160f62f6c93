"""A run's folder remembers its last run, also after it has moved."""

import json
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from corpus_builder import UserError, read_pairs
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.workflow import config as configs
from corpus_builder.workflow import folder as output_folder
from corpus_builder.workflow import messages
from corpus_builder.workflow.plan import RunPlan
from tests.samples import (
    ANNOTATIONS,
    ROOT,
    SOURCE,
    TARGET,
    pair_record,
    read_records,
    write,
    write_records,
)
from tests.workflow.runs import RUN, SIDES, SNAKEMAKE, call, visible

RELEASED = ROOT / "tests/released/0.2.0"


def configure(given):
    """Return a run's configuration, and the lines that say what it took over."""
    lines = []
    return configs.configure(given, lines.append), lines


def finish(**given):
    """Leave what a finished run leaves to be remembered by, without running any job."""
    config, _ = configure(given)
    output_folder.claim(config)
    staged = write(config.out / ".snakemake/staged/settings.json", RunPlan(config).record()).parent
    output_folder.replace_results(config, staged, {})


@pytest.fixture
def project(folder, monkeypatch):
    """The current folder, whose results/ remember a run with annotations and three settings."""
    monkeypatch.chdir(folder)
    write(folder / "1.jsonl", "")
    write(folder / "words.txt", "令和")
    settings = {"threshold": 0.6, "ignore_dates": True, "user_words": "words.txt"}
    finish(source="s", target="t", annotations="1.jsonl", **settings)
    return folder


def test_a_project_that_moves_between_two_rounds_gives_the_same_results(cli, folder, tmp_path):
    first, second, *_ = read_records(ANNOTATIONS)
    write_records(folder / "checked/1.jsonl", [first])
    write(folder / "s/README.txt", "A stray file, which the summaries name.")
    known = tmp_path / "elsewhere/known.csv"
    write(known, f"source_id,target_id\n{first['source']['id']},{first['target']['id']}\n")
    options = "--annotations", "checked", "--threshold", "0.6", "--known-pairs", known
    printed = call(*RUN, *SIDES, *options, cwd=folder)
    assert printed.endswith("how good the corpus is: corpus-builder evaluate results\n")
    call(*RUN[:-1], "review", "results", cwd=folder)

    def second_round(project, cwd):
        write_records(project / "checked/2.jsonl", [second | {"rejected": True}])
        cli("review", project / "results", "-o", project / "results/before.html")
        printed = call(*RUN, project / "results", cwd=cwd)
        assert "Taken over from the last run" in printed and "--threshold 0.6" in printed
        assert "--method refined" not in printed
        commands = re.findall("(?m)^Next, to .*?: corpus-builder (.*)", printed)
        assert [command.split()[0] for command in commands] == ["evaluate"]
        cli("review", project / "results")
        for command in commands:
            cli(*shlex.split(command))
        files = visible(project / "results")
        del files["settings.json"]  # It says how far away the known pairs are.
        return {name: files[name] for name in files if not name.startswith("summaries/")}

    shutil.copytree(folder, copy := tmp_path / "copy")
    stayed = second_round(folder, cwd=tmp_path / "elsewhere")
    shutil.rmtree(folder)
    moved = shutil.move(copy, write(tmp_path / "a/b/c/x", "").with_name("論文 2"))
    assert second_round(moved, cwd=tmp_path / "elsewhere") == stayed
    assert {"refined/corpus.jsonl", "report.html", "review.html", "before.html"} <= stayed.keys()
    ids = [pair.id for pair in read_pairs(moved / "results")]
    assert first["id"] in ids and second["id"] not in ids


def test_only_lower_thresholds_that_give_more_pairs_are_suggested(demo):
    assert "would give 10 at 0.4, 12 at 0.3" in messages.describe_results(demo)
    assert "lower threshold" not in messages.describe_results(demo).partition("[refined]")[2]


def test_a_run_too_large_for_one_page_suggests_a_sheet(demo, monkeypatch):
    monkeypatch.chdir(demo.parent)
    assert messages.describe_results(Path("results")).endswith("corpus-builder review results")
    monkeypatch.setattr(messages, "MAX_PAIRS", 15)
    assert messages.describe_results(Path("results")).endswith("sample results -o sample.xlsx")


def test_options_go_on_top_and_annotations_are_added(project):
    write(project / "2.jsonl", "")
    config, lines = configure({"threshold": "0.75", "annotations": ["2.jsonl", "./1.jsonl"]})
    assert (config.source, config.target) == ((project / "s",), (project / "t",))
    assert config.annotations == (project / "1.jsonl", project / "2.jsonl")
    assert (config.settings.threshold, config.settings.ignore_dates) == (0.75, True)
    assert lines == [
        "Taken over from the last run in results: --source s --target t --user-words words.txt"
        " --ignore-dates --annotations 1.jsonl"
    ]


def test_a_mistyped_folder_is_named_and_repeats_no_other_run(cli, project):
    assert cli("run", "reslts", status=2).stderr.startswith("Error: reslts: holds no run to repeat")


def test_a_remembered_setting_that_has_no_effect_now_is_left_out(project):
    config, lines = configure({"methods": "refined"})
    assert config.settings.threshold == 0.75 and "--threshold" not in lines[0]
    with pytest.raises(UserError, match="threshold has no effect"):
        configure({"methods": "refined", "threshold": 0.6})


def test_one_side_replaces_that_side_and_whole_input_starts_afresh(project):
    config, _ = configure({"target": TARGET})
    assert (config.source, config.target) == ((project / "s",), (TARGET,))
    config, lines = configure({"source": "s", "target": "t", "user_words": "words.txt"})
    assert config.settings.threshold == 0.75 and not config.annotations
    assert lines[0].endswith("not taken over: --annotations 1.jsonl --ignore-dates --threshold 0.6")


def test_a_missing_input_is_named_and_never_gives_way_to_the_example(project):
    (project / "s").rename("hard")
    with pytest.raises(UserError, match=r"/s: the source is not there\n.*--source\.$"):
        configure({"force": True, "source": None})
    (project / "1.jsonl").unlink()
    config, _ = configure({"source": "hard"})
    assert not (config.annotations or config.force)
    (project / "words.txt").unlink()
    with pytest.raises(UserError, match=r"user_words is .*words\.txt"):
        configure({"source": "hard"})


@pytest.mark.parametrize("change", ["copy", "move only the results", "link", "enter"])
def test_inputs_are_found_from_wherever_the_folder_is(project, tmp_path, monkeypatch, change):
    expected, out = project, write(tmp_path / "a/b/x", "").with_name("out")
    if change == "copy":
        expected = shutil.copytree(project, out)
        out = expected / "results"
    elif change == "move only the results":
        (project / "results").rename(out)
    elif change == "link":
        out.symlink_to(project / "results")
        out.with_name("s").mkdir()
    else:
        monkeypatch.chdir("results")
        out = None
    config, _ = configure({"out": out})
    assert config.source == (expected / "s",)
    assert config.settings.user_words == expected / "words.txt"
    assert RunFolder.open(config.out).annotations() == [expected / "1.jsonl"]


def test_an_annotation_file_may_be_edited_after_the_move(project, tmp_path):
    marker = output_folder.Marker.read(project / "results")
    replace(marker, decisions={str(project / "1.jsonl"): ["edited out"]}).write(project / "results")
    out = project.rename(tmp_path / "moved") / "results"
    output_folder.refuse_losses(configure({"out": out})[0])
    (tmp_path / "moved/1.jsonl").unlink()
    with pytest.raises(UserError, match="would drop the corrections"):
        output_folder.refuse_losses(configure({"out": out})[0])


def test_stored_paths_are_relative_to_the_folder(project):
    stored = json.loads(Path("results/settings.json").read_text("utf-8"))
    assert (stored["inputs"]["source"], stored["settings"]["user_words"]) == (
        ["../s"],
        "../words.txt",
    )


def test_a_run_that_never_finished_is_repeated_only_if_none_did(project):
    for out, expected in ("results", 0.6), ("new", 1):
        attempt, _ = configure({"source": "s", "target": "t", "threshold": 1, "out": out})
        output_folder.claim(attempt)
        config, _ = configure({"out": out})
        assert (config.source, config.settings.threshold) == ((project / "s",), expected)


def test_annotations_of_another_run_do_not_start_the_example(tmp_path):
    record = pair_record(["雨だ。"], ["雨です。"], links=[[1, 1]])
    given = {"out": tmp_path / "results", "annotations": [write_records(tmp_path / "a", [record])]}
    with pytest.raises(UserError, match="folder of their run with --out"):
        configure(given)
    assert configure(given | {"annotations": [ANNOTATIONS]})[0].is_example


def test_the_example_is_repeated_as_the_example(folder, monkeypatch):
    monkeypatch.chdir(folder)
    finish(threshold=0.6)
    config, lines = configure({"annotations": ANNOTATIONS})
    assert config.is_example and not config.reference and config.settings.threshold == 0.6
    assert "embedded example" in lines[0]
    with pytest.raises(UserError, match="only one of source and target"):
        configure({"source": "s"})


def test_snakemake_repeats_a_moved_folder_of_0_2_0(tmp_path):
    shutil.unpack_archive(RELEASED / "run.tar.gz", tmp_path)
    for name, copied in {
        "source": SOURCE,
        "target": TARGET,
        "reviews": RELEASED / "reviews",
    }.items():
        shutil.copytree(copied, tmp_path / name)

    def decided():
        return [(pair.id, pair.links, pair.checked) for pair in read_pairs(tmp_path / "run")]

    before = decided()
    assert "--annotations reviews" in call(*SNAKEMAKE, "--config", "out=run", cwd=tmp_path)
    assert decided() == before
    assert "../reviews" in (tmp_path / "run/settings.json").read_text("utf-8")


def test_the_example_can_be_copied_out_but_replaces_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("example").stderr.endswith("run --source example/source --target example/target\n")
    assert Path("example/annotations.jsonl").read_bytes() == ANNOTATIONS.read_bytes()
    mine = write(Path("example/source/mainichi.txt"), "mine")
    assert "already exists" in cli("example", status=2).stderr
    assert mine.read_text() == "mine"
