"""The table of systems: its measures, its files, and how outputs are matched by id."""

import csv
import json

import pytest
import sacrebleu

import corpus_builder as cb
from corpus_builder.evaluation.words import words_in

# Model-written texts.
PAIRS = {
    "rain": (
        [
            "東京で３日、豪雨により3268人が避難した。",
            "河川は氾濫した。",
            "復旧は未定だ。",
            "大阪は晴れた。",
        ],
        ["東京で３日、雨がたくさん降りました。", "３２００人以上がにげました。"],
    ),
    "snow": (
        ["北海道で降雪があり、列車１２本が運休した。"],
        ["北海道で雪が降って、１２本の電車が止まりました。"],
    ),
    "wind": (["強風で樹木が倒壊した。", "負傷者はいない。"], ["強い風で木が倒れました。"]),
}
SOURCES, TARGETS = (["".join(pair[side]) for pair in PAIRS.values()] for side in (0, 1))
OUTPUTS = [
    "京都で3日、雨で3268人がにげた。",
    "北海道で雪が降り、列車が止まった。",
    "風で木が倒れた。",
]
EXAMPLES = [
    {"id": "a", "target_numbers": [1], "source": "書籍を購入した。", "target": "本を買いました。"},
    {
        "id": "a",
        "target_numbers": [2, 3],
        "source": "医師が来訪した。",
        "target": "医者が来ました。",
    },
    {
        "id": "7",
        "target_numbers": [1],
        "source": "児童が転倒した。",
        "target": "子どもが転びました。",
    },
]


@pytest.fixture
def write(tmp_path):
    def write(name, rows):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return path

    return write


@pytest.fixture
def release(write):
    records = [
        {"id": name, "source": {"sentences": hard}, "target": {"sentences": simple}}
        for name, (hard, simple) in PAIRS.items()
    ]
    write("v1/train.jsonl", records[:1])
    write("v1/examples/test.jsonl", EXAMPLES)
    return write("v1/test.jsonl", records).parent


@pytest.fixture
def score(cli):
    def score(split, *outputs):
        options = [word for path in outputs for word in ("--output", path)]
        return json.loads(cli("sari", "--split", split, *options, "--json").stdout)

    return score


def by_id(outputs):
    return [{"id": name, "output": text} for name, text in zip(PAIRS, outputs, strict=True)][::-1]


def figures(row):
    return {name: row[name] for name in row["intervals"]}


def test_without_outputs_the_baselines_are_scored_and_the_empty_one_is_worst(cli, score, release):
    table = score(release)
    assert (table["systems"], table["documents"]) == ({}, 3)
    copy, first, empty = (table["baselines"][key] for key in ("copy", "first_sentences", "empty"))
    assert (copy["facts_kept"], copy["facts_invented"], copy["sentences"]) == (100, 0, 7 / 3)
    assert first["sentences"] == 2 and first["chrf"] > 10
    assert (empty["chrf"], empty["facts_kept"], empty["readability"]) == (0, 0, None)
    assert "minus" not in cli("sari", "--split", release).stdout


def test_lines_and_records_and_other_widths_score_alike(score, release, write):
    narrow = [text.translate(str.maketrans("０１２３", "0123")) for text in TARGETS]
    table = score(release, write("a.txt", TARGETS), write("b.jsonl", by_id(narrow)))
    a, b = table["systems"]["a"], table["systems"]["b"]
    assert figures(a) == figures(b)
    assert (b["bleu"], b["chrf"], b["facts_kept"]) == pytest.approx((100, 100, 100))
    assert a["minus"]["b"]["d_sari"] == {"difference": 0, "interval": [0, 0]}
    assert "norm:nfkc" in table["signature"]
    assert cb.corpus_sari(SOURCES, narrow, [TARGETS]).sari == 100


def test_facts_are_those_of_the_source_that_the_reference_keeps(score, release, write):
    row = score(release, write("a.txt", OUTPUTS))["systems"]["a"]
    # Of 東京, 3日, 3200人以上, 北海道 and 12本, the output keeps three. It has four, with 京都.
    assert (row["facts_kept"], row["facts_invented"]) == (60, 25)


