import hashlib
import json
import random
import shutil
import unicodedata
from dataclasses import replace

import pandas
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import corpus_builder as cb
from corpus_builder.digests import checksum, file_checksum
from tests.exports.releases import SPLITS, pair, splits_in, text
from tests.samples import (
    ANNOTATIONS,
    EXAMPLE_OPTIONS,
    ROOT,
    read_records,
    write,
    write_records,
)

STORED = ROOT / "tests/released/0.2.0"
WIDE_DIGITS = str.maketrans("0123456789", "０１２３４５６７８９")


def first_in(folder, split):
    return int(next(id_ for id_, its in splits_in(folder).items() if its == split).split("t")[1])


def test_a_release_has_splits_a_card_and_checksums(release):
    folder = release([pair(n, checked=n < 6, borrowed=((3, f"x{n}"),)) for n in range(40)], "v1")
    card = (folder / "README.md").read_text("utf-8")
    assert "| train | 32 | 0 (0.0%)" in card and "| test | 4 | 3 (75.0%)" in card
    for split in SPLITS:
        assert f"path: parquet/{split}.parquet" in card
        rows = pq.read_table(folder / f"parquet/{split}.parquet").to_pylist()
        for row, record in zip(rows, read_records(folder / f"{split}.jsonl"), strict=True):
            assert row["source"]["sentences"] == record["source"]["sentences"]
            assert row["borrowed"] == [{"target": 3, "id": record["borrowed"][0][1]}]
    assert list(folder.glob("statistics/*.tex"))
    checksum = hashlib.sha256((folder / "test.jsonl").read_bytes()).hexdigest()
    assert f"{checksum}  test.jsonl\n" in (folder / "SHA256SUMS").read_text()


@pytest.mark.parametrize(
    ("checked", "options", "in_train", "held_out"),
    [(30, (), 0, 30), (30, ("--split", "80/10/10"), 10, 20), (100, (), 80, 20)],
)
def test_checked_pairs_are_held_out_first(release, checked, options, in_train, held_out):
    pairs = [pair(n, checked=n < checked) for n in range(100)]
    splits = splits_in(release(pairs, "v1", *options))
    assert sum(splits[p.id] == "train" for p in pairs if p.checked) == in_train
    assert sum(split != "train" for split in splits.values()) == held_out


@pytest.mark.parametrize("seed", range(4))
def test_shared_borrowed_and_updated_sources_share_a_split(release, seed):
    update = cb.Document((*text("s0")[:2], *text("more")), "update")
    pairs = [*map(pair, range(12)), pair(20, source=0), pair(21, borrowed=((3, "s0"),))]
    pairs.append(replace(pair(22), source=update))
    splits = splits_in(release(pairs, "v1", "--seed", seed, "--split", "1/1/1"))
    assert len({splits[p.id] for p in (pairs[0], *pairs[-3:])}) == 1


def test_a_later_version_keeps_splits_and_lists_its_changes(release):
    first = release(map(pair, range(30)), "v1")
    train, test = first_in(first, "train"), first_in(first, "test")
    gone = first_in(first, "validation")
    bridge = pair(90, source=train, borrowed=((3, f"s{test}"),))
    pairs = [pair(n, checked=n == train) for n in range(50) if n != gone]
    second = release([*pairs, bridge, pair(91, source=test)], "v2", "--previous", first)
    before, after = splits_in(first), splits_in(second)
    assert all(after.get(id_, split) == split for id_, split in before.items())
    assert bridge.id not in after and after[f"s{test}-t91"] == "test"
    card = (second / "README.md").read_text("utf-8")
    assert "21 added, 1 changed, 1 removed" in card and bridge.id in card
    third = release(map(pair, range(60)), "v3", "--previous", second, "--seed", 5)
    assert splits_in(third)[pair(gone).id] == "validation"


