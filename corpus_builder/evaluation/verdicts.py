"""Whether two annotators accept and reject the same article pairs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from corpus_builder.annotations.decisions import accepted
from corpus_builder.annotations.lookup import PairLookup, lined_up
from corpus_builder.records import Pair


@dataclass(frozen=True)
class VerdictAgreement:
    judged: list[tuple[Pair, Pair]]
    """The first and the second annotator's record of each article pair that both decided."""
    other_source: list[tuple[Pair, Pair]]
    """Their records of each target for which they accept different sources."""

    def to_record(self) -> dict[str, Any]:
        """For the scores, accepting another source is rejecting the first annotator's."""
        table = Counter((ours.rejected, theirs.rejected) for ours, theirs in self.judged)
        record = {
            "both_accept": table[False, False],
            "both_reject": table[True, True],
            "only_first_rejects": table[True, False],
            "only_second_rejects": table[False, True],
            "other_source": len(self.other_source),
        }
        table[False, True] += len(self.other_source)
        pairs, same = table.total(), table[False, False] + table[True, True]
        chance = sum(
            (table[verdict, False] + table[verdict, True])
            * (table[False, verdict] + table[True, verdict])
            for verdict in (False, True)
        )
        agreement, kappa = _ratio(same, pairs), _ratio(same * pairs - chance, pairs**2 - chance)
        return {"pairs": pairs, "agreement": agreement, "kappa": kappa, **record}

    def disagreements(self) -> Iterator[dict[str, Any]]:
        """Records like those of `list_disagreements`, for what no single sentence shows."""
        for ours, theirs in self.judged:
            if ours.rejected != theirs.rejected:
                labels = ("reject" if pair.rejected else "accept" for pair in (ours, theirs))
                yield _record(ours, *labels)
            elif not (ours.rejected or lined_up(ours, theirs)):
                yield _record(ours, *map(_division, (ours, theirs)))
        for both in self.other_source:
            yield _record(both[0], *(f"accept source {p.source.id or '(no id)'}" for p in both))


def compare_verdicts(first: Sequence[Pair], second: Sequence[Pair]) -> VerdictAgreement:
    lookup = PairLookup([*accepted(second), *(pair for pair in second if pair.rejected)])
    judged, other_source = [], []
    for ours in [*accepted(first), *(pair for pair in first if pair.rejected)]:
        if theirs := lookup.find(ours):
            judged.append((ours, theirs))
        elif not ours.rejected and (rivals := accepted(lookup.same_target(ours))):
            other_source.append((ours, rivals[0]))
    return VerdictAgreement(judged, other_source)


def _division(pair: Pair) -> str:
    return f"accept as {len(pair.source.sentences)} and {len(pair.target.sentences)} sentences"


def _record(pair: Pair, annotated: str, predicted: str) -> dict[str, Any]:
    heading = pair.target.title or "".join(pair.target.sentences[:1])
    return {
        "pair": pair.id,
        "side": "pair",
        "number": None,
        "sentence": heading,
        "annotated": {"label": annotated, "numbers": [], "sentences": []},
        "predicted": {"label": predicted, "numbers": [], "sentences": []},
    }


def _ratio(part: int, whole: int) -> float | None:
    return round(part / whole, 6) if whole else None
