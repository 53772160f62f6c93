import csv

import corpus_builder as cb
from corpus_builder.records import Alignment, Document, Pair
from tests.samples import with_verdict


def pairs_of(texts):
    return [
        Pair(
            str(n),
            Document((hard,)),
            Document((simple,)),
            alignment=Alignment(((1, 1),)),
        )
        for n, (hard, simple) in enumerate(texts)
    ]


def lexicon(tmp_path, *texts):
    pairs = pairs_of(texts)
    (tmp_path / "lexicon.tsv").unlink(missing_ok=True)
    cb.export_pairs(pairs, tmp_path / "lexicon.tsv", "lexicon")
    with (tmp_path / "lexicon.tsv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file, delimiter="\t")
    assert header == [
        "hard",
        "simple",
        "count",
        "occurrences",
        "probability",
        "share",
        "example_ids",
    ]
    return rows


DEATHS = [
    ("船長が死亡した。", "船長が亡くなりました。"),
    ("隣の人が死亡しています。", "隣の人が亡くなっています。"),
    ("庭の木の下で猫が死亡した。", "庭の木の下で猫が死んだ。"),
    ("死亡の知らせが来た。", "死亡の知らせが来ました。"),
]


def test_inflections_count_as_one_entry_and_a_single_use_is_left_out(tmp_path):
    assert lexicon(tmp_path, *DEATHS) == [
        ["死亡", "亡くなる", "2", "4", "0.5", "0.6667", '["0", "1"]']
    ]


def test_rejected_and_repeated_pairs_are_no_evidence(tmp_path):
    assert cb.lexicon_of(with_verdict(pair, "reject") for pair in pairs_of(DEATHS)) == []
    assert lexicon(tmp_path, *DEATHS[:1] * 5) == []


def test_names_numbers_opposites_and_moved_words_are_no_entries(tmp_path):
    changes = [
        ("大阪に着いた。", "京都に着いた。"),
        ("３人が走る。", "５人が走る。"),
        ("会を欠席する。", "会を開かない。"),
        ("犬と遠くの猫が鳴く。", "猫と遠くの犬が鳴く。"),
    ]
    texts = [(day + hard, day + simple) for hard, simple in changes for day in ("朝、", "夜、")]
    assert lexicon(tmp_path, *texts) == []


def test_half_of_a_phrase_is_no_entry(tmp_path):
    texts = [(f"{who}は読書をする。", f"{who}は本を読む。") for who in ("父", "母")]
    texts += [(f"{n}時に掃除をする。",) * 2 for n in range(30)]
    assert [row[:3] for row in lexicon(tmp_path, *texts)] == [["読書", "本を読む", "2"]]


def test_a_replacement_that_moves_is_an_entry_with_its_examples():
    texts = [(f"およそ{n}人が歩いた。", f"{n}人ぐらいが歩いた。") for n in range(10, 15)]
    [entry] = cb.lexicon_of(pairs_of(texts))
    assert (entry.hard, entry.simple, entry.count) == ("およそ", "ぐらい", 5)
    assert entry.example_ids == ("0", "1", "2")
