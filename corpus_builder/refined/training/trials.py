"""A target whose right answer is known, with its candidates."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from corpus_builder.pairing.collection import Collection
from corpus_builder.pairing.search import plan_periods
from corpus_builder.pairing.windows import windows
from corpus_builder.records import Pair
from corpus_builder.refined.pairing.shortlist import Mention, Shortlist, shortlists
from corpus_builder.settings import Settings
from corpus_builder.text.sentences import split_sentences

AS_GIVEN = "as given"


@dataclass(frozen=True)
class Trial:
    condition: str
    pair: Pair
    """The annotated or known pair that it was made from."""
    shortlist: Shortlist
    answer: str | None
    """The id of the right candidate; None if none is right."""
    weight: float
    lender: Pair | None = None
    """Where the target has sentences that the answer lacks: the true pair that they are from."""

    @property
    def labels(self) -> list[bool]:
        return [source.id == self.answer for source in self.shortlist.sources]


def retrieve(
    sources: Collection,
    targets: Collection,
    settings: Settings,
    hidden: Mapping[str, str],
    with_mentions: bool = False,
) -> dict[str, Shortlist]:
    """By target id, the shortlists that have a candidate. They outlive the index on disk."""
    return {
        listed.target.id: replace(
            listed, mentions=_Mentions(listed, hidden, with_mentions), known=None
        )
        for period in plan_periods(sources, targets, settings)
        for window in windows(period)
        for listed in shortlists(window, hidden)
        if listed.sources
    }


class _Mentions:
    """The mentions of each of a target's sentences, looked up beforehand."""

    def __init__(self, listed: Shortlist, hidden: Mapping[str, str], wanted: bool) -> None:
        sentences = split_sentences(listed.target.text) if wanted else []
        self._found = {
            sentence: [
                m for m in listed.mentions(sentence) if m.article.id != hidden[listed.target.id]
            ]
            for sentence in sentences
        }

    def __call__(self, sentence: str) -> list[Mention]:
        return self._found.get(sentence, [])
