"""Long texts in pieces. A model drops content from anything longer than it was trained on."""

import re

_SENTENCE_END = re.compile(r"(?<=[。！？])(?![。！？」』）\s])|(?<=[a-z]{3}[.!?] )(?=[A-Z])")
_CLAUSE_END = re.compile(r"(?<=[、，])(?![0-9０-９]{3})|(?<=[,;] )")
_JOINT = re.compile(r"[、，,;]?\s*$")
_STOPS = "。.、，,; "


def cut(text: str, longest: int) -> list[str]:
    """Pieces that join back into `text`: its sentences, and runs of clauses of the long ones."""
    if len(text) <= longest:
        return [text]
    pieces = []
    for sentence in filter(None, _SENTENCE_END.split(text)):
        first, *clauses = _CLAUSE_END.split(sentence)
        pieces.append(first)
        for clause in clauses:
            if len(pieces[-1] + clause) <= longest or not clause.strip():
                pieces[-1] += clause
            else:
                pieces.append(clause)
    return pieces


def refit(rewritten: str, piece: str) -> str:
    """`rewritten` with the comma or space that joined `piece` to the next."""
    joint = "".join(_JOINT.findall(piece))
    return (rewritten.rstrip(_STOPS) if joint.strip() else rewritten) + joint
