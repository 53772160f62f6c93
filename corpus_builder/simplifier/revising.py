"""Find the edits that simplify texts: among the attested ones, or in the decoder's free drafts.

Long texts are handled in pieces, since a model drops content from anything longer than the
sentences that it was trained on.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from corpus_builder.linking.edits import differences
from corpus_builder.linking.wording import spelled, words_of
from corpus_builder.progress import progress
from corpus_builder.simplifier.edits import (
    Edit,
    EditTable,
    Proposal,
    apply_edits,
    drops_content,
    keeps_facts,
    protected_words,
    safest_edits,
)
from corpus_builder.simplifier.inference import Inference, Prompt

_SENTENCE_END = re.compile(
    r"(?<=[。！？])(?![。！？」』）\s])|(?<=[。！？]\s)(?=\S)"
    r"|(?<=[ぁ-ん]．)|(?<=[a-z]{3}[.!?] )(?=[A-Z])"
)
_CLAUSE_END = re.compile(r"(?<=[、，])(?![0-9０-９]{3})|(?<=[,;] )")
_JOINT = re.compile(r"[、，,;]?\s*$")
_STOPS = "。.、，,; "
_LONGEST_CLAUSE, _LONGEST_SENTENCE = 120, 300
_LONGEST_CONTEXT = 50
"""The number of characters that the network reads to score an edit."""
_SENTENCES_AT_ONCE = 1_000
_ATTEMPTS = 2


class Goal(NamedTuple):
    """The level to write at or, if `relative`, its ratio to each piece's present level."""

    value: float
    relative: bool = False


class _Piece(NamedTuple):
    row: int
    """The index of the text that the piece is part of."""
    start: int
    text: str


@dataclass(frozen=True)
class Reviser:
    """Some texts and their goals. Each public method returns the edits of each text."""

    inference: Inference
    difficulty: Callable[[Sequence[str]], list[float]]
    longest: int
    texts: Sequence[str]
    goals: Sequence[Goal]

    def attested(self, table: EditTable, risk: float) -> list[list[Edit]]:
        """Let the table propose edits and the network score them, and keep the safest."""
        sentences = self._pieces(_sentence_pieces, _LONGEST_SENTENCE)
        edits: list[list[Edit]] = [[] for _ in self.texts]
        for first in progress(range(0, len(sentences), _SENTENCES_AT_ONCE), "Editing"):
            batch = sentences[first : first + _SENTENCES_AT_ONCE]
            for sentence, gains in zip(batch, self._gains(batch, table, risk), strict=True):
                chosen = _keeping_facts(sentence.text, safest_edits(gains, risk))
                edits[sentence.row] += (edit.moved(sentence.start) for edit in chosen)
        return edits

    def drafted(self, beam: int) -> list[list[Edit]]:
        """Keep every edit that the decoder's drafts make."""
        pieces = self._pieces(cut_into_pieces, self.longest)
        prompts = [prompt for prompt, _ in self._prompts(pieces)]
        drafts = self.inference.drafts(prompts, beam)
        edits: list[list[Edit]] = [[] for _ in self.texts]
        for piece, prompt in zip(pieces, prompts, strict=True):
            if prompt in drafts:
                found = _edits_in_draft(piece.text, drafts[prompt].text, guarded=False)
                edits[piece.row] += (edit.moved(piece.start) for edit in found)
        return edits

    def guarded(self, beam: int, floor: float) -> list[list[Edit]]:
        """Keep the drafts' edits that change no fact. This serves models without an edit table.

        If a draft's log-probability is below `floor`, try once more at a level half as far down.
        """
        pieces = self._pieces(cut_into_pieces, self.longest)
        waiting = list(zip(pieces, self._prompts(pieces), strict=True))
        edits: list[list[Edit]] = [[] for _ in self.texts]
        for _ in range(_ATTEMPTS):
            tried = [(piece, prompt, now) for piece, (prompt, now) in waiting if prompt.level < now]
            drafts = self.inference.drafts([prompt for _, prompt, _ in tried], beam)
            waiting = []
            for piece, prompt, now in tried:
                if prompt in drafts and drafts[prompt].log_probability >= floor:
                    found = _edits_in_draft(piece.text, drafts[prompt].text, guarded=True)
                    kept = _keeping_facts(piece.text, list(found))
                    edits[piece.row] += (edit.moved(piece.start) for edit in kept)
                else:
                    waiting.append((piece, (Prompt(prompt.text, (prompt.level + now) / 2), now)))
        return edits

    def _gains(
        self, sentences: Sequence[_Piece], table: EditTable, risk: float
    ) -> list[list[tuple[Proposal, float]]]:
        """Return each sentence's proposals, with the log-probability each gains over copying."""
        longest, contexts = min(self.longest, _LONGEST_CONTEXT), []
        for index, sentence in enumerate(sentences):
            proposals = [p for p in table.proposals(sentence.text) if p.risk(math.inf) <= risk]
            for start, text in _with_offsets(cut_into_pieces(sentence.text, longest)):
                end = start + len(text)
                if inside := [p for p in proposals if start <= p.edit.start and p.edit.end <= end]:
                    contexts.append((index, _Piece(sentence.row, start, text), inside))
        prompts = self._prompts([piece for _, piece, _ in contexts])
        options = [
            (index, proposal, prompt, apply_edits(piece.text, [proposal.edit.moved(-piece.start)]))
            for (index, piece, inside), (prompt, now) in zip(contexts, prompts, strict=True)
            if prompt.level < now
            for proposal in inside
        ]
        scores = self.inference.score(
            [(prompt, text) for _, _, prompt, edited in options for text in (prompt.text, edited)]
        )
        gains: list[list[tuple[Proposal, float]]] = [[] for _ in sentences]
        for index, proposal, prompt, edited in options:
            gains[index].append((proposal, scores[prompt, edited] - scores[prompt, prompt.text]))
        return gains

    def _pieces(self, cut: Callable[[str, int], list[str]], longest: int) -> list[_Piece]:
        """Cut all the texts, and return the pieces that are not blank."""
        return [
            _Piece(row, len(text) - len(text.lstrip()) + start, piece)
            for row, text in enumerate(self.texts)
            for start, piece in _with_offsets(cut(text.strip(), longest))
            if piece.strip()
        ]

    def _prompts(self, pieces: Sequence[_Piece]) -> list[tuple[Prompt, float]]:
        """Return each piece's prompt, and the level that the piece has now."""
        levels, prompts = self.difficulty([piece.text for piece in pieces]), []
        for piece, now in zip(pieces, levels, strict=True):
            value, relative = self.goals[piece.row]
            prompts.append((Prompt(piece.text, value * now if relative else value), now))
        return prompts


