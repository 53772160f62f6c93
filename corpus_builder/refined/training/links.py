"""Fit the linker: its lexicon, then its networks."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

from corpus_builder.records import Pair
from corpus_builder.refined.model import Lexicon, Model, wording_hash
from corpus_builder.refined.training.lexicon import (
    closest_sentences,
    learn_lexicon,
    linked_sentences,
    word_changes,
)
from corpus_builder.refined.training.link_networks import (
    adapt_networks,
    annotated_batches,
    fit_networks,
)
from corpus_builder.refined.training.rewrites import Rewrites
from corpus_builder.refined.training.variations import variations

_MADE_UP_WEIGHT = 0.5
_LEXICON_PARTS = 4


def fit_linker(
    base: Model,
    pairs: Sequence[Pair],
    unlabelled: Sequence[Pair],
    rewrites: Rewrites,
    from_scratch: bool,
) -> Model:
    """`base` with its linker fitted to annotated pairs, and to true pairs that have no links."""
    digests = frozenset(map(wording_hash, pairs))
    if rewrites.changes:
        unlabelled = [pair for pair in unlabelled if wording_hash(pair) not in digests]
        digests = digests.union(map(wording_hash, unlabelled))
        lexicon, parts = _lexicons(pairs, unlabelled, rewrites)
    else:
        lexicon, parts = base.lexicon, [(pairs, base.lexicon)]

    respell = from_scratch or base.options.respell_numbers
    data = [b for part, unseen in parts for b in annotated_batches(part, unseen, 1.0, respell)]
    if from_scratch:
        for part, unseen in parts:
            data += annotated_batches(variations(part), unseen, _MADE_UP_WEIGHT)
        data += annotated_batches(rewrites.documents, lexicon, _MADE_UP_WEIGHT)
        links, merges = fit_networks(data)
        options = replace(base.options, respell_numbers=True, collapse_repeats=True)
        base = replace(base, options=options)
    else:
        links, merges = adapt_networks(data, base)
        digests |= base.trained_on
    return replace(base, links=links, merges=merges, lexicon=lexicon, trained_on=digests)


def _lexicons(
    pairs: Sequence[Pair], unlabelled: Sequence[Pair], rewrites: Rewrites
) -> tuple[Lexicon, list[tuple[Sequence[Pair], Lexicon]]]:
    """The lexicon of everything; and the pairs in parts, each with the lexicon of the rest.

    Words learnt from a pair explain it better than new text, which would mislead the networks.
    """
    guessed = word_changes(closest_sentences(unlabelled, learn_lexicon(rewrites.changes)))
    parts: list[list[Pair]] = [[] for _ in range(_LEXICON_PARTS)]
    for pair in pairs:
        parts[zlib.crc32("".join(pair.source.sentences).encode()) % len(parts)].append(pair)
    changes = [word_changes(linked_sentences(part)) for part in parts]

    def without(left_out: int | None) -> Lexicon:
        rest = [c for part, found in enumerate(changes) if part != left_out for c in found]
        return learn_lexicon(rewrites.changes, guessed + rest)

    return without(None), [(part, without(number)) for number, part in enumerate(parts)]
