"""Precision, recall and F1 of found article pairs, against pairs that are known to be right."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from corpus_builder.errors import UserError, each_of
from corpus_builder.evaluation.result_table import Cell, text_table
from corpus_builder.evaluation.scores import precision_recall_f1, stored_scores
from corpus_builder.pairing.known import same_id
from corpus_builder.records import Pair


@dataclass(frozen=True)
class ArticlePairScores:
    """The number of known pairs, and how the found pairs compare with them."""

    known: int
    right: int
    wrong: int
    """Found pairs whose target is known to have another source."""
    unlisted: int
    """Found pairs whose target is not among the known ones, so that they cannot be judged."""
    given: int = 0
    """Pairs that the run was given as known. They are left out of all the other counts."""
    corrected: int = 0
    in_training: int | None = None
    """Found pairs that annotators corrected and, if the model is known, that it was trained on.
    They stay in the counts: only found pairs are recognised, so leaving them out skews recall."""

    def scores(self, complete: bool = False) -> dict[str, float | None]:
        """Return precision, recall and F1. If the known pairs are `complete`, unlisted is wrong."""
        found = self.right + self.wrong + (self.unlisted if complete else 0)
        return stored_scores(precision_recall_f1(self.right, found, self.known), decimals=None)

    def to_record(self) -> dict[str, Any]:
        """Return the scores and the counts as JSON."""
        return {**self.scores(), **asdict(self), "if_complete": self.scores(complete=True)}

    def __str__(self) -> str:
        rows = {"Listed targets": self.scores()}
        if self.unlisted:
            rows["If the list is complete"] = self.scores(complete=True)
        lines = [
            article_pair_table(rows),
            f"{self.known:,} known pairs: {self.right:,} found, {self.wrong:,} mispaired."
            f" {self.unlisted:,} found pairs have a target that is not listed.",
        ]
        if self.given:
            lines.append(f"{self.given:,} pairs were given to the run as known and are not scored.")
        if self.in_training:
            lines.append(f"{self.in_training:,} pairs were in training, so this is no test.")
        if self.corrected:
            lines.append(f"{self.corrected:,} pairs are annotated; score pairs.jsonl instead.")
        return "\n".join(lines)


def article_pair_table(scores_by_row: Mapping[str, Mapping[str, float | None]]) -> str:
    """Return a table with a row for each named result of `ArticlePairScores.scores`."""
    rows = [[name, *map(Cell, scores.values())] for name, scores in scores_by_row.items()]
    return text_table([["Article pairs", "Precision", "Recall", "F1"], *rows])


def score_article_pairs(known: Mapping[str, str], found: Iterable[Pair]) -> ArticlePairScores:
    """Compare the found pairs with `known`, which maps target ids to source ids."""
    if not hasattr(known, "items"):  # A pandas Series has items, but is no Mapping.
        raise UserError("known is not a mapping", remedy="Give what read_known_pairs returns.")
    found = [pair for pair in each_of(found, Pair, "found") if not pair.rejected]
    if unnamed := [pair.id for pair in found if not (pair.source.id and pair.target.id)]:
        remedy = "Give the pairs or the corpus of a run that paired the articles."
        raise UserError(f"the articles of pair {unnamed[0]} have no ids", remedy=remedy)
    present = {side.id or "" for pair in found for side in (pair.source, pair.target)}
    known = {same_id(target, present): same_id(source, present) for target, source in known.items()}
    given = {pair.target.id for pair in found if pair.known}
    ids = {(pair.source.id, str(pair.target.id)) for pair in found if pair.target.id not in given}
    right = sum(known.get(target) == source for source, target in ids)
    unlisted = sum(target not in known for _, target in ids)
    wrong = len(ids) - right - unlisted
    listed, corrected = len(known.keys() - given), sum(pair.corrected for pair in found)
    return ArticlePairScores(listed, right, wrong, unlisted, len(given), corrected)
