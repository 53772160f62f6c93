"""Text, rows and columns come from the input, whatever the annotations hold."""

import csv
import random
from dataclasses import replace

import pytest

import corpus_builder as cb
from corpus_builder.annotations.corrections import match_decisions, no_other_articles
from tests.annotations.pairs import decision_record
from tests.samples import read_records, with_verdict, write_records

HARD = ("山田花子さん（４５）が店を開いた。", "店は駅前にある。", "朝八時から営業する。")
SIMPLE = ("山田花子さんが店を開きました。", "朝八時から開いています。")
LINKS = cb.Alignment(((1, 1), (3, 2)))


def pair(hard=HARD, simple=SIMPLE, alignment=LINKS, name="p"):
    return cb.Pair(name, cb.Document(hard), cb.Document(simple), alignment=alignment)


def correct(corpus, annotation):
    summary = cb.Summary("corrections", "pairs")
    return list(cb.apply_corrections(corpus, [with_verdict(annotation)], summary)), summary


def write_table(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


@pytest.mark.parametrize(
    "cleaned",
    [
        ("山田花子さんが店を開いた。", *HARD[1:]),
        ("山田花子（やまだはなこ）さん（45）が店を開いた。", *HARD[1:]),
        (HARD[0], "店は 駅前（えきまえ）にある。", "【山川一郎】朝八時から営業する。"),
    ],
)
def test_a_decision_applies_to_the_same_text_cleaned_otherwise(cleaned):
    [result], summary = correct([pair(cleaned, alignment=cb.Alignment())], pair())
    assert (result.source.sentences, result.links, result.checked) == (cleaned, LINKS.links, True)
    assert summary.details["outdated"] == 0


def test_an_annotators_boundaries_cut_the_inputs_text():
    seen = ("山田花子さん（４５）が店を開いた。店は", "駅前にある。", HARD[2])
    now = (
        "山田花子（やまだはなこ）さんが店を開いた。",
        "店（みせ）は駅前（えきまえ）にある。",
        HARD[2],
    )
    [result], _ = correct([pair(now)], pair(seen))
    assert result.source.sentences == (f"{now[0]}店（みせ）は", "駅前（えきまえ）にある。", HARD[2])


def test_links_are_renumbered_when_cleaning_removes_a_whole_sentence():
    seen = pair((HARD[0], "（写真は店の前）", *HARD[1:]), alignment=cb.Alignment(((2, 1), (4, 2))))
    [result], _ = correct([pair()], seen)
    assert (result.source.sentences, result.links) == (HARD, ((3, 2),))


def test_a_decision_is_not_offered_on_a_like_pair_of_another_name():
    other = pair((*HARD[:2], "夜まで営業する。"), name="q")
    [outdated] = match_decisions([other], [with_verdict(pair())]).outdated
    assert outdated.pair is None


def with_article_ids(pair, number=1):
    source, target = replace(pair.source, id=f"s{number}"), replace(pair.target, id=f"t{number}")
    return replace(pair, id=f"s{number}-t{number}", source=source, target=target)


@pytest.mark.parametrize(("annotator", "outdated"), [("佐藤", 0), ("鈴木", 1)])
def test_deciding_again_on_changed_text_is_no_dispute(tmp_path, annotator, outdated):
    before = with_article_ids(pair())
    now = with_article_ids(pair((f"昨日、{HARD[0]}", *HARD[1:]), alignment=cb.Alignment(((1, 1),))))
    records = [
        decision_record(before, "accept", "first", annotator="佐藤"),
        decision_record(now, "accept", "second", annotator=annotator),
    ]
    annotations = cb.read_annotations(write_records(tmp_path / "review.jsonl", records))
    assert [annotation.disputed for annotation in annotations] == [False, False]
    summary = cb.Summary("corrections", "pairs")
    [result] = cb.apply_corrections([now], annotations, summary)
    assert (result.checked, result.links) == (True, ((1, 1),))
    assert summary.details["outdated"] == outdated


def test_a_deleted_row_with_article_ids_stays_deleted_outside_a_run(tmp_path):
    kept, deleted = with_article_ids(pair(SIMPLE, HARD[1:], None), 2), with_article_ids(pair())
    record = decision_record(deleted, "accept", "first", started_from="paper")
    annotations = cb.read_annotations(write_records(tmp_path / "review.jsonl", [record]))
    assert list(cb.apply_corrections([kept], annotations)) == [kept]
    found_by_a_search = replace(kept, similarity=0.8)
    assert len(list(cb.apply_corrections([found_by_a_search], annotations))) == 2


@pytest.mark.parametrize("name", ["p", "pair-1", "x83c8238eeeea"])
def test_a_decision_on_changed_text_is_outdated_and_its_fitting_links_are_kept(name):
    redacted = ("前書きを加えた。", HARD[0].replace("山田花子", "Ａ"), *HARD[1:])
    now = pair(redacted, (SIMPLE[0], "ほかの文にしました。"), cb.Alignment())
    corpus, summary = correct([now], pair(name=name))
    assert corpus == [now]
    assert "1 outdated" in str(summary)
    [outdated] = match_decisions([now], [with_verdict(pair(name=name))]).outdated
    assert (outdated.pair, outdated.fitting_links) == (now, cb.Alignment(((2, 1),)))


def test_a_deleted_row_does_not_come_back():
    other = pair(("雨が降った。",), ("あめです。",), cb.Alignment(), "q")
    corpus, summary = correct([other], pair())
    assert (corpus, summary.details["outdated"]) == ([other], 1)


def test_a_missed_pair_takes_its_text_and_columns_from_the_articles():
    articles = {"source": cb.Document(HARD, "s", title="店"), "target": cb.Document(SIMPLE, "t")}
    seen = replace(articles["source"], title="古い見出し", extra={"mail": "a@example.org"})
    annotation = with_verdict(cb.Pair("mine", seen, articles["target"], alignment=LINKS))

    def find(side, ids):
        return {name: articles[side] for name in ids if name == articles[side].id}

    [added] = cb.apply_corrections([], [annotation], articles=find)
    assert (added.id, added.source, added.checked) == ("s-t", articles["source"], True)
    articles["source"] = cb.Document(HARD[1:], "s")
    assert list(cb.apply_corrections([], [annotation], articles=find)) == []


def test_many_versions_under_one_target_id_are_not_compared_with_each_other(monkeypatch):
    from corpus_builder.annotations import lookup

    source = cb.Document(HARD, "a")
    corpus = [
        cb.Pair(f"v{n}", source, cb.Document((*SIMPLE, f"{n}番目です。"), "a"), alignment=LINKS)
        for n in range(200)
    ]
    calls, compare = [], lookup._same_article
    monkeypatch.setattr(lookup, "_same_article", lambda *given: calls.append(1) or compare(*given))
    assert all(pair.checked for pair in cb.apply_corrections(corpus, map(with_verdict, corpus)))
    assert len(calls) < 10 * len(corpus)


def random_row(rng, number):
    def text():
        kanji = [chr(0x4E00 + n) for n in range(2000)]
        return "".join("".join(rng.choices(kanji, k=15)) + "。" for _ in range(3))

    return {"id": f"row{number}", "source": text(), "target": text(), "mail": f"m{number}@x.org"}


def random_decision(rng, pair, number):
    if rng.random() < 0.3:
        first, second, *rest = pair.source.sentences
        pair = replace(pair, source=replace(pair.source, sentences=(first + second, *rest)))
    pair = replace(pair, alignment=cb.Alignment(((rng.randint(1, 2), 1),)))
    verdict = rng.choice(["accept", "accept", "accept", "reject", "withdraw"])
    return decision_record(pair, verdict, f"d{number}") | dict(pair.extra)


def edit_table(rng, rows):
    for row in rng.sample(rows, 6):
        side, start = rng.choice(["source", "target"]), rng.randrange(40)
        row[side] = row[side][:start] + "〇" + row[side][start + rng.choice([1, 4, 40]) :]
    for row in rng.sample(rows, 2):
        row["mail"] = ""
    dropped = rng.choice([(), ("mail",), ("id",), ("id", "mail")])
    return [{k: v for k, v in row.items() if k not in dropped} for row in rng.sample(rows, 13)]


@pytest.mark.parametrize("seed", range(20))
def test_after_any_edits_every_sentence_and_column_is_in_the_input(tmp_path, seed):
    rng = random.Random(seed)
    rows = [random_row(rng, number) for number in range(16)]
    if seed % 2:
        rows = [{key: row[key] for key in row if key != "id"} for row in rows]
    before = cb.label_pairs(cb.load_pairs(write_table(tmp_path / "before.csv", rows))[0])
    decisions = [random_decision(rng, rng.choice(before), number) for number in range(14)]
    annotations = cb.read_annotations(write_records(tmp_path / "review.jsonl", decisions))

    rows = edit_table(rng, rows)
    pairs = cb.label_pairs(cb.load_pairs(write_table(tmp_path / "after.csv", rows))[0])
    corpus = list(cb.apply_corrections(pairs, annotations, articles=no_other_articles))
    assert corpus == list(cb.apply_corrections(pairs, annotations))
    assert len({pair.id for pair in corpus}) == len(corpus) <= len(rows)
    cb.write_pairs(tmp_path / "corpus.jsonl", corpus)
    cb.write_release(corpus, tmp_path / "v1")

    by_text = {(row["source"], row["target"]): row for row in rows}
    for path in tmp_path / "corpus.jsonl", *(tmp_path / "v1").glob("*.jsonl"):
        for record in read_records(path):
            for copy in record, *(record | it for it in record.get("decisions", ())):
                row = by_text[tuple("".join(copy[s]["sentences"]) for s in ("source", "target"))]
                assert copy.get("mail") in (None, row.get("mail"))
