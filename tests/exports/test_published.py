"""Nothing is published unasked."""

import json
import random
import shutil
import string
from dataclasses import replace
from urllib.parse import quote

import pyarrow.parquet as pq
import pytest

import corpus_builder as cb
from corpus_builder.digests import file_checksum
from corpus_builder.exports import release as publishing
from tests.exports.releases import SPLITS, pair, released, text
from tests.samples import EXAMPLE_OPTIONS, ROOT, write, write_records

STORED = ROOT / "tests/released/0.2.0"
SHAPES = (
    *("{}", "2019-{}-001", "S190402001_{}", "/home/{}/1.txt", "C:\\{}\\1", "file:///{}/1"),
    *("https://example.com/news/{}.html", "https://{}.example.com/1", "https://{}.jp/1"),
    *("https://id:{}@example.com/1", "https://example.com/1?id={}", "https://example.com/1#{}"),
)


class Markers:
    """Unique words in three scripts, each remembered under the kind of place where it stands."""

    def __init__(self, seed):
        self.rng, self.kinds = random.Random(seed), {}

    def word(self, kind):
        letters = self.rng.choice([string.ascii_lowercase, string.hexdigits, "あいうえお山川田中"])
        word = "".join(self.rng.choices(letters, k=10)) + self.rng.choice(["qz", "Q"])
        self.kinds[word] = kind
        return word

    def name(self, kind):
        word = self.word(kind)
        return self.rng.choice(SHAPES).format(self.rng.choice([word, quote(word)]))

    def found_in(self, path):
        """The markers in a file, or in the names and contents of a folder's files."""
        content = b""
        for file in filter(lambda file: file.is_file(), [path, *path.rglob("*")]):
            content += str(file.relative_to(path)).encode() + file.read_bytes()
            if file.suffix == ".parquet":
                table = pq.read_table(file)
                content += str((table.to_pylist(), table.schema.metadata)).encode()
        return {word for word in self.kinds if any(form in content for form in encodings(word))}

    def of_kinds(self, *kinds):
        return {word for word, kind in self.kinds.items() if kind in kinds}


def encodings(word):
    escaped = json.dumps(word)[1:-1]
    spellings = word, escaped, json.dumps(escaped)[1:-1], quote(word), quote(word).lower()
    return [*map(str.encode, spellings), word.encode("utf-16-le"), word.encode("cp932")]


def marked_record(markers, number):
    def columns():
        return {
            "url": markers.name("url"),
            markers.word("column name"): markers.rng.choice([1, 0.5, True]),
            "memo": [{markers.word("column"): markers.word("column")}],
            "genre": markers.word("named column"),
        }

    def article(side):
        sentences = [markers.word("sentence") + line for line in text(f"{side}{number}", 2)]
        about = {"id": markers.name("id"), "date": "2020-01-01", "title": markers.word("headline")}
        return about | {"sentences": sentences} | columns()

    def person():
        return markers.word("person")

    decision = {"id": person(), "verdict": "accept", "by": "person", "annotator": person()}
    annotations = [
        {"checked": False, "annotator": person(), "labelled_by": person()},
        {"annotator": person()},
        {"checked": True, "annotator": person()},
        {"labelled_by": "model", "annotator": person()},
        {"decisions": [decision | {"started_from": person(), "at": person()}], "automatic": None},
    ]
    return {
        "id": markers.name("id"),
        "source": article("source"),
        "target": article("target"),
        "links": [[1, 1]],
        "inserted": [2],
        "borrowed": [[2, markers.name("id")]],
        "runners_up": [{"id": markers.name("runner-up"), "similarity": 0.5}],
        **annotations[number % len(annotations)],
        **columns(),
    }


def marked_run(markers, folder):
    """A run's folder, with markers in its path, its settings and its summaries' notes."""
    shutil.unpack_archive(STORED / "run.tar.gz", folder)
    run = (folder / "run").rename(folder / markers.word("path"))
    record = json.loads((run / "settings.json").read_bytes())
    for name in "model", "dictionary", "user_words", "known_pairs":
        record["settings"][name] = markers.name("path")
    record["settings"]["column"] = [f"id={markers.word('column name')}"]
    record["inputs"] = {name: [markers.name("path")] for name in record["inputs"]}
    record["dictionary"] = markers.name("path")
    record["versions"]["numpy"] += f"+{markers.word('path')}"
    write(run / "settings.json", json.dumps(record))
    for path in run.glob("summaries/*.json"):
        write(path, json.dumps(json.loads(path.read_bytes()) | {"notes": [markers.name("path")]}))
    return run


