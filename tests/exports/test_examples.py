"""Examples, chats and parallel text, with and without --clean."""

import datetime
from dataclasses import replace

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

import corpus_builder as cb
from corpus_builder.exports import examples
from corpus_builder.exports.safety import group_chances
from corpus_builder.linking.groups import linked_groups
from tests.exports.releases import SPLITS, pair, splits_in
from tests.samples import read_records, with_verdict

SOURCE = (
    "令和4年に3268人が橋を渡り、町は喜んだ。",
    "工事の予定",
    "工事は来月に始まる。",
    "費用は町が負担する。",
    "道も広くする。",
)
TARGET = (
    "２０２２年に３２００人以上が橋を渡りました。",
    "町は喜びました。",
    "これからの予定",
    "東京で工事が来月始まります。",
    "道も広くします。",
)
LINKS = (1, 1), (1, 2), (2, 3), (3, 4), (5, 5)
BRIDGE = cb.Pair(
    "bridge",
    cb.Document(SOURCE, "s", datetime.date(2023, 4, 2), "橋が人気"),
    cb.Document(TARGET, "t"),
    alignment=cb.Alignment(LINKS, doubt=(0.1, 0, 0, 0, 0), alternatives=((),) * 5),
)
SAFE = replace(BRIDGE, id="safe", target=cb.Document([t.replace("東京で", "") for t in TARGET]))


def doubting(doubt, alternative):
    """The pair, with a doubt only about its last target, whose source is sentence 5."""
    alternatives = (*[()] * 4, alternative)
    alignment = cb.Alignment(LINKS, doubt=(0, 0, 0, 0, doubt), alternatives=alternatives)
    return replace(BRIDGE, alignment=alignment)


def probabilities(one):
    return list(cb.examples_dataframe([one]).probability)


def test_an_example_has_the_documented_record(cli, tmp_path):
    cb.write_pairs(corpus := tmp_path / "corpus.jsonl", [BRIDGE])
    cli("export", corpus, "--format", "examples", "-o", tmp_path / "rows.jsonl")
    first, _, third, last = rows = read_records(tmp_path / "rows.jsonl")
    assert first | {"edits": []} == {
        "id": "bridge",
        "source_numbers": [1],
        "target_numbers": [1, 2],
        "source": SOURCE[0],
        "target": TARGET[0] + TARGET[1],
        "operation": "split",
        "context": "橋が人気",
        "probability": 0.9,
        "checked": False,
        "unsupported": [],
        "edits": [],
    }
    assert "number" in {edit["type"] for edit in first["edits"]}
    for edit in first["edits"]:
        assert first["target"][edit["target_start"] : edit["target_end"]] == edit["target"]
    assert third["unsupported"] == ["東京"]
    assert last["context"] == f"橋が人気\n{SOURCE[0]}工事の予定\n{SOURCE[2]}{SOURCE[3]}"
    assert cb.examples_dataframe(iter([BRIDGE])).to_dict("records") == rows
    assert len(pandas.read_json(tmp_path / "rows.jsonl", lines=True)) == 4


def test_a_group_is_doubted_for_its_own_targets_and_for_those_that_may_join_it():
    assert probabilities(doubting(0.4, (3,))) == [0.96, 0.96, 0.8, 0.6]
    assert probabilities(replace(doubting(0, ()), probability=0.8)) == [0.8] * 4
    assert probabilities(replace(doubting(0, ()), probability=0.8, known=True)) == [1] * 4


def test_only_a_person_makes_a_group_certain():
    assert probabilities(with_verdict(BRIDGE)) == [1] * 4
    assert probabilities(replace(BRIDGE, alignment=cb.Alignment(LINKS))) == [None] * 4

    relinked = replace(BRIDGE, alignment=cb.Alignment((*LINKS[:4], (4, 5), (5, 5))))
    by_model = replace(with_verdict(relinked, by="model"), overridden=BRIDGE.alignment)
    frame = cb.examples_dataframe([by_model])
    assert frame.probability.isna().all() and not frame.checked.any()


@given(st.lists(st.tuples(st.floats(0, 1), st.sets(st.integers(1, 5))), min_size=5, max_size=5))
def test_an_exact_group_is_always_whole(targets):
    doubt, alternatives = zip(*targets, strict=True)
    one = replace(BRIDGE, alignment=cb.Alignment(LINKS, doubt=doubt, alternatives=alternatives))
    for group in linked_groups(one):
        chances = group_chances(one, group)
        assert 0 <= chances.exact <= chances.complete <= 1


@pytest.mark.parametrize(
    ("one", "kept", "reason"),
    [
        (BRIDGE, [[1], [5]], "name or number"),
        (with_verdict(BRIDGE), [[1], [5]], "heading"),
        (doubting(0.3, ()), [[1], [5]], "heading"),
        (doubting(0.3, (4, 5)), [[1]], "may be missing"),
        (doubting(0.6, ()), [[1]], "under 0.5"),
        (replace(BRIDGE, probability=0.4), [], "belong together"),
        (with_verdict(doubting(0.6, ()), by="model"), [[1], [5]], "name or number"),
        (replace(BRIDGE, alignment=cb.Alignment(LINKS)), [], "no probability"),
        (with_verdict(BRIDGE, "dispute"), [], "disagree"),
        (with_verdict(BRIDGE, "reject"), [], "rejected"),
    ],
)
def test_clean_counts_every_group_that_it_drops(one, kept, reason):
    frame = cb.examples_dataframe([one], clean=True)
    assert list(frame.source_numbers) == kept
    assert sum(frame.attrs["dropped"].values()) == 4 - len(kept)
    assert any(reason in text for text in frame.attrs["dropped"])