@settings(max_examples=10)
@given(
    st.lists(st.lists(st.tuples(*[st.integers(0, 25)] * 3), max_size=12), min_size=2, max_size=3)
)
def test_no_pair_ever_moves_and_no_source_is_ever_shared(tmp_path_factory, versions):
    previous, homes = None, {}
    for number, extras in enumerate(versions, 1):
        drawn = {n: pair(30 + n, s, borrowed=((3, f"s{b}"),), checked=b < 5) for n, s, b in extras}
        pairs = [*map(pair, range(100, 100 + 6 * number)), *drawn.values()]
        summary = cb.write_release(pairs, folder := tmp_path_factory.mktemp("v"), previous=previous)
        splits, previous = splits_in(folder), folder
        assert (summary.read, summary.kept) == (len(pairs), len(splits))
        for p in (p for p in pairs if p.id in splits):
            for name in p.target.id, p.source.id, *(id_ for _, id_ in p.borrowed or ()):
                assert homes.setdefault(name, splits[p.id]) == splits[p.id]


def rewritten(pairs, change, ids):
    """The pairs with `change` made to each sentence, and with these ids on pairs and articles."""

    def side(document, id_):
        return cb.Document(tuple(map(change, document.sentences)), id_)

    return [
        cb.Pair(id_, side(p.source, id_), side(p.target, id_), alignment=p.alignment)
        for p, id_ in zip(pairs, map(str, ids), strict=False)
    ]


def homes(folder, pairs):
    splits = splits_in(folder)
    return [splits.get(p.id) for p in pairs]


@pytest.mark.parametrize(
    "change",
    [
        lambda sentence: sentence.translate(WIDE_DIGITS),
        lambda sentence: unicodedata.normalize("NFD", sentence),
        lambda sentence: sentence.replace("（注）", " "),
    ],
    ids=["wide digits", "decomposed kana", "no brackets"],
)
def test_pairs_keep_their_splits_under_other_spellings_and_shifted_ids(release, change):
    pairs = rewritten(map(pair, range(30)), lambda sentence: f"12日（注）が{sentence}", range(30))
    first = release(pairs, "v1", "--without-text")
    # The first row is deleted, so every id now names the next row's articles.
    changed = rewritten(pairs[1:], change, range(29))
    assert homes(release(changed, "v2", "--previous", first), changed) == homes(first, pairs[1:])


def test_a_release_of_format_1_knows_its_pairs_in_other_widths(release):
    pairs = cb.read_pairs(STORED / "corrected-corpus.jsonl")
    narrow = {wide: digit for digit, wide in WIDE_DIGITS.items()}
    changed = rewritten(pairs, lambda sentence: sentence.translate(narrow), range(12))
    changed[0] = replace(changed[0], source=cb.Document(text("only the target is known", 6)))
    first = STORED / "release-without-text"
    second = release(changed, "v2", "--previous", first, "--seed", 3)
    assert homes(second, changed) == homes(first, pairs)
    assert "0 added, 12 changed, 0 removed" in (second / "README.md").read_text("utf-8")


def test_a_corpus_that_is_hardly_recognised_is_refused(release):
    first = release(map(pair, range(20)), "v1")
    output = release(map(pair, range(17, 60)), "v2", "--previous", first, status=2)
    assert "only 3 of 20 pairs are known from the previous version" in output
    assert len(splits_in(release(map(pair, range(200)), "v3", "--previous", first))) == 200


def test_the_checksums_of_a_manifest_never_change(release):
    manifest = json.loads((release(map(pair, range(3)), "v1") / "release.json").read_bytes())
    assert manifest["entries"][0] == {
        "id": "s0-t0",
        "split": "test",
        "text": "9cd138ae7b7b",
        "content": "c2590135619b",
        "articles": ["2334a92332a5", "79c3f101d521", "a1992f353594", "c15a951708dc"],
        "removed": False,
    }


def test_splitting_by_date_goes_on_in_later_versions(release):
    first = release([*map(pair, range(19)), pair(19, source=0)], "v1", "--by-date")
    expected = ["train"] * 16 + ["validation"] * 2 + ["test"]
    assert splits_in(first) == {pair(n).id: split for n, split in enumerate(expected)}
    second = splits_in(release(map(pair, range(25)), "v2", "--previous", first))
    assert {second[pair(n).id] for n in range(19, 25)} == {"test"}


