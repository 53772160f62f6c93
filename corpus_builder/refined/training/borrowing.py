"""Inserted sentences whose origin is known, to fit the tracing of borrowed ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from corpus_builder.arrays import Floats
from corpus_builder.articles.by_id import to_document
from corpus_builder.records import Pair
from corpus_builder.refined.linking.linker import decide
from corpus_builder.refined.pairing.borrowing import Insertion, insertions
from corpus_builder.refined.pairing.features import Linker
from corpus_builder.refined.pairing.shortlist import Mention
from corpus_builder.refined.training.trials import Trial

_WITHOUT_ITS_ARTICLE, _FROM_NOWHERE = 0.2, 2.0
_TWO_REPORTS, _UNDATED = 0.3, 0.7
"""Weights, beside 1 for a digest with dates."""


@dataclass(frozen=True)
class Traced:
    insertion: Insertion
    answer: Mention | None
    weight: float


def traced_insertions(trials: Sequence[Trial], link: Linker) -> Iterator[Traced]:
    """An article explains a sentence if it has the one that it is linked to in its true pair."""
    drawn = [
        (trial, Pair("", to_document(source), to_document(trial.shortlist.target)), trial.lender)
        for trial in trials
        for source in trial.shortlist.sources
        if trial.lender and source.id == trial.answer
    ]
    made_links = link([pair for _, pair, _ in drawn])
    true_links = link([lender for _, _, lender in drawn])
    for (trial, pair, lender), made, true in zip(drawn, made_links, true_links, strict=True):
        origins = _origins(lender, true)
        weight = _TWO_REPORTS if lender is trial.pair else 1 if trial.shortlist.dated else _UNDATED
        for insertion in insertions(replace(pair, alignment=decide(made)), trial.shortlist):
            if origin := origins.get(insertion.sentence):
                yield from _with_origin(insertion, origin, weight)
            else:  # A few do come from another article, but far more only resemble one.
                yield Traced(insertion, None, _FROM_NOWHERE * weight)


def _with_origin(insertion: Insertion, origin: str, weight: float) -> Iterator[Traced]:
    """Among other articles, and with those alone, since a collection may lack the right one."""
    right = [mention for mention in insertion.mentions if origin in mention.article.text]
    wrong = [mention for mention in insertion.mentions if mention not in right]
    if right:
        yield Traced(replace(insertion, mentions=[right[0], *wrong]), right[0], weight)
    if wrong:
        yield Traced(replace(insertion, mentions=wrong), None, _WITHOUT_ITS_ARTICLE * weight)


def _origins(pair: Pair, links: Floats) -> dict[str, str]:
    """For each linked target sentence, its likeliest source sentence."""
    columns = {target - 1 for _, target in decide(links).links}
    sources, targets = pair.source.sentences, pair.target.sentences
    return {targets[column]: sources[links[:, column].argmax()] for column in columns}
