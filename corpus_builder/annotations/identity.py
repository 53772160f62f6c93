"""Whether two texts are the same but for what cleaning, or saving a spreadsheet, does to them."""

import re
import unicodedata
from functools import lru_cache

from corpus_builder.records import Document
from corpus_builder.text.characters import remove_round_brackets

# Characters that cp932 lacks but has a twin for, and line breaks, which programs respell.
_TWINS = str.maketrans(
    dict(zip("〜‖−¢£¬—¥‾¦ゔ«»·µ\xa0", "～∥－￠￡￢―\\~￤ヴ≪≫・μ ", strict=True))
    | dict.fromkeys([*map(chr, range(0x20)), "\x7f"])
)
_RESPELLED = re.compile(f"[{re.escape(''.join(map(chr, _TWINS)))}～∥－￠￡￢―]")
_ACCENTED = re.compile("[À-ÿ]")
_UNSTABLE = re.compile(r"[\W_ゔヴµμACEINOUYaceinouy]+")  # With the letters that take accents.
_LOST = re.compile(r"\?+")
_ASIDES = re.compile(r"《[ぁ-ヿ]*+》|【[^【】]*+】|[｜\s]")


def same_sentences(a: Document, b: Document) -> bool:
    """The two hold the same sentences, although one may have been saved as cp932."""
    return a.sentences == b.sentences or (
        len(a.sentences) == len(b.sentences) and all(map(same_text, a.sentences, b.sentences))
    )


def same_division(a: Document, b: Document) -> bool:
    """Sentence for sentence the same wording, so that a sentence's number means the same."""
    return a.sentences == b.sentences or (
        len(a.sentences) == len(b.sentences)
        and all(map(same_text, map(wording, a.sentences), map(wording, b.sentences)))
    )


def same_wording(a: Document, b: Document) -> bool:
    """The same text, wherever its sentences end."""
    return a.sentences == b.sentences or same_text(_whole(a.sentences), _whole(b.sentences))


def alike(a: Document, b: Document) -> bool:
    """At least half of the shorter text's runs of three characters are in the other."""
    if same_wording(a, b):
        return True
    first, second = (
        {text[start : start + 3] for start in range(len(text) - 2)}
        for text in (_whole(a.sentences), _whole(b.sentences))
    )
    return 2 * len(first & second) >= min(len(first), len(second))


def wording(text: str) -> str:
    """`text` without what depends on how it was cleaned: readings, glosses, bylines and spaces."""
    return _ASIDES.sub("", remove_round_brackets(_composed(text)))


def wording_key(document: Document) -> bytes:
    """Equal for documents with the same wording, and for few others."""
    return text_key(_whole(document.sentences))


def same_text(a: str, b: str) -> bool:
    """Equal, or one is the other with 〜 as ～, or with `?` for a character that cp932 lacks."""
    a, b = _folded(a), _folded(b)
    return a == b or _saved_as(a, b) or _saved_as(b, a)


def survives_saving(text: str) -> bool:
    """Every Japanese encoding keeps this text as it is."""
    return not _RESPELLED.search(text) and _as_cp932(text) == text


def text_key(text: str) -> bytes:
    """What is left of a text however it is saved, to look up texts that may be the same."""
    return _UNSTABLE.sub("", _composed(text)).encode("cp932", "ignore")


@lru_cache(maxsize=1 << 8)
def _whole(sentences: tuple[str, ...]) -> str:
    return wording("".join(sentences))


def _folded(text: str) -> str:
    return _composed(text).translate(_TWINS).strip()


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _saved_as(original: str, copy: str) -> bool:
    # A lost character leaves one ? or two, and Windows may write é as e instead.
    unaccented = _ACCENTED.sub(_base_letter, original)
    nothing_new = set(copy) <= set(f"{original}{unaccented}?")
    return nothing_new and _as_cp932(copy) in (_as_cp932(original), _as_cp932(unaccented))


def _base_letter(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFKD", match[0])[0]


def _as_cp932(text: str) -> str:
    return _LOST.sub("?", text.encode("cp932", "replace").decode("cp932"))