def test_bad_input_leaves_no_folder(release, tmp_path):
    pairs = list(map(pair, range(10)))
    for count in range(3):
        assert "too few unrelated" in release(pairs[:count], f"few{count}", status=2)
        assert "too few unrelated" in release(pairs[:count], f"day{count}", "--by-date", status=2)
    assert "too few unrelated" in release([pair(n, 0) for n in range(9)], "tied", status=2)
    assert "has no links" in release([replace(p, alignment=None) for p in pairs], "bare", status=2)
    assert "have the id" in release(pairs * 2, "twice", status=2)
    assert "does not exist" in release(pairs, "a", "--previous", tmp_path / "none", status=2)
    first = release(pairs, "v1")
    write(first / "README.md", "The authors' own card.")
    release(pairs, "v2", "--previous", first)
    write(first / "test.jsonl", "")
    assert "test.jsonl: damaged" in release(pairs, "b", "--previous", first, status=2)
    (first / "release.json").unlink()
    assert "no release.json" in release(pairs, "c", "--previous", first, status=2)


def test_a_release_replaces_neither_another_nor_its_previous(cli, release, tmp_path):
    first = release(map(pair, range(10)), "v1")
    again = "release", tmp_path / "v1.jsonl", "-o", first
    assert "already exists" in cli(*again, status=2).output
    assert "also an input" in cli(*again, "--previous", first, "--force", status=2).output


def assert_restores(cli, release, tmp_path, pairs, *articles, options=()):
    full, bare = (
        release(pairs, "full", *options),
        release(pairs, "bare", "--without-text", *options),
    )
    files = [path for path in bare.rglob("*") if path.is_file() and path.suffix != ".parquet"]
    published = "".join(path.read_text("utf-8") for path in files)
    published += "".join(str(pq.read_table(path).to_pylist()) for path in bare.glob("parquet/*"))
    for document in (side for p in pairs for side in (p.source, p.target)):
        for piece in filter(None, [document.title, *document.sentences]):
            assert piece[:8] not in published
    cli("restore", bare, *articles, "-o", tmp_path / "restored")
    for name in (f"{split}.jsonl" for split in SPLITS):
        assert (tmp_path / "restored" / name).read_text("utf-8") == (full / name).read_text("utf-8")


@pytest.mark.parametrize("corpus", [ANNOTATIONS, ROOT / "tests/released/0.1.0/corpus.jsonl"])
def test_the_discs_restore_a_release_without_text(cli, release, tmp_path, corpus):
    assert_restores(cli, release, tmp_path, cb.read_pairs(corpus), *EXAMPLE_OPTIONS)


def article(document):
    fields = {"id": document.id, "date": str(document.date), "title": document.title}
    return fields | {"text": "\n".join(document.sentences), **document.extra}


def collections(tmp_path, pairs):
    sources = write_records(tmp_path / "hard.jsonl", [article(p.source) for p in pairs])
    targets = write_records(tmp_path / "simple.jsonl", [article(p.target) for p in pairs])
    return "--source", sources, "--target", targets


def test_corrected_boundaries_other_columns_and_headlines_as_ids_come_back(cli, release, tmp_path):
    pairs = list(map(pair, range(10)))
    columns = {"url": "https://example.com/1", "lead": pairs[1].source.sentences[0]}
    named = replace(pairs[1].source, id=pairs[1].source.title, extra=columns)
    pairs[1] = replace(pairs[1], id=f"{named.id}-t1", source=named)
    pairs[2] = replace(pairs[2], borrowed=((3, named.id),))
    articles = collections(tmp_path, pairs)
    one, two, three = pairs[0].source.sentences
    recut = replace(pairs[0].source, sentences=(one + two, three[:10], three[10:]))
    pairs[0] = replace(pairs[0], source=recut)
    assert_restores(cli, release, tmp_path, pairs, *articles)