@pytest.mark.parametrize("seed", range(3))
def test_planted_markers_are_published_only_where_they_belong(cli, tmp_path, seed):
    markers = Markers(seed)
    corpus = marked_run(markers, tmp_path) / "refined/corpus.jsonl"
    first, second, third = (tmp_path / markers.word("path") for _ in range(3))
    records = [marked_record(markers, number) for number in range(10)]
    write_records(corpus, records)
    cli("release", corpus, "-o", first, "--keep-column", "genre")
    assert markers.found_in(first) == markers.of_kinds("sentence", "headline", "id", "named column")

    # The next card lists a removed, a changed, an added and a left-out pair.
    records[1]["links"] = [[2, 1]]
    train, test = (cb.read_pairs(first / f"{split}.jsonl")[0] for split in ("train", "test"))
    bridge = marked_record(markers, 10) | {"borrowed": [[2, test.source.id]]}
    bridge["source"]["id"] = train.source.id
    write_records(corpus, [*records[1:], bridge, marked_record(markers, 11)])
    output = cli("release", corpus, "-o", second, "--previous", first, "--without-text").output
    assert "1 added, 1 changed, 1 removed" in output and "dropped 1: would share" in output
    assert "`refined` method" in (second / "README.md").read_text("utf-8")
    assert markers.found_in(second) == set()
    cli("release", corpus, "-o", third, "--previous", second)
    assert markers.found_in(third) == set()


def test_planted_markers_are_not_in_a_jados_export(cli, tmp_path):
    markers = Markers(0)
    records = [marked_record(markers, number) for number in range(10)]
    for number, record in enumerate(records):
        record["source"]["id"], record["target"]["id"] = f"19040100{number}", f"S19040200{number}"
    corpus = write_records(tmp_path / "corpus.jsonl", records)
    assert "kept 10" in cli("export", corpus, "--format", "jados", "-o", tmp_path / "j").output
    assert markers.found_in(tmp_path / "j") == set()


def test_numbers_stay_readable_as_ids_and_urls(release):
    names = [
        *("190401003-S190402001", "k10011234567000", "pair-12", "news-001", "2019_04_02_7"),
        "https://www3.nhk.or.jp/news/easy/k10011234567000/k10011234567000.html",
        "https://mainichi.jp/articles/20190402/k00/00m/040/001000c",
    ]
    pairs = [replace(pair(n), id=name, extra={"url": name}) for n, name in enumerate(names)]
    records = released(release(pairs, "v1", "--without-text"))
    assert sorted((r["id"], r["url"]) for r in records) == sorted(zip(names, names, strict=True))


def test_an_earlier_manifest_loses_its_readable_ids(release, tmp_path):
    first = shutil.copytree(STORED / "release-without-text", tmp_path / "v1")
    manifest = (first / "release.json").read_text().replace("190401003-S190402001", "big-quake")
    write(first / "release.json", manifest)
    listed = (first / "SHA256SUMS").read_text()
    write(first / "SHA256SUMS", f"{listed}{file_checksum(first / 'release.json')}  release.json\n")
    pairs = cb.read_pairs(STORED / "corrected-corpus.jsonl")[1:]
    second = release(pairs, "v2", "--previous", first)
    assert "1 removed" in (second / "README.md").read_text("utf-8")
    assert not any(b"quake" in path.read_bytes() for path in second.glob("*.*"))


def with_columns(count=10):
    extra = {"genre": "科学", "mail": "a@example.com", "url": "https://city.jp/rain-alert"}
    return [pair(n, extra=extra) for n in range(count)]


def columns_in(folder):
    return {key: value for key, value in released(folder)[0].items() if key in ("genre", "mail")}


def test_the_summary_names_the_columns_that_are_left_out(tmp_path):
    summary = str(cb.write_release(iter(with_columns()), tmp_path / "v1"))
    assert "except for plain URLs: genre, mail, url; --keep-column NAME" in summary
    assert columns_in(tmp_path / "v1") == {}
    with pytest.raises(cb.UserError, match=r"no pair has the column 'gnere'\n.*genre, mail, url"):
        cb.write_release(with_columns(), tmp_path / "v2", keep_columns=["gnere"])
    with pytest.raises(cb.UserError, match="keep_columns is a single str"):
        cb.write_release(with_columns(), tmp_path / "v2", keep_columns="genre")


def test_a_column_cannot_stand_in_for_a_field_of_its_article(tmp_path):
    extra = {"title": "memo", "id": "memo"}
    pairs = [replace(p, source=replace(p.source, extra=extra)) for p in map(pair, range(3))]
    cb.write_release(pairs, tmp_path)
    assert "memo" not in str(released(tmp_path))


