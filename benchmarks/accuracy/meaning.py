"""Whether a simplifier keeps numbers and names, and a random sample of its changes to read."""

import random
import re
from collections import Counter
from functools import cache

import click
import fugashi
import ipadic

from corpus_builder.digests import training_sentence_hash


@click.command()
@click.argument("folder", metavar="MODEL", type=click.Path(exists=True))
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True))
@click.option("--sentences", default=500, show_default=True, help="Sentences to simplify.")
@click.option("--sample", default=50, show_default=True, help="Changed sentences to print.")
def meaning(folder: str, files: tuple[str, ...], sentences: int, sample: int) -> None:
    """Check that a simplifier keeps numbers and names, and print some of its changes.

    The sentences are the sources that the model has not seen: those of document pairs if FILES
    hold any, and otherwise those of the sentence pairs that differ.
    """
    from corpus_builder.simplifier import Edit, load_model, read_documents, read_examples
    from corpus_builder.simplifier.edits import apply_edits

    model = load_model(folder)
    texts = [text for pair in read_documents(*files) for text in pair.source.sentences]
    texts = texts or [each.text for each in read_examples(*files) if each.differs]
    unseen = sorted({text for text in texts if training_sentence_hash(text) not in model.seen})
    sources = random.Random(0).sample(unseen, min(sentences, len(unseen)))
    results = list(zip(sources, model.revise(sources), strict=True))
    kept = sum(numbers_and_names(text) == numbers_and_names(new.text) for text, new in results)
    changed = [(text, revision) for text, revision in results if revision.edits]
    print(f"{len(sources)} sentences: {len(changed)} changed, {kept} keep every number and name")
    for number, (text, revision) in enumerate(changed[:sample], 1):
        marked = (Edit(e.start, e.hard, f"[{e.hard}→{e.simple}]") for e in revision.edits)
        print(number, apply_edits(text, marked))


def numbers_and_names(text: str) -> Counter[str]:
    """Count a text's numbers and names without the simplifier's code, by the same dictionary."""
    tagged = [word.surface for word in _tagger()(text) if word.feature[1] in ("数", "固有名詞")]
    return Counter(tagged + re.findall(r"\d+|[A-Za-zＡ-Ｚａ-ｚ]+", text))


@cache
def _tagger() -> fugashi.GenericTagger:
    return fugashi.GenericTagger(ipadic.MECAB_ARGS)