def test_a_table_of_pairs_restores_a_release(cli, release, tmp_path):
    rows = (f"{''.join(text(n))},{''.join(text(-n - 0.5))},ニュース{n}\n" for n in range(10))
    table = write(tmp_path / "table.csv", "hard,easy,genre\n" + "".join(rows))
    pairs = cb.label_pairs(cb.load_pairs(table)[0])
    options = "--keep-column", "genre"
    assert_restores(cli, release, tmp_path, pairs, "--pairs", table, options=options)
    assert "ニュース" in (tmp_path / "restored/test.jsonl").read_text("utf-8")


def without_sentences(document, rng):
    """The article with some sentences removed, and others cut or swapped."""
    first, second, *rest = [document.sentences[n] for n in sorted(rng.sample(range(6), 4))]
    start = rng.choice([(first, second), (second, first), (first[:9], first[9:], second)])
    return replace(document, sentences=(*start, *rest))


@pytest.mark.parametrize("as_table", [False, True])
def test_a_corpus_that_lost_sentences_is_restored(cli, release, tmp_path, as_table):
    pairs = [
        replace(p, source=replace(p.source, sentences=(f"◇見出し{n}", *text(f"s{n}", 5))))
        for n, p in enumerate(map(pair, range(12)))
    ]
    articles = collections(tmp_path, pairs)
    if as_table:
        rows = [
            {"hard": article(p.source)["text"], "easy": article(p.target)["text"]} for p in pairs
        ]
        articles = "--pairs", write_records(tmp_path / "table.jsonl", rows)
        pairs = cb.label_pairs(cb.load_pairs(articles[1])[0])
    rng = random.Random(0)
    for n, whole in enumerate(pairs):
        source = without_sentences(whole.source, rng)
        target = replace(whole.target, sentences=whole.target.sentences[:2])
        pairs[n] = cb.Pair(whole.id, source, target, alignment=cb.Alignment(((1, 1),)))
    assert_restores(cli, release, tmp_path, pairs, *articles)


def test_a_row_of_sentences_without_stops_is_restored_after_some_were_removed(tmp_path):
    def with_source(one, numbers):
        sentences = [text(one.id, 4)[number].rstrip("。") for number in numbers]
        return replace(one, source=replace(one.source, sentences=sentences))

    pairs = list(map(pair, range(5)))
    cb.write_pairs(rows := tmp_path / "rows.jsonl", [with_source(p, range(4)) for p in pairs])
    shortened = [with_source(one, (2, 1)) for one in pairs]
    cb.write_release(shortened, tmp_path / "v1", with_text=False)
    cb.restore_release(tmp_path / "v1", tmp_path / "out", pairs=rows)
    assert sorted(cb.read_pairs(tmp_path / "out"), key=lambda one: one.id) == shortened


def test_a_later_version_cannot_change_whether_or_where_dates_divide_it(release):
    pairs = list(map(pair, range(20)))
    at_random, dated = release(pairs, "random"), release(pairs, "dated", "--by-date")
    assert "by date" in release(pairs, "a", "--previous", at_random, "--by-date", status=2)
    assert "by date" in release(pairs, "b", "--previous", dated, "--split", "1/1/1", status=2)
    assert splits_in(release(pairs, "c", "--previous", dated, "--by-date")) == splits_in(dated)


def test_a_kept_sentence_may_span_a_space_at_which_ours_end(cli, release, tmp_path):
    pairs = list(map(pair, range(5)))
    one, two, three = pairs[0].source.sentences
    whole = replace(pairs[0].source, sentences=(one, f"{two} {three}", "最後だ。"))
    articles = collections(tmp_path, [replace(pairs[0], source=whole), *pairs[1:]])
    pairs[0] = replace(pairs[0], source=replace(whole, sentences=whole.sentences[1:]))
    assert_restores(cli, release, tmp_path, pairs, *articles)


def test_a_named_url_that_was_withheld_comes_back(cli, release, tmp_path):
    url = {"url": "https://example.com/read?id=1"}
    pairs = [replace(p, source=replace(p.source, extra=url)) for p in map(pair, range(5))]
    articles = collections(tmp_path, pairs)
    assert_restores(cli, release, tmp_path, pairs, *articles, options=["--keep-column=url"])
    assert url["url"] in (tmp_path / "restored/test.jsonl").read_text("utf-8")


