import pytest

from benchmarks import plain
from benchmarks.generate import generate
from corpus_builder import align_articles, label_pairs, load_articles, read_pairs, split_sentences
from tests.samples import SOURCE


@pytest.fixture(scope="module")
def dumps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dumps")
    articles = [article for article in load_articles(SOURCE)[0] if "令和" not in article.text]
    generate(articles, folder, years=1, seed=0, days=3)
    return folder


def test_no_generated_sentence_repeats(dumps):
    texts = [article.text for article in load_articles(dumps)[0]]
    sentences = [sentence for text in texts for sentence in split_sentences(text)]
    assert len(texts) == 549 + 29
    assert len(set(sentences)) == len(sentences)


def test_the_baseline_does_the_same_work(dumps, tmp_path):
    plain.main(dumps, tmp_path / "plain.jsonl")
    ours = label_pairs(align_articles(dumps / "source", dumps / "target").pairs)
    assert ours
    assert [(p.id, p.links) for p in read_pairs(tmp_path / "plain.jsonl")] == [
        (p.id, p.links) for p in ours
    ]
