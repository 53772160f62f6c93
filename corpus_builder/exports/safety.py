"""How likely a group of linked sentences is to be right, and what is safe to train on."""

from typing import NamedTuple

from corpus_builder.annotations.sampling import article_chance
from corpus_builder.linking.groups import Group
from corpus_builder.records import Document, Pair
from corpus_builder.text.facts import missing_facts
from corpus_builder.text.kinds import sentence_kind

_ALTERNATIVE_SHARE = 0.5
"""When a target's sources are wrong, its likeliest alternative is right about this often."""
_LEAST_EXACT, _LEAST_COMPLETE, _LEAST_FOR_ARTICLES = 0.5, 0.75, 0.75


class Chances(NamedTuple):
    """The probabilities that a group is right."""

    exact: float
    """Its targets have exactly its sources, and no other target draws on them."""
    complete: float
    """None of its targets draws on a sentence that it lacks."""


def group_chances(pair: Pair, group: Group) -> Chances | None:
    """Return a group's chances from the refined method's doubts, or None if it has given none.

    A checked group is certain. A model's labels are no check, and come with no doubts.
    """
    if pair.checked:
        return Chances(1.0, 1.0)
    alignment, sources = pair.alignment, set(group.source_numbers)
    if not (alignment and alignment.doubt):
        return None
    exact = complete = float(article_chance(pair))
    # The doubt that an alternative does not explain is spread evenly over the source's sentences.
    stray = (1 - _ALTERNATIVE_SHARE) * len(sources) / len(pair.source.sentences)
    for target, doubt in enumerate(alignment.doubt, 1):
        alternative = alignment.alternatives[target - 1] if alignment.alternatives else ()
        if target in group.target_numbers:
            exact *= 1 - doubt
            harmless = _ALTERNATIVE_SHARE if sources.issuperset(alternative) else 0
            complete *= 1 - doubt * (1 - harmless)
        else:
            exact *= 1 - doubt * (stray if sources.isdisjoint(alternative) else _ALTERNATIVE_SHARE)
    return Chances(exact, complete)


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


def find_risk(pair: Pair, group: Group, is_document: bool = False) -> str | None:
    """Return the first reason not to train on a group, or None if there is none.

    A whole document is trained on without its links, so doubts about them do not count. Nor does
    any doubt about what an annotator decided, who may be a model that the user chose to trust.
    """
    if pair.disputed:
        return "annotators disagree on the pair"
    if not (group.source and group.target) or without_headings(pair, group) != group:
        return "a side is empty, or has a heading or a bare URL"
    if is_document and pair.borrowed:
        return "the target borrows from another article"
    if not (pair.checked or pair.model_labelled):
        if article_chance(pair) < _LEAST_FOR_ARTICLES:
            return "the articles may not belong together"
        if not is_document and (reason := _doubtful_links(pair, group)):
            return reason
    if unsupported_facts(pair, group):
        return "the target has a name or number that the source lacks"
    return None


def _doubtful_links(pair: Pair, group: Group) -> str | None:
    if not (chances := group_chances(pair, group)):
        return "not annotated, and has no probability from the refined method"
    if chances.exact < _LEAST_EXACT:
        return f"the probability is under {_LEAST_EXACT}"
    return "a source may be missing" if chances.complete < _LEAST_COMPLETE else None
