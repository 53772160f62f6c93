"""Precision, recall and F1 of article pairs, against pairs that are known."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from corpus_builder.errors import UserError
from corpus_builder.evaluation.formatting import format_score
from corpus_builder.evaluation.text_table import text_table
from corpus_builder.pairing.known import same_id
from corpus_builder.records import Pair


@dataclass(frozen=True)
class ArticlePairScores:
    known: int
    right: int
    wrong: int
    """Found pairs whose target is known to have another source."""
    unlisted: int
    """Found pairs whose target is not among the known ones, so that they cannot be judged."""
    given: int = 0
    """Pairs that the run was given as known. They are left out of all the other counts."""

    def scores(self, complete: bool = False) -> dict[str, float | None]:
        """With `complete`, no true pair is taken to be unknown, so unlisted ones are wrong."""
        found = self.right + self.wrong + self.unlisted * complete
        wholes = {"precision": found, "recall": self.known, "f1": (found + self.known) / 2}
        return {name: self.right / whole if whole else None for name, whole in wholes.items()}

    def to_record(self) -> dict[str, Any]:
        return {**self.scores(), **asdict(self), "if_complete": self.scores(complete=True)}

    def __str__(self) -> str:
        readings = {"listed targets": False, "if the list is complete": True}
        rows = [[name, *map(format_score, self.scores(c).values())] for name, c in readings.items()]
        lines = [
            text_table(
                [["article pairs", "precision", "recall", "F1"], *rows[: 1 + bool(self.unlisted)]]
            ),
            f"{self.known:,} known pairs: {self.right:,} found, {self.wrong:,} mispaired."
            f" {self.unlisted:,} found pairs have a target that is not listed.",
        ]
        if self.given:
            lines.append(
                f"{self.given:,} pairs were given to the run as known, and are not scored."
            )
        return "\n".join(lines)


def score_article_pairs(known: Mapping[str, str], found: Iterable[Pair]) -> ArticlePairScores:
    """`known` gives source ids by target id, as `read_known_pairs` does."""
    found = [pair for pair in found if not pair.rejected]
    if unnamed := [pair.id for pair in found if not (pair.source.id and pair.target.id)]:
        raise UserError(
            f"the articles of pair {unnamed[0]} have no ids",
            remedy="Give the pairs or the corpus of a run that paired the articles.",
        )
    present = {side.id or "" for pair in found for side in (pair.source, pair.target)}
    known = {same_id(target, present): same_id(source, present) for target, source in known.items()}
    given = {pair.target.id for pair in found if pair.known}
    ids = {(p.source.id, str(p.target.id)) for p in found if p.target.id not in given}
    right = sum(known.get(target) == source for source, target in ids)
    unlisted = sum(target not in known for _, target in ids)
    wrong = len(ids) - right - unlisted
    return ArticlePairScores(len(known.keys() - given), right, wrong, unlisted, len(given))