def test_bleu_and_chrf_are_sacrebleus_with_several_references():
    sources = ["The feline reposed upon the rug.", "It poured in Paris all day."]
    outputs = ["The cat sat on the rug.", "It rained in Paris all day."]
    references = [["The cat sat on a mat.", "It rained all day."], ["A cat sat on the rug.", ""]]
    row = cb.score_systems(cb.References.of_texts(sources, references), {"a": outputs}).systems["a"]
    chrf = sacrebleu.CHRF(lowercase=True).corpus_score(outputs, references)
    assert row.bleu == pytest.approx(
        sacrebleu.corpus_bleu(outputs, references, lowercase=True).score
    )
    assert row.chrf == pytest.approx(chrf.score)
    assert row.sari == cb.corpus_sari(sources, outputs, references).sari
    assert row.readability is None
    assert row.words == sum(len(words_in(text, "en")) for text in outputs) / 2


def test_one_system_keeps_the_keys_of_0_2_0(score, release, write):
    table = score(release, write("a.txt", OUTPUTS))
    assert table.items() > table["systems"]["a"].items()
    gap = table["differences"]["first_sentences"]
    assert gap["difference"] == table["d_sari"] - table["baselines"]["first_sentences"]["d_sari"]
    assert cb.split_sari(cb.read_pairs(release / "test.jsonl"), OUTPUTS).d_sari == table["d_sari"]


def test_files_of_one_name_and_a_file_named_like_a_baseline_are_told_apart(score, release, write):
    paths = write("x/out.txt", OUTPUTS), write("y/out.txt", TARGETS), write("empty.txt", SOURCES)
    table = score(release, *paths)
    assert list(table["systems"]) == [str(paths[0]), str(paths[1]), "empty"]
    assert figures(table["systems"]["empty"]) == figures(table["baselines"]["copy"])


@pytest.mark.parametrize(
    ("ids", "message"),
    [
        (["rain"], "a.jsonl: 2 missing ids: snow, wind\n"),
        (["rain", "snow", "wind", "hail"], "a.jsonl: 1 unknown id: hail\n"),
        (["rain", "rain", "snow", 5], "1 missing id: wind; 1 unknown id: 5; 1 repeated id: rain\n"),
        ([*PAIRS, *range(12)], "12 unknown ids: 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, …\n"),
        ([], "3 missing ids"),
        (["rain", None], 'a.jsonl:2: "id": expected'),
    ],
)
def test_ids_that_do_not_fit_are_named(cli, release, write, ids, message):
    path = write("a.jsonl", [{"id": name, "output": "雨。"} for name in ids])
    assert message in cli("sari", "--split", release, "--output", path, status=2).stderr


def test_examples_are_found_by_their_numbers_or_in_their_pairs_order(score, release, write):
    records = [example | {"output": example["target"]} for example in EXAMPLES]
    bare = [{"id": 7, "output": records[2]["output"]}]
    bare += [{"id": "a", "output": record["output"]} for record in records[:2]]
    lines = [example["target"] for example in EXAMPLES]
    files = write("a.jsonl", records[::-1]), write("b.jsonl", bare), write("c.txt", lines)
    table = score(release / "examples", *files)
    assert [row["chrf"] for row in table["systems"].values()] == [100] * 3
    assert table["sentences"] == 3
    test = cb.References.of_examples(EXAMPLES)
    with pytest.raises(cb.UserError, match=r"mine: 1 missing id: a \[2, 3\]; 1 repeated id: a \[1"):
        cb.score_systems(test, {"mine": [records[0], records[0], records[2]]})


def test_csv_and_latex_hold_the_table_and_replace_nothing_unasked(cli, release, write, tmp_path):
    sheet, floats = tmp_path / "table.csv", tmp_path / "table.tex"
    command = "sari", "--split", release, "--output", write("my_model.txt", OUTPUTS), "--json"
    command += "--csv", sheet, "--latex", floats
    table = json.loads(cli(*command).stdout)
    rows = {row["system"]: row for row in csv.DictReader(sheet.read_text("utf-8").splitlines())}
    found = [float(rows["my_model"][f"chrf{end}"]) for end in ("", "_low", "_high")]
    assert found == pytest.approx([table["chrf"], *table["intervals"]["chrf"]])
    gap = float(rows["my_model minus (copy)"]["d_sari"])
    assert gap == pytest.approx(table["differences"]["copy"]["difference"])
    assert rf"my\_model & {table['d_sari']:.2f} " in floats.read_text("utf-8")
    assert "--force" in cli(*command, status=2).stderr
    cli(*command, "--force")
