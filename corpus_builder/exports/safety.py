"""How likely a group of linked sentences is to be right, and what is safe to train on."""

from typing import NamedTuple

from corpus_builder.annotations.sampling import article_chance
from corpus_builder.linking.groups import Group
from corpus_builder.records import Document, Pair
from corpus_builder.text.facts import missing_facts
from corpus_builder.text.kinds import sentence_kind

_ALTERNATIVE_SHARE = 0.5
"""When a target's sources are wrong, its likeliest alternative is right about this often."""
_LEAST_EXACT, _LEAST_WHOLE = 0.5, 0.75
_UNSUPPORTED = "the target has a name or number that the source lacks"


class Chances(NamedTuple):
    """The probabilities that a group is right."""

    exact: float
    """Its targets have exactly its sources, and no other target draws on them."""
    whole: float
    """None of its targets draws on a sentence that it lacks."""


def group_chances(pair: Pair, group: Group) -> Chances | None:
    """Return a group's chances from the refined method's doubts, or None if it has given none.

    A checked group is certain. A model's labels are no check, so such a group has the method's
    chances if the method found the same one.
    """
    if pair.checked:
        return Chances(1.0, 1.0)
    alignment = pair.automatic or pair.alignment
    if not (alignment and alignment.doubt):
        return None
    sources = set(group.source_numbers)
    changed = set(alignment.links) ^ set(pair.links)
    if any(source in sources or target in group.target_numbers for source, target in changed):
        return None

    exact = whole = float(article_chance(pair))
    # The doubt that an alternative does not explain is spread evenly over the source's sentences.
    stray = (1 - _ALTERNATIVE_SHARE) * len(sources) / len(pair.source.sentences)
    for target, doubt in enumerate(alignment.doubt, 1):
        alternative = alignment.alternatives[target - 1] if alignment.alternatives else ()
        if target in group.target_numbers:
            exact *= 1 - doubt
            whole *= 1 - doubt * (1 - _ALTERNATIVE_SHARE if sources.issuperset(alternative) else 1)
        else:
            exact *= 1 - doubt * (stray if sources.isdisjoint(alternative) else _ALTERNATIVE_SHARE)
    return Chances(exact, whole)


def unsupported_facts(pair: Pair, group: Group) -> list[str]:
    """List the names and numbers of a group's target that its source lacks, compared by value."""
    return [fact.text for fact in missing_facts(group.target, group.source, pair.source.date)]


def without_headings(pair: Pair, group: Group) -> Group:
    """Return a group without its headings and bare URLs. List items stay."""
    sources = _running_text(pair.source, group.source_numbers)
    targets = _running_text(pair.target, group.target_numbers)
    return Group.of(pair, sources, targets)


def _running_text(document: Document, numbers: list[int]) -> list[int]:
    sentences = document.sentences
    return [n for n in numbers if sentence_kind(sentences[n - 1]) not in ("heading", "URL")]


def group_risk(pair: Pair, group: Group) -> str | None:
    """Return the first reason not to train on a group, or None if there is none."""
    if pair.disputed:
        return "annotators disagree on the pair"
    if without_headings(pair, group) != group:
        return "has a heading or a bare URL"
    if not (chances := group_chances(pair, group)):
        return "not checked by a person, and has no probability from the refined method"
    if chances.exact < _LEAST_EXACT:
        return f"the probability is under {_LEAST_EXACT}"
    if chances.whole < _LEAST_WHOLE:
        return "the target may draw on another sentence"
    return _UNSUPPORTED if unsupported_facts(pair, group) else None


def document_risk(pair: Pair, bodies: Group) -> str | None:
    """Return the first reason not to train on a pair's whole `bodies`, or None if there is none.

    Doubts about links do not count, since a document is trained on without them.
    """
    if pair.disputed:
        return "annotators disagree on the pair"
    if not (bodies.source and bodies.target):
        return "a side has only headings or bare URLs"
    if not pair.checked and article_chance(pair) < _LEAST_WHOLE:
        return "the articles may not belong together"
    if pair.borrowed:
        return "the target borrows from another article"
    return _UNSUPPORTED if unsupported_facts(pair, bodies) else None