def test_a_chat_asks_for_the_target(tmp_path):
    summary = cb.export_pairs([BRIDGE], tmp_path / "chat.jsonl", "chat", clean=True)
    assert (summary.unit, summary.read, summary.kept) == ("groups", 4, 2)
    row = read_records(tmp_path / "chat.jsonl")[-1]
    request, answer = row.pop("messages")
    assert row == {"id": "bridge", "target_numbers": [5]}
    assert request["role"] == "user" and request["content"].endswith(f"\n\n{SOURCE[4]}")
    assert answer == {"role": "assistant", "content": TARGET[4]}


def test_clean_documents_lose_their_headings_and_invent_nothing(tmp_path):
    borrowing = replace(SAFE, alignment=cb.Alignment(LINKS[:4], (5,)), borrowed=((5, "other"),))
    headings = replace(SAFE, target=cb.Document(["予定"] * 5))
    pairs = [BRIDGE, SAFE, borrowing, headings, replace(SAFE, probability=0.6)]
    summary = cb.export_pairs(pairs, tmp_path / "chat.jsonl", "chat", clean=True, documents=True)
    [row] = read_records(tmp_path / "chat.jsonl")
    assert row["id"] == "safe" and "予定" not in str(row["messages"])
    assert list(summary.dropped.values()) == [1] * 4


def test_parallel_text_keeps_a_heading_apart_or_drops_it(tmp_path):
    def lines(name):
        return (tmp_path / name).read_text("utf-8").splitlines()

    cb.export_pairs([BRIDGE], tmp_path / "all", "parallel")
    assert "工事の予定 工事は" in lines("all/documents.source.txt")[0]
    summary = cb.export_pairs([BRIDGE, SAFE], tmp_path / "clean", "parallel", clean=True)
    assert lines("clean/documents.source.txt") == ["".join(SOURCE).replace("工事の予定", "")]
    assert lines("clean/sentences.ids.txt") == ["bridge"] * 2 + ["safe"] * 3
    assert "sentences: read 8 groups, kept 5" in str(summary)
    cb.export_pairs([BRIDGE], tmp_path / "no documents", "parallel", clean=True)
    assert len(lines("no documents/sentences.target.txt")) == 2


@pytest.mark.parametrize("format", ["examples", "chat", "parallel"])
def test_an_export_with_nothing_clean_is_refused_with_the_reasons(tmp_path, format):
    with pytest.raises(cb.UserError, match="dropped 3: not annotated"):
        by_paper = replace(BRIDGE, alignment=cb.Alignment(LINKS))
        cb.export_pairs([by_paper], tmp_path / "out", format, clean=True)
    assert not list(tmp_path.iterdir())


def test_several_processes_give_the_rows_in_order(monkeypatch):
    pairs = [replace(BRIDGE, id=str(number)) for number in range(7)]
    alone = cb.examples_dataframe(pairs, clean=True)
    monkeypatch.setattr(examples, "_PAIRS_PER_TASK", 2)
    together = cb.examples_dataframe(pairs, clean=True, cores=2)
    assert together.equals(alone) and together.attrs == alone.attrs


def test_exports_of_a_release_keep_its_splits(cli, release, tmp_path):
    folder = release([pair(n) for n in range(10)], "v1", "--seed", 5)
    cli("export", folder, "--format", "examples", "-o", tmp_path / "rows")
    cli("export", folder, "--format", "parallel", "-o", tmp_path / "text")
    for split in SPLITS:
        rows = (tmp_path / f"rows/{split}.jsonl").read_bytes()
        assert rows == (folder / f"examples/{split}.jsonl").read_bytes()
        ids = (tmp_path / f"text/{split}/documents.ids.txt").read_text().split()
        assert ids == [id_ for id_, its in splits_in(folder).items() if its == split]
    again = "export", folder, "--format", "chat", "--split", "8/1/1", "-o", tmp_path / "again"
    assert "Leave out --split" in cli(*again, status=2).output
    cli("release", folder, "-o", tmp_path / "public", "--without-text")
    assert splits_in(tmp_path / "public") == splits_in(folder)


def test_a_release_without_text_takes_the_earlier_examples_away(tmp_path):
    pairs = [pair(n) for n in range(5)]
    cb.write_release(pairs, tmp_path)
    assert "examples/test.parquet" in (tmp_path / "SHA256SUMS").read_text()
    cb.write_release(pairs, tmp_path, with_text=False, force=True)
    assert not list(tmp_path.glob("examples/*"))
    assert "config_name: examples" not in (tmp_path / "README.md").read_text("utf-8")


def test_datasets_opens_the_examples_of_a_release(tmp_path):
    datasets = pytest.importorskip("datasets", reason="needs datasets")
    cb.write_release([BRIDGE, *map(pair, range(4))], folder := tmp_path / "v1")
    opened = datasets.load_dataset(str(folder), "examples", cache_dir=str(tmp_path / "cache"))
    for split in SPLITS:
        assert opened[split].to_list() == read_records(folder / f"examples/{split}.jsonl")


def test_doubts_need_no_alternatives():
    one = replace(BRIDGE, alignment=replace(BRIDGE.alignment, alternatives=None))
    assert probabilities(one) == probabilities(BRIDGE) == [0.9, 0.99, 0.99, 0.99]
