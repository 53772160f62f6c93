"""Which pair of a corpus each ballot is about."""

from collections import defaultdict
from dataclasses import replace

from corpus_builder.annotations.identity import alike, same_sentences
from corpus_builder.annotations.lookup import PairLookup
from corpus_builder.errors import UserError
from corpus_builder.records import Document, Pair


def assign_ballots(
    ballots: list[Pair], corpus: list[Pair]
) -> tuple[dict[int, list[Pair]], list[Pair]]:
    """The ballots on the target of each corpus pair, by its `id()`, and those on other targets."""
    lookup = PairLookup(corpus if ballots else ())
    by_pair, elsewhere = defaultdict[int, list[Pair]](list), []
    for ballot in ballots:
        if pair := lookup.find(ballot):
            by_pair[id(pair)].append(_under_ids_of(pair, ballot))
        elif rivals := lookup.same_target(ballot):
            _refuse_other_text(ballot, [p for p in rivals if p.source.id == ballot.source.id])
            by_pair[id(rivals[0])].append(ballot)
        else:
            _refuse_other_text(ballot, lookup.sharing_an_id(ballot))
            elsewhere.append(ballot)
    return by_pair, elsewhere


def _refuse_other_text(ballot: Pair, namesakes: list[Pair]) -> None:
    for pair in namesakes:
        other_source = pair.source.id and not alike(pair.source, ballot.source)
        another_version = pair.id != ballot.id and alike(pair.source, ballot.source)
        if other_source or not (another_version or alike(pair.target, ballot.target)):
            raise UserError(
                f"annotated pair {ballot.id} shares an id with pair {pair.id}, but not its text",
                remedy="Give annotations of another collection as --reference, not as corrections.",
            )


def _under_ids_of(pair: Pair, ballot: Pair) -> Pair:
    def seen(ours: Document, theirs: Document) -> Document:
        # The links count the sentences that the annotator saw, so those sentences stay.
        return ours if same_sentences(ours, theirs) else replace(ours, sentences=theirs.sentences)

    source, target = seen(pair.source, ballot.source), seen(pair.target, ballot.target)
    decision = replace(ballot.decisions[0], source=source, target=target)
    return replace(ballot, id=pair.id, source=source, target=target, decisions=(decision,))
