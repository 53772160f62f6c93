import json
from dataclasses import replace

import pytest

pytest.importorskip("torch", reason="needs the simplifier extra")

import random
from collections import Counter

import torch

from corpus_builder.errors import UserError
from corpus_builder.simplifier import PRESETS, Example, Recipe, load_model, train
from corpus_builder.simplifier.dataset import split_examples
from corpus_builder.simplifier.training import loop
from corpus_builder.simplifier.training.trainer import prepare_training

SMALL = PRESETS["small"]
TINY = replace(SMALL, shape=replace(SMALL.shape, layers=1, width=32, feed_forward=32))


@pytest.fixture(scope="module")
def examples(toy_pairs):
    return [Example(*pair) for pair in toy_pairs[:40]]


def same_weights(first, second):
    return all(map(torch.equal, first.network.parameters(), second.network.parameters()))


def test_an_interrupted_training_resumes_to_the_same_model(examples, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_REPORT_SECONDS", 0)
    monkeypatch.setattr(loop, "_SAVING_SHARE", float("inf"))
    recipe, folder, messages = Recipe(TINY, steps=12), tmp_path / "model", []

    def interrupt(message):
        if message.startswith("simplification") and "step 6," in message:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(examples, folder, recipe, log=interrupt)
    assert [path.suffix for path in tmp_path.iterdir()] == [".checkpoint"]

    [checkpoint] = tmp_path.iterdir()
    whole = checkpoint.read_bytes()
    checkpoint.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(UserError, match="a damaged checkpoint"):
        train(examples, folder, recipe)
    checkpoint.write_bytes(whole)

    other_seed = train(examples, tmp_path / "other", replace(recipe, seed=1))
    train(examples, folder, recipe, log=messages.append)
    assert "step 6," in next(message for message in messages if "loss" in message)
    assert same_weights(load_model(folder), train(examples, recipe=recipe))
    assert not same_weights(load_model(folder), other_seed)
    assert not list(tmp_path.glob("*.checkpoint"))


def test_a_stage_that_stops_improving_ends_early(examples, monkeypatch):
    monkeypatch.setattr(loop, "_MIN_STEPS_PER_CHECK", 3)
    stuck = replace(TINY, autoencoding=replace(TINY.autoencoding, learning_rate=0, patience=2))
    model = train(examples, recipe=Recipe(stuck, stages=("autoencoding",), steps=1000))
    [stage] = model.training["stages"]
    assert (stage["steps"], stage["stopped_early"]) == (9, True)


def test_given_labels_set_the_scale(cli, toy_pairs, write_rows, tmp_path):
    # Only the labels say that sentences with a time are the hard ones.
    rows = [(simple, "C1" if "、" in simple else "A2") for _, simple in toy_pairs[:300]]
    cli("simplifier", "train", write_rows(rows[:250]), "-o", tmp_path, "--steps", 25)
    printed = cli("simplifier", "evaluate", tmp_path, write_rows(rows[250:]), "--json").stdout
    assert json.loads(printed)["correlation"]["model"]["pearson"] > 0.9
    model = load_model(tmp_path)
    easy, hard = model.difficulty(["先生は東京で本を買った。", "今日、先生は東京で本を買った。"])
    assert easy < model.level("b1") < hard


def save_tiny_bert(folder, toy_pairs, dtype=torch.float32):
    """Save an encoder that reads the toy language letter by letter, and return it with a recipe."""
    from transformers import BertConfig, BertModel, BertTokenizerFast

    letters = sorted({letter for pair in toy_pairs for letter in "".join(pair)})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *("##" + x for x in letters)]
    (folder / "vocab.txt").write_text("\n".join(tokens), "utf-8")
    BertTokenizerFast.from_pretrained(folder, do_lower_case=False).save_pretrained(folder)
    bert = BertModel(
        BertConfig(
            vocab_size=len(tokens), hidden_size=24, num_hidden_layers=1, intermediate_size=32
        )
    )
    bert.to(dtype).save_pretrained(folder)
    recipe = Recipe.from_options("paper", encoder=str(folder), steps=2)
    shape = replace(recipe.preset.shape, layers=1, feed_forward=32)
    return bert, replace(recipe, preset=replace(recipe.preset, shape=shape))


def test_a_model_from_a_bfloat16_encoder_can_be_evaluated(cli, toy_pairs, write_rows, tmp_path):
    _, recipe = save_tiny_bert(tmp_path, toy_pairs, torch.bfloat16)
    model = train([Example(*pair) for pair in toy_pairs[:10]], tmp_path / "model", recipe)
    assert same_weights(load_model(tmp_path / "model"), model)
    result = cli("simplifier", "evaluate", tmp_path / "model", write_rows(toy_pairs[-2:]), "--json")
    assert json.loads(result.stdout)["pairs"] == 2


