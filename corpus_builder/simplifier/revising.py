"""The ways to find a text's edits: among those attested, or in the decoder's free draft."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from corpus_builder.linking.edits import differences
from corpus_builder.linking.wording import spelled, words_of
from corpus_builder.progress import progress
from corpus_builder.simplifier.data.pieces import cut, sentence_pieces, with_offsets
from corpus_builder.simplifier.edits.facts import drops_content, fixed_words, keeps_facts
from corpus_builder.simplifier.edits.records import Edit, edited
from corpus_builder.simplifier.edits.risk import Proposal, affordable
from corpus_builder.simplifier.edits.table import EditTable
from corpus_builder.simplifier.network.inference import Inference, Job

_LONGEST_SENTENCE = 300
_LONGEST_CONTEXT = 50
"""The characters that the network reads to judge an edit."""
_SENTENCES_AT_ONCE = 1_000
_ATTEMPTS = 2


class Goal(NamedTuple):
    """The level to write at or, if `relative`, its ratio to each piece's level."""

    value: float
    relative: bool = False

    def level(self, current: float) -> float:
        return self.value * current if self.relative else self.value


class _Piece(NamedTuple):
    row: int
    """The index of its text."""
    start: int
    text: str


@dataclass(frozen=True)
class Reviser:
    """Each method gives the edits of each text."""

    inference: Inference
    difficulty: Callable[[Sequence[str]], list[float]]
    longest: int
    texts: Sequence[str]
    goals: Sequence[Goal]

    def attested(self, table: EditTable, risk: float) -> list[list[Edit]]:
        """The table proposes edits, the network weighs them, and the safest are made."""
        sentences = self._pieces(lambda text: sentence_pieces(text, _LONGEST_SENTENCE))
        edits: list[list[Edit]] = [[] for _ in self.texts]
        for first in progress(range(0, len(sentences), _SENTENCES_AT_ONCE), "Editing"):
            batch = sentences[first : first + _SENTENCES_AT_ONCE]
            for sentence, weighed in zip(batch, self._weighed(batch, table, risk), strict=True):
                chosen = _keeping_facts(sentence.text, affordable(weighed, risk))
                edits[sentence.row] += (edit.moved(sentence.start) for edit in chosen)
        return edits

    def drafted(self, beam: int) -> list[list[Edit]]:
        """Whatever the decoder writes."""
        pieces = self._pieces(lambda text: cut(text, self.longest))
        jobs = [job for job, _ in self._jobs(pieces)]
        drafts = self.inference.drafts(jobs, beam)
        edits: list[list[Edit]] = [[] for _ in self.texts]
        for piece, job in zip(pieces, jobs, strict=True):
            if job in drafts:
                found = _edits_between(piece.text, drafts[job].text, sparing_facts=False)
                edits[piece.row] += (edit.moved(piece.start) for edit in found)
        return edits

    def repaired(self, beam: int, floor: float) -> list[list[Edit]]:
        """For a model without a table: the draft's edits, but for those that touch a fact.

        After a draft below the floor, it tries once more at a level half as far down.
        """
        pieces = self._pieces(lambda text: cut(text, self.longest))
        waiting = list(zip(pieces, self._jobs(pieces), strict=True))
        edits: list[list[Edit]] = [[] for _ in self.texts]
        for _ in range(_ATTEMPTS):
            tried = [(piece, (job, now)) for piece, (job, now) in waiting if job.level < now]
            drafts, waiting = self.inference.drafts([job for _, (job, _) in tried], beam), []
            for piece, (job, now) in tried:
                if job in drafts and drafts[job].log_probability >= floor:
                    found = _edits_between(piece.text, drafts[job].text, sparing_facts=True)
                    kept = _keeping_facts(piece.text, list(found))
                    edits[piece.row] += (edit.moved(piece.start) for edit in kept)
                else:
                    waiting.append((piece, (Job(job.text, (job.level + now) / 2), now)))
        return edits

    def _weighed(
        self, sentences: Sequence[_Piece], table: EditTable, risk: float
    ) -> list[list[tuple[Proposal, float]]]:
        """Each sentence's proposals, with the log-probability that each gains over copying."""
        longest, found = min(self.longest, _LONGEST_CONTEXT), []
        for index, sentence in enumerate(sentences):
            proposals = [p for p in table.proposals(sentence.text) if p.risk(math.inf) <= risk]
            for start, text in with_offsets(cut(sentence.text, longest)):
                end = start + len(text)
                if inside := [p for p in proposals if start <= p.edit.start and p.edit.end <= end]:
                    found.append((index, _Piece(sentence.row, start, text), inside))
        jobs = self._jobs([piece for _, piece, _ in found])
        options = [
            (index, proposal, job, edited(job.text, [proposal.edit.moved(-piece.start)]))
            for (index, piece, inside), (job, now) in zip(found, jobs, strict=True)
            if job.level < now
            for proposal in inside
        ]
        scores = self.inference.log_probabilities(
            [(job, each) for _, _, job, text in options for each in (job.text, text)]
        )
        weighed: list[list[tuple[Proposal, float]]] = [[] for _ in sentences]
        for index, proposal, job, text in options:
            weighed[index].append((proposal, scores[job, text] - scores[job, job.text]))
        return weighed

    def _pieces(self, cutting: Callable[[str], list[str]]) -> list[_Piece]:
        return [
            _Piece(row, len(text) - len(text.lstrip()) + start, piece)
            for row, text in enumerate(self.texts)
            for start, piece in with_offsets(cutting(text.strip()))
            if piece.strip()
        ]

    def _jobs(self, pieces: Sequence[_Piece]) -> list[tuple[Job, float]]:
        """Each piece's job, and its present level."""
        levels = self.difficulty([piece.text for piece in pieces])
        return [
            (Job(piece.text, self.goals[piece.row].level(now)), now)
            for piece, now in zip(pieces, levels, strict=True)
        ]


def _edits_between(source: str, draft: str, sparing_facts: bool) -> Iterator[Edit]:
    hard, simple = words_of(source), words_of(draft)
    fixed = fixed_words(hard)
    for old, new in differences(*([word.text for word in side] for side in (hard, simple))):
        sides = hard[old], simple[new]
        # Content is neither dropped nor added, so a phrase that the draft moved stays in place.
        replaces = not drops_content(*sides) and not drops_content(*sides[::-1])
        if not sparing_facts or (replaces and keeps_facts(*sides) and not any(fixed[old])):
            yield Edit(len(spelled(hard[: old.start])), spelled(hard[old]), spelled(simple[new]))


def _keeping_facts(text: str, edits: Sequence[Edit]) -> list[Edit]:
    """Edits that are harmless alone can make a name together. Then the later one goes."""
    words, kept = words_of(text), list[Edit]()
    for edit in edits:
        if keeps_facts(words, words_of(edited(text, [*kept, edit]))):
            kept.append(edit)
    return kept