def cut_into_pieces(text: str, longest: int) -> list[str]:
    """Return pieces that join back into `text`. A text of up to `longest` letters stays whole."""
    return [text] if len(text) <= longest else _sentence_pieces(text, longest)


def _sentence_pieces(text: str, longest: int) -> list[str]:
    """Cut a text into sentences, and sentences longer than `longest` into runs of clauses."""
    pieces = []
    for sentence in filter(None, _SENTENCE_END.split(text)):
        first, *clauses = _clauses(sentence, max(longest, _LONGEST_CLAUSE))
        pieces.append(first)
        for clause in clauses:
            if len(pieces[-1]) + len(clause) <= longest:
                pieces[-1] += clause
            else:
                pieces.append(clause)
    return pieces


def _clauses(sentence: str, most: int) -> Iterator[str]:
    """Cut a sentence at commas, and a clause over `most` letters after a space or a particle."""
    for clause in filter(None, _CLAUSE_END.split(sentence)):
        yield from re.findall(rf"(?s).{{1,{most}}}(?:\Z|(?<=[ はがをに]))|.{{{most}}}", clause)


def _with_offsets(pieces: Sequence[str]) -> Iterator[tuple[int, str]]:
    return zip(accumulate(map(len, pieces), initial=0), pieces, strict=False)


def ending_like(piece: str, draft: str) -> str:
    """Return a piece's draft, ending in the comma or space that joined the piece to the next."""
    joint = "".join(_JOINT.findall(piece))
    return (draft.rstrip(_STOPS) if joint.strip() else draft) + joint


def _edits_in_draft(piece: str, draft: str, guarded: bool) -> Iterator[Edit]:
    """Yield the differences between a piece and its draft; if `guarded`, only harmless ones."""
    hard, simple = words_of(piece), words_of(ending_like(piece, draft))
    protected = protected_words(hard)
    for old, new in differences(*([word.text for word in side] for side in (hard, simple))):
        sides = hard[old], simple[new]
        # Content is neither dropped nor added, so a phrase that the draft moved stays in place.
        replaces = not drops_content(*sides) and not drops_content(*sides[::-1])
        if not guarded or (replaces and keeps_facts(*sides) and not any(protected[old])):
            yield Edit(len(spelled(hard[: old.start])), spelled(hard[old]), spelled(simple[new]))


def _keeping_facts(text: str, edits: Sequence[Edit]) -> list[Edit]:
    """Drop each edit that changes a fact together with earlier ones, such as by making a name."""
    words, kept = words_of(text), list[Edit]()
    for edit in edits:
        if keeps_facts(words, words_of(apply_edits(text, [*kept, edit]))):
            kept.append(edit)
    return kept