def test_restore_takes_its_paths_from_any_iterable(release, tmp_path):
    pairs = list(map(pair, range(5)))
    bare = release(pairs, "bare", "--without-text")
    _, sources, _, targets = collections(tmp_path, pairs[1:])  # One is missing, so all are reread.
    summary = cb.restore_release(bare, tmp_path / "out", iter([sources]), pandas.Series([targets]))
    assert summary.kept == 4


def test_format_1_restores_every_column_of_a_model_labelled_row(cli, tmp_path):
    """The frozen release, as if its pairs had had these two keys."""
    extra = {"labelled_by": "model", "genre": "科学"}
    folder = shutil.copytree(STORED / "release-without-text", tmp_path / "v1")
    added = {"labelled_by": "model", "checked": False, "checksums": {"extra": checksum(extra)}}
    write_records(folder / "test.jsonl", [r | added for r in read_records(folder / "test.jsonl")])
    with (folder / "SHA256SUMS").open("a") as file:
        file.write(f"{file_checksum(folder / 'test.jsonl')}  test.jsonl\n")
    rows = [record | extra for record in read_records(STORED / "release/test.jsonl")]
    table = write_records(tmp_path / "rows.jsonl", rows)
    cli("restore", folder, "--pairs", table, "-o", tmp_path / "out")
    restored = cb.read_pairs(tmp_path / "out/test.jsonl")
    assert [(p.model_labelled, p.extra) for p in restored] == [(True, {"genre": "科学"})] * 2


def test_restore_names_each_pair_that_does_not_fit(cli, release, tmp_path):
    pairs = list(map(pair, range(10)))
    bare = release(pairs, "bare", "--without-text")
    pairs[1] = replace(pairs[1], source=replace(pairs[1].source, sentences=text("rewritten")))
    pairs[2] = replace(pairs[2], source=replace(pairs[2].source, id="crawled-again"))
    output = cli("restore", bare, *collections(tmp_path, pairs[1:]), "-o", tmp_path / "out").output
    assert "the source is not among the articles:\n    s0-t0" in output
    assert "the source has other text than in the corpus:\n    s1-t1" in output
    assert sorted(splits_in(tmp_path / "out")) == [p.id for p in pairs[2:]]
    strangers = collections(tmp_path, [pair(50)])
    assert "no pair" in cli("restore", bare, *strangers, "-o", tmp_path / "no", status=2).output
    assert not (tmp_path / "no").exists()


def test_the_card_tells_of_the_run_but_not_of_the_machine(cli, tmp_path):
    shutil.unpack_archive(STORED / "run.tar.gz", tmp_path)
    cli("release", tmp_path / "run/paper/corpus.jsonl", "-o", tmp_path / "v1")
    card = (tmp_path / "v1/README.md").read_text("utf-8")
    assert "`paper` method" in card and "threshold: 0.75" in card
    assert "| Hard articles | 30 | 29 | 1: body withheld |" in card
    assert str(tmp_path) not in card and str(ROOT) not in card
    assert json.loads((tmp_path / "v1/release.json").read_bytes())["version"] == 1


def test_two_files_of_lines_restore_a_release(cli, tmp_path):
    hard, easy = (
        write(
            tmp_path / f"{side}.txt", "".join("".join(text(f"{side}{n}")) + "\n" for n in range(5))
        )
        for side in ("hard", "easy")
    )
    pairs = cb.label_pairs(cb.load_pairs_by_line(hard, easy)[0])
    cb.write_release(pairs, tmp_path / "v1", with_text=False)
    files = "--source", hard, "--target", easy, "--pair-by", "line"
    cli("restore", tmp_path / "v1", *files, "-o", tmp_path / "restored")
    restored = {one.id: (one.source, one.target) for one in cb.read_pairs(tmp_path / "restored")}
    assert restored == {one.id: (one.source, one.target) for one in pairs}
