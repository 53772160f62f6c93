"""Whether two copies of an article are the same text, and how their sentences correspond.

Copies differ in harmless ways. Cleaning keeps or removes readings and glosses, saving a sheet as
cp932 respells or loses some characters, and annotators move sentence boundaries. An article's
*wording* is its text without these differences.
"""

import re
import unicodedata
from bisect import bisect_left
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate, pairwise

from corpus_builder.digests import stable_bytes
from corpus_builder.records import Document
from corpus_builder.text.characters import remove_round_brackets

# Characters that cp932 lacks but has a twin for, and control characters, which programs respell.
_TWINS = str.maketrans(
    dict(zip("〜‖−¢£¬—¥‾¦ゔ«»·µ\xa0", "～∥－￠￡￢―\\~￤ヴ≪≫・μ ", strict=True))
    | dict.fromkeys([*map(chr, range(0x20)), "\x7f"])
)
_RESPELLED = re.compile(f"[{re.escape(''.join(map(chr, _TWINS)))}～∥－￠￡￢―]")
_ACCENTED = re.compile("[À-ÿ]")
_QUESTION_MARKS = re.compile(r"\?+")
_READINGS_BYLINES_AND_SPACES = re.compile(r"《[ぁ-ヿ]*+》|【[^【】]*+】|[｜\s]")
_FULL_WIDTH = re.compile("[！-～〜−]")
_HALF_WIDTH = {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)} | {"〜": "~", "−": "-"}


def wording(text: str) -> str:
    """Return a text without readings, glosses, bylines, spaces and differences of width."""
    bare = remove_round_brackets(unicodedata.normalize("NFC", text))
    bare = _READINGS_BYLINES_AND_SPACES.sub("", bare)
    return _FULL_WIDTH.sub(lambda match: _HALF_WIDTH[match[0]], bare)


def wording_key(document: Document) -> bytes:
    """Return a key that is equal for documents with the same wording, and for few others."""
    return stable_bytes(_whole_wording(document.sentences))


def same_wording(a: Document, b: Document) -> bool:
    """Tell whether two documents have the same wording, wherever their sentences end."""
    if a.sentences == b.sentences:
        return True
    return same_text(_whole_wording(a.sentences), _whole_wording(b.sentences))


def same_division(a: Document, b: Document) -> bool:
    """Tell whether each sentence has the wording of the other document's of the same number."""
    return a.sentences == b.sentences or (
        len(a.sentences) == len(b.sentences)
        and all(map(same_text, map(wording, a.sentences), map(wording, b.sentences)))
    )


def alike(a: Document, b: Document) -> bool:
    """Tell whether one document may be a revised copy of the other."""
    return same_wording(a, b) or _overlap(_whole_wording(a.sentences), _whole_wording(b.sentences))


def same_text(a: str, b: str) -> bool:
    """Tell whether two texts are equal, or one is what saving as cp932 makes of the other."""
    a, b = _with_twins(a), _with_twins(b)
    return a == b or _is_saved_copy(a, b) or _is_saved_copy(b, a)


def survives_saving(text: str) -> bool:
    """Tell whether every Japanese encoding keeps this text as it is."""
    return not _RESPELLED.search(text) and _as_cp932(text) == text


def divide_like(document: Document, divided: Document) -> list[str]:
    """Cut the text of `document` where the sentences of `divided` end. Both have one wording.

    The result has one piece for each sentence of `divided`. A piece is empty if cleaning has
    removed that whole sentence from `document`.
    """
    text, other_text = "".join(document.sentences), "".join(divided.sentences)
    own_cuts = list(accumulate(map(len, document.sentences)))
    cuts = list(accumulate(map(len, divided.sentences)))[:-1]
    if text != other_text:
        blocks = SequenceMatcher(None, other_text, text, autojunk=False).get_matching_blocks()
        shared = [(start + n, own + n) for start, own, size in blocks for n in range(size)]
        cuts = [_matching_cut(cut, shared, own_cuts) for cut in cuts]
    return [text[start:end].strip() for start, end in pairwise([0, *cuts, len(text)])]


def surviving_sentences(earlier: Document, current: Document) -> dict[int, int]:
    """Map the number of each sentence that an edit kept, or changed a little, to its new number."""
    before, after = (list(map(wording, document.sentences)) for document in (earlier, current))
    numbers = {}
    for _, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        for old in range(start, end):
            similar = (n for n in range(new_start, new_end) if _overlap(before[old], after[n]))
            if (new := next(similar, None)) is not None:
                numbers[old + 1] = new_start = new + 1
    return numbers


def _matching_cut(cut: int, shared: list[tuple[int, int]], own_cuts: list[int]) -> int:
    """Move a cut from the other text to ours, given both positions of each shared character.

    Text that only we have, such as a reading, stays with the sentence that we had put it in.
    """
    index = bisect_left(shared, (cut, 0))
    earliest = shared[index - 1][1] + 1 if index else 0
    latest = shared[index][1] if index < len(shared) else max(own_cuts, default=0)
    return next((own for own in own_cuts if earliest <= own <= latest), latest)


def _overlap(a: str, b: str) -> bool:
    """Tell whether at least half of the shorter text's character trigrams are in the other."""
    first, second = ({text[i : i + 3] for i in range(len(text) - 2)} for text in (a, b))
    return 2 * len(first & second) >= min(len(first), len(second))


@lru_cache(maxsize=1 << 8)
def _whole_wording(sentences: tuple[str, ...]) -> str:
    return wording("".join(sentences))


def _with_twins(text: str) -> str:
    return unicodedata.normalize("NFC", text).translate(_TWINS).strip()


def _is_saved_copy(original: str, copy: str) -> bool:
    # A lost character leaves one ? or two, and Windows may write é as e instead.
    unaccented = _ACCENTED.sub(lambda match: unicodedata.normalize("NFKD", match[0])[0], original)
    nothing_new = set(copy) <= set(f"{original}{unaccented}?")
    return nothing_new and _as_cp932(copy) in (_as_cp932(original), _as_cp932(unaccented))


def _as_cp932(text: str) -> str:
    return _QUESTION_MARKS.sub("?", text.encode("cp932", "replace").decode("cp932"))
