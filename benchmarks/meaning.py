"""Whether a simplifier keeps numbers and names, and a random sample of its changes to read.

python -m benchmarks.meaning MODEL FILE... [--sentences 500] [--sample 50]

The sentences are the sources that the model has not seen: those of document pairs if there are
any, and otherwise those of the sentence pairs that differ.
"""

import argparse
import random
import re
from collections import Counter

import fugashi
import ipadic

from corpus_builder.digests import training_sentence_hash
from corpus_builder.simplifier import Edit, load_model, read_documents, read_examples
from corpus_builder.simplifier.edits import apply_edits

_TAGGER = fugashi.GenericTagger(ipadic.MECAB_ARGS)


def numbers_and_names(text: str) -> Counter[str]:
    """Found without the simplifier's code, though by the same dictionary."""
    tagged = [word.surface for word in _TAGGER(text) if word.feature[1] in ("数", "固有名詞")]
    return Counter(tagged + re.findall(r"\d+|[A-Za-zＡ-Ｚａ-ｚ]+", text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("files", nargs="+")
    parser.add_argument("--sentences", type=int, default=500)
    parser.add_argument("--sample", type=int, default=50)
    arguments = parser.parse_args()

    model, rng = load_model(arguments.model), random.Random(0)
    texts = [text for pair in read_documents(*arguments.files) for text in pair.source.sentences]
    texts = texts or [each.text for each in read_examples(*arguments.files) if each.differs]
    unseen = sorted({text for text in texts if training_sentence_hash(text) not in model.seen})
    sources = rng.sample(unseen, min(arguments.sentences, len(unseen)))
    results = list(zip(sources, model.revise(sources), strict=True))
    kept = sum(numbers_and_names(text) == numbers_and_names(it.text) for text, it in results)
    changed = [(text, revision) for text, revision in results if revision.edits]
    print(f"{len(sources)} sentences: {len(changed)} changed, {kept} keep every number and name")
    for number, (text, revision) in enumerate(changed[: arguments.sample], 1):
        marked = (Edit(it.start, it.hard, f"[{it.hard}→{it.simple}]") for it in revision.edits)
        print(number, apply_edits(text, marked))


if __name__ == "__main__":
    main()
