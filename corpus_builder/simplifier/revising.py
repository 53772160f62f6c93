"""Find the edits that simplify texts: among the attested ones, or in the decoder's free drafts.

Long texts are handled in pieces, since a model drops content from anything longer than the
sentences that it was trained on.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from more_itertools import chunked

from corpus_builder.progress import progress
from corpus_builder.simplifier import edits
from corpus_builder.simplifier.edits import Edit, EditTable, Proposal, Revision
from corpus_builder.simplifier.inference import Inference, Prompt
from corpus_builder.text.wording import spelled, words_of

# Unlike the corpus's splitter, this also cuts inside quotations and in English, and it keeps every
# character, so that an edit's offset in a piece gives its offset in the text.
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


class _Piece(NamedTuple):
    row: int
    """The index of the text that the piece is part of."""
    start: int
    text: str


@dataclass(frozen=True)
class Reviser:
    """Some texts and their goals, with two ways of finding their edits."""

    inference: Inference
    difficulty: Callable[[Sequence[str]], list[float]]
    longest: int
    texts: Sequence[str]
    goals: Sequence[float]
    """The level to write each text at or, if `relative`, its ratio to each piece's level."""
    relative: bool = False

    def attested(self, table: EditTable, risk: float) -> list[Revision]:
        """Let the table propose edits and the network score them, and make the safest."""
        sentences, found = self._pieces(_sentence_pieces, _LONGEST_SENTENCE), {}
        for batch in progress(list(chunked(sentences, _SENTENCES_AT_ONCE)), "Editing"):
            for sentence, gains in self._gains(batch, table, risk).items():
                found[sentence] = _keeping_facts(sentence.text, edits.safest_edits(gains, risk))
        return self._revised(found)

    def drafted(self, beam: int, guarded: bool, floor: float = -math.inf) -> list[Revision]:
        """Make the edits of the decoder's drafts, unless their log-probability is below `floor`.

        If `guarded`, only what is too hard is rewritten, and only by edits that change no fact.
        """
        prompts = self._prompts(self._pieces(cut_into_pieces, self.longest), only_harder=guarded)
        drafts, found = self.inference.drafts(prompts.values(), beam, floor), {}
        for piece, prompt in prompts.items():
            if prompt in drafts:
                made = _edits_in_draft(piece.text, drafts[prompt], guarded)
                found[piece] = _keeping_facts(piece.text, made) if guarded else made
        return self._revised(found)

    def _revised(self, found: Mapping[_Piece, Iterable[Edit]]) -> list[Revision]:
        """Return each text after its pieces' edits, whose offsets count from the piece's start."""
        by_text: list[list[Edit]] = [[] for _ in self.texts]
        for piece, local in found.items():
            by_text[piece.row] += (edit.moved(piece.start) for edit in local)
        return list(map(Revision.of, self.texts, by_text))

    def _gains(
        self, sentences: Sequence[_Piece], table: EditTable, risk: float
    ) -> dict[_Piece, list[tuple[Proposal, float]]]:
        """Return each sentence's proposals, with the log-probability each gains over copying.

        The network reads only a proposal's context, which is a short piece of the sentence.
        """
        longest, options = min(self.longest, _LONGEST_CONTEXT), defaultdict(list)
        for sentence in sentences:
            proposals = [p for p in table.proposals(sentence.text) if p.risk(math.inf) <= risk]
            for start, text in _with_offsets(cut_into_pieces(sentence.text, longest)):
                context = _Piece(sentence.row, sentence.start + start, text)
                for proposal in proposals:
                    if start <= proposal.edit.start and proposal.edit.end <= start + len(text):
                        edited = edits.apply_edits(text, [proposal.edit.moved(-start)])
                        options[context].append((sentence, proposal, edited))
        prompts, gains = self._prompts(options, only_harder=True), defaultdict(list)
        asked = [(prompts[context], *option) for context in prompts for option in options[context]]
        scores = self.inference.gains([(prompt, edited) for prompt, _, _, edited in asked])
        for (_, sentence, proposal, _), gain in zip(asked, scores, strict=True):
            gains[sentence].append((proposal, gain))
        return gains

    def _pieces(self, cut: Callable[[str, int], list[str]], longest: int) -> list[_Piece]:
        """Cut all the texts, and return the pieces that are not blank."""
        return [
            _Piece(row, len(text) - len(text.lstrip()) + start, piece)
            for row, text in enumerate(self.texts)
            for start, piece in _with_offsets(cut(text.strip(), longest))
            if piece.strip()
        ]

    def _prompts(self, pieces: Collection[_Piece], only_harder: bool) -> dict[_Piece, Prompt]:
        """Return the prompt of each piece, or only of those that are harder than their goal."""
        levels, prompts = self.difficulty([piece.text for piece in pieces]), {}
        for piece, level in zip(pieces, levels, strict=True):
            goal = self.goals[piece.row] * (level if self.relative else 1)
            if goal < level or not only_harder:
                prompts[piece] = Prompt(piece.text, goal)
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
    protected = edits.protected_words(hard)
    # This is a plain diff, not the aligner, since making all its edits must give back the draft.
    before, after = ([word.text for word in side] for side in (hard, simple))
    opcodes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    for old, new in ((slice(a, b), slice(c, d)) for tag, a, b, c, d in opcodes if tag != "equal"):
        sides = hard[old], simple[new]
        # Content is neither dropped nor added, so a phrase that the draft moved stays in place.
        replaces = not edits.drops_content(*sides) and not edits.drops_content(*sides[::-1])
        if not guarded or (replaces and edits.keeps_facts(*sides) and not any(protected[old])):
            yield Edit(len(spelled(hard[: old.start])), spelled(hard[old]), spelled(simple[new]))


def _keeping_facts(text: str, proposed: Iterable[Edit]) -> list[Edit]:
    """Drop each edit that changes a fact together with earlier ones, such as by making a name."""
    words, kept = words_of(text), list[Edit]()
    for edit in proposed:
        if edits.keeps_facts(words, words_of(edits.apply_edits(text, [*kept, edit]))):
            kept.append(edit)
    return kept
