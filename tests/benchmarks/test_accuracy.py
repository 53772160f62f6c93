"""The accuracy benchmarks and the shipped model's recipe run, on the example in place of data."""

import re

import pytest
from click.testing import CliRunner

import corpus_builder as cb
from benchmarks.accuracy.__main__ import main
from recipes import shipped_model
from tests.samples import ANNOTATIONS, ROOT, SOURCE, TARGET, read_records, write, write_records


def printed(command, *arguments):
    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """DATA and NHK, with the example's pairs and their articles dealt out among the sets."""
    data, records = tmp_path_factory.mktemp("data"), read_records(ANNOTATIONS)
    sets = {"nhk": records[:4], "news": records[4:6], "wikipedia": records[6:7]}
    for name, pairs in sets.items():
        write_records(data / name / "pairs.jsonl", pairs)
    write_records(data / "nhk/true_pairs.jsonl", sets["nhk"])
    for side, dumps in ("source", SOURCE), ("target", TARGET):
        articles = cb.load_articles(dumps)[0]
        for name, file in ("nhk", f"{side}.jsonl"), ("news", f"{side}/articles.jsonl"):
            ids = {pair[side]["id"] for pair in sets[name]}
            cb.write_articles(data / name / file, [each for each in articles if each.id in ids])
    return data, data / "nhk"


def test_both_methods_are_scored_on_one_set(folders):
    text = printed(main, "methods", *folders, "--set", "nhk", "--folds", 2)
    assert re.search(r"(?m)^nhk, untouched +f1( +[01]\.\d{3}){3}$", text)
    assert re.search(r"(?m)^nhk +agreement +0\.\d{3} +[01]\.\d{3} \[", text)
    assert "news" not in text


def test_the_recipe_writes_a_model_that_credits_its_data(folders, tmp_path):
    printed(shipped_model.main, *folders, "-o", tmp_path / "model.json")
    model, shipped = cb.load_model(tmp_path / "model.json"), cb.load_model()
    assert model.about == f"Fitted on 7 annotated and 4 known pairs. {shipped_model.CREDIT}"
    assert [net.features for net in model.links] == [net.features for net in shipped.links]


def test_documents_give_the_sentences_of_their_table(folders):
    text = printed(main, "documents", folders[1], "--suffix", ".docx", "--suffix", ".md")
    assert re.findall(r"(?m)^(\S+) +1\.0000 +1\.0000", text) == [".docx", ".md"]


def test_readability_is_measured_on_true_pairs():
    assert re.search(r"example\.jsonl +13 +[\d.]+%", printed(main, "readability", ANNOTATIONS))


def test_a_simplifiers_changes_are_listed(tmp_path):
    pytest.importorskip("torch", reason="needs the simplifier extra")
    pairs = write(tmp_path / "pairs.tsv", "医師は札幌で書籍を紛失した。\t本をなくした。\n")
    assert printed(main, "meaning", ROOT / "tests/released/0.2.0/simplifier", pairs) == (
        "1 sentences: 1 changed, 1 keep every number and name\n"
        "1 [医師→医者]は札幌で[書籍→本]を紛失した。\n"
    )


def test_pages_are_scored_against_their_expected_texts(tmp_path):
    write(tmp_path / "a.html", "<p>あいうえお。</p>")
    write(tmp_path / "a.txt", "あいうえお。\nかきく")
    assert re.search(r"corpus-builder +1 +1\.000 +0\.500", printed(main, "pages", tmp_path))


def test_a_sample_of_edits_is_marked_in_its_texts():
    heading, *lines = printed(main, "edits", ANNOTATIONS, "--sample", "3").splitlines()
    assert re.match(r"\d+ edits in \d+ groups", heading)
    assert [line.count("⟦") for line in lines] == [2, 2, 2]
