import copy
import json
import random
import unicodedata
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus_builder.annotations.reading import read_annotations
from corpus_builder.errors import UserError
from corpus_builder.exports.jados import import_jados
from corpus_builder.files.jsonl import write_json
from tests.exports.jados.dumps import disc_options, write_dump

ENTRY = {
    "year": 2019,
    "source": {"id": "１９０４０２００１", "text": ["title", 0, 6]},
    "target": {"id": "Ｓ１９０４０３００２", "text": [0, 5, 10]},
    "annotations": {"alignment_ids": [3, "1,2", ""], "simplification_labels": ["I", "S", "D"]},
}


def entry(source="１９０４０２００１", offsets=(0, 6)):
    return ENTRY | {"source": {"id": source, "text": ["title", *offsets]}}


@pytest.fixture(scope="module")
def discs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("discs")
    sources = {
        "１９０４０２００１": (
            "大雨【大阪】",
            ["　【北京】雨と風だ＝写真＝。", "　橋（２本）は無事。"],
        ),
        "１９０４０２００２": ("非公開", ["【現在著作権交渉中の為、本文は表示できません】"]),
    }
    write_dump(folder / "mai.txt", sources)
    target = "雨（あめ）", ["雨（あめ）ですね。風ですね。", "傘を。"]
    write_dump(folder / "sho.txt", {"Ｓ１９０４０３００２": target})
    return folder


def restore(discs, entries):
    write_json(discs / "entries.json", entries)
    return import_jados(discs / "entries.json", discs / "mai.txt", discs / "sho.txt")


@pytest.mark.parametrize("offsets", [(0, 6), (0, 5)], ids=["indent kept", "indent stripped"])
def test_a_known_pair(discs, offsets):
    [pair], _ = restore(discs, [entry(offsets=offsets)])
    assert pair.source.sentences == ("雨と風だ。", "橋は無事。")
    assert pair.target.sentences == ("雨ですね。", "風ですね。", "傘を。")
    assert (pair.id, pair.source.title) == ("190402001-S190403002", "大雨")
    assert (pair.links, pair.inserted, pair.checked) == (((1, 1), (1, 2)), (3,), True)
    assert str(pair.target.date) == "2019-04-03"


def test_pairs_that_are_missing_or_do_not_fit_are_named(discs):
    others = [entry("１９０４０２００９"), entry("１９０４０２００２")]
    misfits = [entry(offsets=(0, offset)) for offset in (3, 11, 400)]
    pairs, summary = restore(discs, [ENTRY, *others, *misfits])
    assert len(pairs) == 1
    assert summary.dropped == {
        "the source is not on the discs": 1,
        "the source has its body withheld": 1,
        "the source does not fit the offsets": 3,
    }
    assert "the source is not on the discs:\n    190402009-S190403002" in str(summary)


def test_the_command_neither_writes_an_empty_file_nor_replaces_one(cli, discs, tmp_path):
    arguments = "import-jados", tmp_path / "j.json", *disc_options(discs), "-o", tmp_path / "out"
    write_json(tmp_path / "j.json", [entry("１３０１０１００１")])
    assert "130101001-S190403002" in cli(*arguments, status=2).output
    assert not (tmp_path / "out").exists()
    write_json(tmp_path / "j.json", [ENTRY])
    cli(*arguments)
    assert "already exists" in cli(*arguments, status=2).output


def fitted_article(offsets, rng):
    """Sentences that start at `offsets`, and paragraphs from which JADOS would get them."""
    lengths = [end - start for start, end in pairwise(offsets)] + [9]
    indent_counts = rng.random() < 0.5
    lengths[0] -= indent_counts
    sentences = ["".join(rng.choices("山川海空町のはがを", k=n - 1)) + "。" for n in lengths]
    deleted = ["", "（やま）", "（国連（こくれん））", "＝写真＝", "【北京】", "……", "――", "◇"]
    paragraphs = ["　"]
    for sentence in sentences:
        paragraphs[-1] += sentence[:2] + rng.choice(deleted) + sentence[2:]
        paragraphs += ["　"] * (rng.random() < 0.4)
    return tuple(sentences), [paragraph for paragraph in paragraphs if paragraph.strip()]


def test_all_400_entries_from_dumps_made_to_fit(cli, shared, tmp_path):
    path = shared / "jados/mainichi_v0.0.0.json"
    entries, rng, expected = json.loads(path.read_text("utf-8")), random.Random(0), {}
    for side, name in ("source", "mai.txt"), ("target", "sho.txt"):
        articles = {}
        for article in (entry[side] for entry in entries):
            offsets = [offset for offset in article["text"] if offset != "title"]
            sentences, paragraphs = fitted_article(offsets, rng)
            expected[unicodedata.normalize("NFKC", article["id"])] = sentences
            articles[article["id"]] = "見出し", paragraphs
        write_dump(tmp_path / name, articles)

    result = cli("import-jados", path, *disc_options(tmp_path), "-o", tmp_path / "out.jsonl")
    pairs = read_annotations(tmp_path / "out.jsonl")
    assert "read 400 pairs, kept 400" in result.output
    assert {side.id: side.sentences for p in pairs for side in (p.source, p.target)} == expected
    same_labels = 0
    for pair, entry in zip(pairs, entries, strict=True):
        slots, labels = entry["annotations"].values()
        given = [(s, int(t)) for s, slot in enumerate(slots) for t in str(slot).split(",") if t]
        assert [*((0, target) for target in pair.inserted), *pair.links] == sorted(given)
        same_labels += sum(
            a[0] == b.lower() for a, b in zip(pair.operations, labels[1:], strict=True)
        )
    assert same_labels == 3950


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({}, "not a list"),
        ([ENTRY, 7], "entry 2: expected object"),
        ([entry(offsets=(6, 0))], "rising"),
        ([entry(offsets=(0, 6, 9))], "one alignment id and one label"),
        ([ENTRY | {"target": {"id": "Ｓ１", "text": [0]}}], "outside the target's sentences"),
        ([ENTRY | {"corpus_builder": {"format": 2}}], "newer release"),
    ],
)
def test_a_malformed_file_is_refused(discs, entries, message):
    with pytest.raises(UserError, match=message):
        restore(discs, entries)


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


@given(
    st.data(), st.sampled_from([None, True, -1, 0, 2**62, 1.5, "", "title", "1-3", [], {}, [[]]])
)
def test_a_fuzzed_entry_gives_the_discs_text_or_a_message(discs, data, junk):
    fuzzed, pairs = copy.deepcopy(ENTRY), []
    holder, key = data.draw(st.sampled_from(list(slots(fuzzed))))
    holder[key] = junk
    with suppress(UserError):
        pairs, _ = restore(discs, [fuzzed])
    assert all("".join(pair.source.sentences) == "雨と風だ。橋は無事。" for pair in pairs)
