"""Two routes from the same input give the same result."""

import datetime
import json
import pickle

import pandas
import pytest

import corpus_builder as cb
from corpus_builder.articles.sentence_tables import read_sentence_table
from corpus_builder.refined.training.lexicon import read_rewrites
from tests.samples import BUS, WHALE, read_records, record, write

DAY = datetime.date(2019, 4, 2)
TAGS = "段落は&lt;p&gt;で、山（やま）（３）は&amp;amp;で書く。"
# A second cleaning would join the disc's paragraphs, and take the page's <p> for markup.
SOURCES = [
    ("市によると、", *cb.split_sentences(WHALE)),
    ("段落は<p>で、山（３）は&amp;で書く。", *cb.split_sentences(BUS)),
]


@pytest.fixture
def sides(tmp_path):
    write(tmp_path / "hard" / "dump", record("190402001", "市によると、", WHALE), "cp932")
    page = f'<html><meta name="date" content="2019-04-02"><body><p>{TAGS}{BUS}</p></body></html>'
    write(tmp_path / "easy.csv", f"id,date,text\nw,{DAY},{WHALE}\nb,{DAY},{BUS}")
    sources = [tmp_path / "hard" / "dump", write(tmp_path / "1月2日.html", page)]
    return sources, tmp_path / "easy.csv"


def source_sentences(selection):
    return sorted(pair.source.sentences for pair in selection.candidates)


def test_load_and_then_align_is_the_direct_route(cli, sides, tmp_path):
    sources, targets = sides
    cli("load", *sources, "-o", loaded := tmp_path / "articles.jsonl")
    cli("load", loaded, "-o", again := tmp_path / "again.jsonl")
    assert again.read_bytes() == loaded.read_bytes()
    outputs = []
    for name, inputs in ("direct", sources), ("loaded", [loaded]):
        options = [f"--source={path}" for path in inputs]
        out = tmp_path / f"{name}.jsonl"
        cli("align-articles", *options, "--target", targets, "--threshold", 0.1, "-o", out)
        outputs.append(read_records(out))
    assert outputs[0] == outputs[1]
    assert sorted(tuple(pair["source"]["sentences"]) for pair in outputs[0]) == SOURCES


def test_loaded_articles_are_not_cleaned_again(sides, tmp_path):
    sources, targets = sides
    articles = cb.load_articles(sources)[0]
    cb.write_articles(written := tmp_path / "articles.jsonl", iter(articles))
    for given in articles, pandas.Series(articles), pickle.loads(pickle.dumps(articles)), written:
        assert source_sentences(cb.align_articles(given, targets)) == SOURCES


@pytest.mark.parametrize(("first", "then"), [("none", "furigana"), ("furigana", "all")])
def test_a_stricter_setting_applies_to_loaded_articles(sides, tmp_path, first, then):
    loaded, settings = tmp_path / "articles.jsonl", cb.Settings(brackets=then)
    cb.write_articles(loaded, cb.load_articles(sides[0], cb.Settings(brackets=first))[0])
    assert cb.load_articles(loaded, settings)[0] == cb.load_articles(sides[0], settings)[0]


def test_an_article_made_by_hand_is_cleaned_once(sides, tmp_path):
    mine = cb.Article("mine", DAY, "", f"<p>{TAGS}{BUS}</p>")
    cb.write_articles(written := tmp_path / "articles.jsonl", [mine])
    for given in [mine], written:
        assert set(source_sentences(cb.align_articles(given, sides[1]))) == {SOURCES[1]}


def test_the_users_own_column_called_cleaned_is_no_mark(tmp_path):
    table = write(tmp_path / "a.csv", "id,text,cleaned\n1,<p>雨。</p>,yes")
    expected = cb.Article("1", None, "", "雨。", {"original_cleaned": "yes"})
    assert cb.load_articles(table)[0] == [expected]


@pytest.mark.parametrize(
    "row",
    [
        {"source": "町の新聞", "original": "書籍だ。", "simple": "本だ。"},
        {"元記事": "書籍だ。", "やさしい日本語": "本だ。"},
        {"text_easy": "本だ。", "text_hard": "書籍だ。"},
        {"本文": "書籍だ。", "easy_1": "本だ。", "easy_2": "ほんだ。"},
    ],
)
@pytest.mark.parametrize("name", ["p.csv", "p.jsonl"])
def test_sentence_tables_have_the_columns_of_pair_tables(tmp_path, row, name):
    text = f"{','.join(row)}\n{','.join(row.values())}" if name == "p.csv" else json.dumps(row)
    table = write(tmp_path / name, text)
    pairs = [(*pair.source.sentences, *pair.target.sentences) for pair in cb.load_pairs(table)[0]]
    assert pairs[0] == ("書籍だ。", "本だ。")
    assert [(row.text, row.simple) for row in read_sentence_table(table)] == pairs
    assert read_rewrites(table) == pairs


def test_a_doubtful_source_column_is_refused_on_every_route(tmp_path):
    table = write(tmp_path / "p.csv", "source,text,simple\n町の新聞,書籍だ。,本だ。")
    for read in cb.load_pairs, read_rewrites:
        with pytest.raises(cb.UserError, match="either source or text"):
            read(table)


@pytest.mark.parametrize("keep_newest", [False, True])
def test_load_and_the_index_count_the_same_copies_and_notes(tmp_path, keep_newest):
    for number in range(25):
        write(tmp_path / f"{number}.csv", f"id,text\n{number % 2},{BUS}\nempty,")
        write(tmp_path / f".{number}", "")
    settings = cb.Settings(keep_newest=keep_newest)
    loaded = cb.load_articles(tmp_path, settings)[1]
    indexed = cb.align_articles(tmp_path, tmp_path, settings=settings).loaded[0]
    assert (loaded.kept, loaded.dropped.total()) == (2, 23 + 25)
    assert {"more skipped files: 5", "more articles with no text: 5"} < set(loaded.notes)
    assert (indexed.kept, indexed.dropped, indexed.notes) == (2, loaded.dropped, loaded.notes)
    assert " ".join(loaded.to_record()) == "stage unit kept dropped notes details read"


def test_paths_come_in_any_iterable_and_other_types_are_refused(sides, tmp_path):
    articles = cb.load_articles(sides[0])[0]
    for paths in iter(sides[0]), pandas.Series(map(str, sides[0])):
        assert cb.load_articles(paths)[0] == articles
    for wrong in None, articles:
        with pytest.raises(cb.UserError, match="is not a path"):
            cb.load_articles(wrong)
    with pytest.raises(cb.UserError, match="articles holds a str"):
        cb.write_articles(tmp_path / "out", ["雨だ。"])
    for function in cb.clean_text, cb.split_sentences:
        with pytest.raises(cb.UserError, match="text is a float"):
            function(float("nan"))


@pytest.mark.parametrize(
    ("field", "value"),
    [("id", 7), ("title", None), ("text", None), ("date", 20190402), ("date", pandas.NaT)],
)
def test_an_article_with_a_field_of_the_wrong_type_is_refused(field, value):
    fields = {"id": "a", "date": DAY, "title": "", "text": BUS, field: value}
    with pytest.raises(cb.UserError, match=f"Article's {field} is a {type(value).__name__}"):
        cb.Article(**fields)
