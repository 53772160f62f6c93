"""Long texts in pieces. A model drops content from anything longer than it was trained on."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

_SENTENCE_END = re.compile(
    r"(?<=[。！？])(?![。！？」』）\s])|(?<=[。！？]\s)(?=\S)"
    r"|(?<=[ぁ-ん]．)|(?<=[a-z]{3}[.!?] )(?=[A-Z])"
)
_CLAUSE_END = re.compile(r"(?<=[、，])(?![0-9０-９]{3})|(?<=[,;] )")
_JOINT = re.compile(r"[、，,;]?\s*$")
_STOPS = "。.、，,; "
_LONGEST_CLAUSE = 120


def cut(text: str, longest: int) -> list[str]:
    """Pieces that join back into `text`: itself if it is short, and otherwise `sentence_pieces`."""
    return [text] if len(text) <= longest else sentence_pieces(text, longest)


def sentence_pieces(text: str, longest: int) -> list[str]:
    """The sentences of `text`, with the long ones in runs of clauses."""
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


def with_offsets(pieces: Sequence[str]) -> Iterator[tuple[int, str]]:
    return zip(accumulate(map(len, pieces), initial=0), pieces, strict=False)


def refit(rewritten: str, piece: str) -> str:
    """`rewritten` with the comma or space that joined `piece` to the next."""
    joint = "".join(_JOINT.findall(piece))
    return (rewritten.rstrip(_STOPS) if joint.strip() else rewritten) + joint


def _clauses(sentence: str, most: int) -> Iterator[str]:
    """One of over `most` characters is cut anyway, if possible after a space or a particle."""
    for clause in filter(None, _CLAUSE_END.split(sentence)):
        yield from re.findall(rf"(?s).{{1,{most}}}(?:\Z|(?<=[ はがをに]))|.{{{most}}}", clause)
