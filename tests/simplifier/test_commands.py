import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

pytest.importorskip("torch", reason="needs the simplifier extra")

from corpus_builder.commands import main
from corpus_builder.errors import UserError
from corpus_builder.simplifier import PRESETS, Example, Simplifier, load_model
from corpus_builder.simplifier.dataset import split_examples
from tests.samples import ROOT


@pytest.fixture(scope="module")
def run(cli, trained, write_rows):
    """The lines that a command prints for some sentences."""

    def lines(command, sentences, *options):
        path = write_rows([sentence] for sentence in sentences)
        return cli("simplifier", command, trained, path, *options).stdout.splitlines()

    return lines


@pytest.fixture(scope="module")
def unseen(toy_pairs):
    return [list(side) for side in zip(*toy_pairs[-20:], strict=True)]


def agreement(outputs, expected):
    return sum(a == b for a, b in zip(outputs, expected, strict=True)) / len(expected)


def test_the_norm_is_higher_for_every_hard_sentence(run, unseen):
    hard, simple = (list(map(float, run("difficulty", side))) for side in unseen)
    assert min(hard) > max(simple)


def test_the_level_changes_the_output(run, unseen):
    hard, simple = unseen
    high, low = (max(run("difficulty", side), key=float) for side in unseen)
    assert agreement(run("simplify", hard, "--level", low), simple) >= 0.9
    # With --rewrite-all, it is the decoder that leaves the hard words alone.
    assert agreement(run("simplify", hard, "--level", high, "--rewrite-all"), hard) >= 0.6


def test_the_default_level_and_a_ratio_simplify(run, unseen):
    hard, simple = unseen
    assert agreement(run("simplify", hard), simple) >= 0.9
    assert agreement(run("simplify", hard, "--ratio", 0.65, "--beam", 1), simple) >= 0.9
    assert run("simplify", hard, "--ratio", 1) == hard


def test_an_unseen_name_survives_and_blank_lines_keep_their_place(run):
    outputs = run("simplify", ["", "医師はナイロビで書籍を購入した。", " "])
    assert outputs == ["", "医者はナイロビで本を買った。", " "]


def test_a_line_longer_than_any_in_training_loses_no_sentence(run, unseen):
    hard, _ = unseen
    assert run("simplify", ["".join(hard[:6])], "--rewrite-all") == [
        "".join(run("simplify", hard[:6]))
    ]


def test_without_a_table_a_draft_below_the_floor_gives_way(trained, unseen):
    model, (hard, _) = load_model(trained), unseen
    model = replace(model, table=None)
    assert model.simplify(hard) != hard
    strict = replace(model, floor=0.0)
    assert strict.simplify(hard) == hard
    assert strict.simplify(hard, rewrite_all=True) == model.simplify(hard)


def test_a_model_of_0_1_0_can_be_saved_again(tmp_path):
    old, texts = load_model(ROOT / "tests/released/0.1.0/simplifier"), ["台風が接近した。"]
    old.save(tmp_path)
    saved = load_model(tmp_path)
    assert (saved.table, saved.levels, saved.training) == (None, old.levels, old.training)
    assert saved.revise(texts, rewrite_all=True) == old.revise(texts, rewrite_all=True)


def test_the_files_of_0_2_0_are_written_again_as_they_were(tmp_path):
    stored = ROOT / "tests/released/0.2.0/simplifier"
    load_model(stored).save(tmp_path)
    for name in "edits.json", "model.safetensors":
        assert (tmp_path / name).read_bytes() == (stored / name).read_bytes()
    old, new = (json.loads((path / "simplifier.json").read_bytes()) for path in (stored, tmp_path))
    assert new == old | {"has_edit_table": True}


@pytest.mark.parametrize("kind", [iter, lambda items: pd.Series(items, index=[7, 3])])
def test_texts_and_levels_may_be_any_iterable(trained, unseen, kind):
    model, texts, levels = load_model(trained), unseen[0][:2], [0.7, 2.0]
    assert model.simplify(kind(texts), kind(levels)) == [unseen[1][0], texts[1]]
    assert model.difficulty(kind(texts)) == model.difficulty(texts)
    assert model.estimate(kind(texts)) == model.estimate(texts)


@pytest.mark.parametrize("texts", ["本。", ["本。", None], 3])
def test_what_is_no_list_of_texts_is_refused(trained, texts):
    with pytest.raises(UserError, match="iterable, of str"):
        load_model(trained).simplify(texts)


def test_the_options_have_the_librarys_defaults_and_choices():
    """The commands must state them again, since --help cannot import PyTorch."""
    commands = main.get_command(None, "simplifier").commands
    options = {option.name: option for name in commands for option in commands[name].params}
    for name in "risk", "beam":
        assert options[name].default == Simplifier.revise.__kwdefaults__[name]
    assert list(options["preset"].type.choices) == list(PRESETS)


def test_a_whole_document_is_simplified_like_its_sentences(run, unseen):
    hard, _ = unseen
    assert run("simplify", ["".join(hard * 5)]) == ["".join(run("simplify", hard) * 5)]
    [whole] = map(float, run("difficulty", ["".join(hard * 5)]))
    levels = list(map(float, run("difficulty", hard)))
    assert min(levels) < whole < max(levels)


def test_a_line_without_any_stop_is_simplified(run):
    [output] = run("simplify", ["医師は東京で書籍を購入したが" * 100])
    assert output.count("は東京で") == 100 and "買った" in output