def test_the_paper_preset_trains_the_encoder_that_it_is_given(toy_pairs, tmp_path):
    bert, recipe = save_tiny_bert(tmp_path, toy_pairs)
    model = train([Example(*pair) for pair in toy_pairs[:10]], tmp_path / "model", recipe)
    before, after = bert.get_input_embeddings().weight, model.network.encoder.embedding.weight
    assert torch.allclose(before, after, atol=1e-4) and not torch.equal(before, after)
    assert load_model(tmp_path / "model").difficulty(["本"]) == model.difficulty(["本"])

    english = [Example(f"It poured {n}.", f"It rained {n}.") for n in range(10)]
    with pytest.raises(UserError, match="cannot read 100% of the tokens"):
        train(english, recipe=recipe)
    # Japanese examples get the preset's other encoder.
    either = replace(recipe.preset, encoder="missing", japanese_encoder=str(tmp_path))
    messages = []
    pairs = [Example(*pair) for pair in toy_pairs[:10]]
    train(pairs, recipe=replace(recipe, preset=either), log=messages.append)
    assert f"starting from {tmp_path}" in messages


def test_examples_may_be_any_iterable_of_examples(examples):
    recipe, few = Recipe(TINY, steps=1), examples[:12]
    listed = train(few[:9], recipe=recipe, validation=few[9:])
    assert same_weights(train(iter(few[:9]), recipe=recipe, validation=iter(few[9:])), listed)
    with pytest.raises(UserError, match="examples holds a tuple"):
        train([("書籍。", "本。")])


def test_the_first_stage_runs_only_where_it_adds_something(examples):
    def stages(examples, preset=TINY):
        model = train(examples, recipe=Recipe(preset, steps=2))
        return [stage["stage"] for stage in model.training["stages"]]

    both, few = ["autoencoding", "simplification"], examples[:20]
    assert stages(few) == ["simplification"]
    assert stages([*few, Example("猫が眠る。")]) == both
    assert stages(few, replace(TINY, shape=replace(TINY.shape, architecture="vector"))) == both


def test_the_papers_first_stage_has_the_single_sentences_alone_and_balanced(examples):
    singles = [Example(f"文{n}。", label=1 if n % 10 else 5) for n in range(400)]
    recipe = Recipe(replace(TINY, shortcuts=False))
    _, [plan, _], _ = prepare_training(split_examples(examples + singles), recipe, print)
    first, (_, checks, _) = plan.data, plan.validate.args
    assert Counter(each.label for each in checks.examples) == {1: 10, 5: 10}
    assert set(first.examples) == set(singles) - set(checks.examples)
    epoch = first.epoch("autoencoding", False, random.Random(0))
    assert list(Counter(item.source_level for item in epoch).values()) == [190, 190]


def test_only_a_model_is_replaced_and_only_by_force(cli, toy_pairs, write_rows, tmp_path):
    command = "simplifier", "train", write_rows(toy_pairs[:10]), "--steps", 2, "-o"
    folder = tmp_path / "model"
    cli(*command, folder)
    (folder / "notes.txt").write_text("mine")
    assert "--force" in cli(*command, folder, status=2).stderr
    assert "not a model" in cli(*command, tmp_path, "--force", status=2).stderr
    cli(*command, folder, "--force", "--seed", 5)
    assert load_model(folder).training["seed"] == 5
    assert sorted(path.name for path in folder.iterdir()) == [
        *("edits.json", "model.safetensors", "notes.txt", "simplifier.json", "tokenizer.json")
    ]


@pytest.mark.parametrize(
    "rows, message",
    [
        ([("書籍。", "本。")], "too little"),
        ([(f"本{n}。", f"本{n}。") for n in range(20)], "too little"),
        ([(f"本{n}。", "B1") for n in range(20)], "every label is 3"),
        ([(f"書籍{n}。" * 300, "本。") for n in range(20)], "too long"),
    ],
)
def test_examples_that_teach_nothing_are_refused(cli, write_rows, tmp_path, rows, message):
    result = cli("simplifier", "train", write_rows(rows), "-o", tmp_path / "model", status=2)
    assert message in result.stderr
    assert not list(tmp_path.iterdir())


def test_no_article_or_source_is_in_two_parts():
    examples = [Example(f"hard {n % 190}", f"easy {n}", article=f"a{n // 4}") for n in range(200)]
    split = split_examples(examples)
    parts = split.training, split.validation, split.test
    for key in "article", "text":
        values = [{getattr(example, key) for example in part} for part in parts]
        assert all(values) and sum(map(len, values)) == len(set.union(*values))
    assert set(split_examples(examples[::-1]).test) == set(split.test)
