"""A random sample of the word aligner's edits to read, and the time that aligning takes."""

import random
import time

import click

from corpus_builder.edits.changes import word_edits
from corpus_builder.files.pairs import read_pairs
from corpus_builder.linking.groups import linked_groups


@click.command()
@click.argument("corpus", type=click.Path(exists=True))
@click.option("--sample", default=100, show_default=True, help="Edits to print.")
@click.option("--seed", default=0, show_default=True)
def edits(corpus: str, sample: int, seed: int) -> None:
    """Print a random sample of the edits in CORPUS, each marked in its source and its target."""
    groups = [group for pair in read_pairs(corpus) for group in linked_groups(pair)]
    start = time.process_time()
    found = [(group, edit) for group in groups for edit in word_edits(group.source, group.target)]
    seconds = time.process_time() - start
    print(f"{len(found)} edits in {len(groups)} groups, aligned in {seconds:.1f} s of CPU time")
    chosen = random.Random(seed).sample(found, min(sample, len(found)))
    for number, (group, edit) in enumerate(chosen, 1):
        source = marked(group.source, edit.source_start, edit.source_end)
        target = marked(group.target, edit.target_start, edit.target_end)
        print(number, edit.type, source, "⇒", target)


def marked(text: str, start: int, end: int) -> str:
    """Return a text on one line, with brackets around a span."""
    return f"{text[:start]}⟦{text[start:end]}⟧{text[end:]}".replace("\n", " ")