def test_edits_are_shown_with_their_training_pairs(run, toy_pairs):
    training = split_examples([Example(*pair) for pair in toy_pairs[:-20]]).training
    doctors, books, buying = (
        sum(word in each.text for each in training) for word in ("医師", "書籍", "購入")
    )
    assert run("simplify", ["医師は奈良で書籍を購入した。", ""], "--show-edits") == [
        "医者は奈良で本を買った。",
        f"  医師 → 医者 ({doctors} pairs)",
        f"  書籍 → 本 ({books} pairs)",
        f"  購入し → 買っ ({buying} pairs)",
        "",
    ]


def test_a_word_that_no_pair_changes_stays_while_the_rest_is_simplified(run):
    assert run("simplify", ["医師は奈良で書籍を紛失した。"]) == ["医者は奈良で本を紛失した。"]


def test_a_pipe_is_read_like_a_file(trained):
    command = ["simplifier", "simplify", str(trained), "-"]
    line = "医師は奈良で書籍を購入した。\r\n"
    piped = CliRunner().invoke(main, command, input=line.encode("cp932"))
    assert piped.stdout == "医者は奈良で本を買った。\n"
    damaged = CliRunner().invoke(main, command, input=line.encode() * 20 + b"\xff")
    assert damaged.exit_code == 2 and "-:21: " in damaged.stderr


def test_a_lower_risk_makes_fewer_edits(run, unseen):
    assert run("simplify", unseen[0], "--risk", 0.001) == unseen[0]


def test_a_sweep_runs_from_the_sentence_to_its_simple_version(cli, trained, unseen):
    (hard, *_), (simple, *_) = unseen
    lines = cli("simplifier", "sweep", trained, hard, "--steps", 4).stdout.splitlines()
    levels, texts = zip(*(line.split("\t") for line in lines), strict=True)
    assert list(levels) == sorted(set(levels), key=float, reverse=True)
    assert (len(texts), texts[0], texts[-1]) == (4, hard, simple)


def test_evaluate_scores_only_what_training_held_out(cli, trained, pairs_file):
    result = json.loads(cli("simplifier", "evaluate", trained, pairs_file, "--json").stdout)
    assert (result["pairs"], result["skipped"]) == (49, {"seen in training": 931})
    assert result["ranking"]["model"] == {"accuracy": 1, "ndcg": 1, "spearman": pytest.approx(1)}
    systems = result["simplification"]
    assert systems["model"]["sari"] > 90 > 30 > systems["copy"]["sari"]
    assert systems["model"]["content_kept"] > 95
    assert result["sweep"][0]["hard_words"] > result["sweep"][-1]["hard_words"]


@pytest.mark.parametrize(
    "options, has_norm",
    [
        (["--architecture", "level-token"], False),
        (["--architecture", "vector"], True),
        (["--only", "autoencoding"], True),
        (["--only", "simplification"], True),
    ],
)
def test_baselines_join_the_tables(
    cli, trained, toy_pairs, write_rows, tmp_path, options, has_norm
):
    cli("simplifier", "train", write_rows(toy_pairs[:30]), "-o", tmp_path, "--steps", 2, *options)
    test = write_rows(toy_pairs[-3:])
    text = cli("simplifier", "evaluate", trained, test, "--baseline", tmp_path).stdout
    _, ranking, simplification, *_ = text.split("\n\n")
    assert str(tmp_path) in simplification
    assert (str(tmp_path) in ranking) == has_norm


def test_evaluating_on_training_data_is_refused(cli, trained, toy_pairs, write_rows):
    training = split_examples([Example(*pair) for pair in toy_pairs[:-20]]).training
    path = write_rows((each.text, each.simple) for each in training[:3])
    assert "3 seen in training" in cli("simplifier", "evaluate", trained, path, status=2).stderr
    assert cli("simplifier", "evaluate", trained, path, "--include-seen").stdout.startswith(
        "3 pairs"
    )


@pytest.mark.parametrize(
    "line, options, message",
    [
        ("本。", ["--level", "0"], "above 0"),
        ("本。", ["--level", "nan"], "above 0"),
        ("本。", ["--level", "B1"], "no level B1"),
        ("本。", ["--level", "1", "--ratio", "0.5"], "both a level and a ratio"),
        pytest.param("本。" * 50_001, [], "rows.tsv: line 1 has 100,002", id="too long"),
    ],
)
def test_bad_requests_are_refused(cli, trained, write_rows, line, options, message):
    result = cli("simplifier", "simplify", trained, write_rows([[line]]), *options, status=2)
    assert message in result.stderr and not result.stdout
    assert ("rows.tsv" in result.stderr) == (not options)  # A bad option is no fault of the file.


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("model.safetensors", "cut off", "a damaged model"),
        ("edits.json", "{}", "a damaged model"),
        ("tokenizer.json", "{}", "a damaged model"),
        ("simplifier.json", '{"format": 3}', "Upgrade"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(cli, trained, tmp_path, name, content, message):
    shutil.copytree(trained, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_text(content)
    assert message in cli("simplifier", "sweep", tmp_path, "本。", status=2).stderr


def test_the_python_example_of_the_docs_runs(pairs_file, tmp_path, monkeypatch):
    page = (ROOT / "docs/simplifier.md").read_text("utf-8")
    [example] = re.findall(r"(?s)```python\n(.*?)```", page)
    monkeypatch.chdir(tmp_path)
    Path("pairs.tsv").write_bytes(b"".join(pairs_file.read_bytes().splitlines(True)[:30]))
    exec(example.replace("minutes=20", "steps=2"), {})
    assert load_model("model").table