def test_a_missing_url_is_not_published_as_a_checksum(tmp_path):
    pairs = [pair(n, extra={"url": None}) for n in range(3)]
    cb.write_release(pairs, tmp_path, with_text=False, keep_columns=["url"])
    assert released(tmp_path)[0]["url"] is None


def test_the_next_version_publishes_what_the_last_one_did(release):
    first = release(with_columns(), "v1", "--without-text", "--keep-column", "genre")
    second = release(with_columns(12), "v2", "--previous", first)
    assert columns_in(second) == {"genre": "科学"}
    assert "sentences" not in released(second)[0]["source"]
    third = release(with_columns(12), "v3", "--previous", second, "--with-text")
    assert columns_in(third) == {"genre": "科学"}
    assert "sentences" in released(third)[0]["source"]
    assert columns_in(release(with_columns(12), "v4", "--previous", third, "--keep-column=")) == {}


@pytest.mark.parametrize(
    ("url", "readable"),
    [
        ("https://city.jp/rain-alert", True),
        ("https://me:secret@city.jp/1", False),
        ("https://city.jp/1?token=secret", False),
        (f"https://city.jp/{quote('大雨')}", False),
        ("file:///home/me/1.html", False),
        ("/home/me/1.html", False),
    ],
)
def test_a_named_url_still_hides_credentials_headlines_and_paths(tmp_path, url, readable):
    pairs = [pair(n, extra={"url": url}) for n in range(3)]
    cb.write_release(pairs, tmp_path, with_text=False, keep_columns=["url"])
    published = released(tmp_path)[0]["url"]
    assert published == url if readable else published.startswith("sha256:")


@pytest.mark.parametrize(
    "name", [".partial-x1/v1/train.jsonl", "refined/corpus.jsonl", "statistics/harder_pairs.json"]
)
def test_a_folder_with_other_files_is_refused(tmp_path, name):
    kept = write(tmp_path / name, "本文")
    with pytest.raises(cb.UserError, match="would be published with the release"):
        cb.write_release(map(pair, range(5)), tmp_path, with_text=False, force=True)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [kept]


def test_a_repository_gets_no_scratch_file_even_while_it_is_written(tmp_path, monkeypatch):
    folder, seen = tmp_path / "v1", []
    own = {write(folder / name, "mine") for name in (".git/HEAD", ".gitattributes", "LICENSE.txt")}
    write_card = publishing._write_card

    def look_then_write(*arguments):
        seen.append({path for path in folder.rglob("*") if path.is_file()})
        write_card(*arguments)

    monkeypatch.setattr(publishing, "_write_card", look_then_write)
    cb.write_release(map(pair, range(5)), folder)
    assert seen == [own]
    cb.write_release(map(pair, range(5)), folder, with_text=False, force=True)
    assert all(path.exists() for path in own)
    assert "sentences" not in released(folder)[0]["source"]


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (("restore", STORED / "release-without-text", *EXAMPLE_OPTIONS), "restored"),
        (("restore", STORED / "release-without-text", *EXAMPLE_OPTIONS), "."),
        (("release", STORED / "corpus.jsonl"), "parquet/full"),
        (("export", STORED / "corpus.jsonl"), "corpus.jsonl"),
        (("import-jados", STORED / "jados.json", *EXAMPLE_OPTIONS), "corpus.jsonl"),
        (("label-ops", STORED / "corpus.jsonl"), "corpus.jsonl"),
        (("review", STORED / "corpus.jsonl"), "review.html"),
        (("run", *EXAMPLE_OPTIONS), "results"),
    ],
)
def test_no_text_is_written_into_a_release(cli, tmp_path, arguments, name):
    folder = shutil.copytree(STORED / "release-without-text", tmp_path / "v1")
    before = sorted(folder.rglob("*"))
    option = "--out" if arguments[0] == "run" else "-o"
    force = [] if arguments[0] == "label-ops" else ["--force"]
    assert "would be published" in cli(*arguments, option, folder / name, *force, status=2).output
    assert sorted(folder.rglob("*")) == before


def test_datasets_never_opens_another_release_from_its_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)

    def release_and_open(numbers, with_text):
        cb.write_release(map(pair, numbers), tmp_path / "v1", with_text=with_text, force=True)
        opened = datasets.load_dataset(str(tmp_path / "v1"), cache_dir=str(tmp_path / "cache"))
        rows = [row for split in SPLITS for row in opened[split]]
        assert [row["id"] for row in rows] == [record["id"] for record in released(tmp_path / "v1")]
        return rows

    assert len(release_and_open(range(10), with_text=True)[0]["source"]["sentences"]) == 3
    source = release_and_open(range(20, 30), with_text=False)[0]["source"]
    assert source["offsets"] == [0, 31, 62] and "sentences" not in source
