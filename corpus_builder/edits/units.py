# ruff: noqa
"""The units that the aligner links: content words, each with the function words that follow it."""

import datetime
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from corpus_builder.refined.model import load_model
from corpus_builder.text.characters import KANJI, LATIN
from corpus_builder.text.quantities import quantity_terms, respelt
from corpus_builder.text.wording import Word, spelled

_SAME, _SAME_SOUND, _RELATED, _WEAK = 1.0, 0.9, 0.55, 0.3
"""The strengths of a match between two terms."""

_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_ANY_DAY = datetime.date(2000, 1, 1)
_LIGHT = {"ある", "いる", "なる", "する", "できる", "人", "という", "この", "その", "これ", "それ"}
_ROLES = {"は": "が", "も": "が", "へ": "に", "と": "や"}

# Each word gets a letter for its class, so that a regular expression can describe a unit.
_CLASS_OF_WORD = {
    word: letter
    for letter, words in {
        "a": "およそ 約 おおむね",
        "z": "ほど 程度 前後 ぐらい くらい ごろ 頃 余り あまり 以上 近く 以下 以内 未満",
        "e": "など",
        "p": "令和 平成 昭和",
        "q": "という",
        "k": "こと よう",
        "f": "の ん そう しれる ない",
        "L": "する できる なる ある",
        "(": "( （",
        ")": ") ）",
        "c": "」 』",
        "d": ". , ． ，",
    }.items()
    for word in words.split()
}
_CLASS_OF_PART = {"接頭詞": "p", "名詞": "N", "動詞": "V", "形容詞": "A", "": "N"}
_UNIT = re.compile(
    r"""(?P<about>a(?=p?9))?
    (?P<core>p{0,3}9(?:d?9)*+[su]*   # a number with its counter or unit
      | p{0,3}(?:(?:[SA]L|V)v?|u+|[NSALOszap])s*   # a content word, with any affixes and する
      | qk?)
    (?P<gloss>\([^()]{1,40}\))?
    (?P<hedge>(?<=[9su)])z|e)?
    (?P<rest>(?:c*(?P<tail>(?:kf{1,2}L|[fkev])+))?   # function words, such as ことができる
      [fkevmdc()]*)""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Term:
    """What the aligner knows about the core of a unit, wherever it stands."""

    kind: str
    """One of "noun", "predicate", "quantity" and "other"."""
    base: str
    """The words in normalised characters, with the last in its dictionary form."""
    sound: str
    is_light: bool
    """Whether it is so common that two uses need have nothing to do with each other."""
    offers: frozenset[object]
    """The keys under which it is found in a target."""
    seeks: Mapping[object, float]
    """The keys that it looks for in a target, each with the strength of such a match."""


@dataclass(slots=True)
class Unit:
    """A content word or a quantity with what clings to it, as slices of a text's words."""

    term: Term
    core: slice
    hedge: slice
    """A word such as およそ or ぐらい, on either side of a quantity, or など."""
    gloss: slice
    """An explanation in round brackets."""
    tail: slice
    """The particles and auxiliaries."""
    role: str
    """Its part in the sentence: "predicate", "other", a particle, or "" within a compound."""
    pause: str
    """"。" if it ends a sentence, "、" if it ends a clause, and otherwise empty."""


def units_of(words: Sequence[Word]) -> list[Unit]:
    """Cut a text's words into units."""
    units = []
    for found in _UNIT.finditer("".join(map(_word_class, words))):
        start, end = found.span("core")
        hedge = found.span("about") if found["about"] else found.span("hedge")
        spans = (start, end), hedge, found.span("gloss"), found.span("tail")
        core, hedge, gloss, tail = (slice(end, end) if a < 0 else slice(a, b) for a, b in spans)
        term = term_of(tuple(words[core]))
        role, pause = _role(term.kind, spelled(words[slice(*found.span("rest"))]))
        units.append(Unit(term, core, hedge, gloss, tail, role, pause))
    return units


@lru_cache(1 << 16)
def _word_class(word: Word) -> str:
    if word.subclass == "非自立" and word.inflects:
        return "f" if word.base in ("くださる", "なさる") else "v"
    if letter := _CLASS_OF_WORD.get(word.base):
        return letter
    if word.subclass == "数" or word.base.isdecimal():
        return "9"
    if word.part == "名詞" and word.subclass == "接尾":
        return "s"
    if word.is_mark:
        return "m"
    if word.part and re.match(f"[{LATIN}]", word.text):
        return "u"
    if word.subclass == "サ変接続":
        return "S"
    return _CLASS_OF_PART.get(word.part, "O") if word.is_content or word.part == "名詞" else "f"


@lru_cache(1 << 14)
def _role(kind: str, after: str) -> tuple[str, str]:
    """Return the role and the pause of a unit, from the text between it and the next."""
    pause = "。" if re.search("[。！？!?\n]", after) else "、" * ("、" in after)
    if kind in ("predicate", "other"):
        return kind, pause
    after = after.strip("「」『』 ")
    if re.match("[だな。！]|で[すしあ]", after):
        return "predicate", pause
    return _ROLES.get(after[:1], after[:1]), pause


@lru_cache(1 << 16)
def term_of(words: tuple[Word, ...]) -> Term:
    """Describe the core of a unit."""
    last = words[-1]
    base = unicodedata.normalize("NFKC", spelled(words[:-1]) + last.base).strip().lower()
    sound = "".join(word.reading or word.text.strip() for word in words)
    kind = "noun" if last.part in ("名詞", "") else "other"
    if last.inflects:
        kind = "predicate"
        ending, base_ending = (re.findall("[ぁ-ん]*$", text)[0] for text in (last.text, last.base))
        sound = sound[: len(sound) - len(ending)] + base_ending
    sound = unicodedata.normalize("NFKC", sound).lower().translate(_HIRAGANA)
    own: dict[object, float] = {}
    paraphrases: dict[object, float] = {}
    own |= dict.fromkeys(re.findall(f"[{KANJI}]", base), _WEAK)
    if "9" in map(_word_class, words) or respelt(base, _ANY_DAY) != base:
        kind = "quantity"
        own[re.sub(r"^.*\d", "#", respelt(base, _ANY_DAY))] = _WEAK
        own |= dict.fromkeys(quantity_terms([base], [None]).hashes.tolist(), _RELATED)
        own |= dict.fromkeys(re.findall(r"\d+", base), _RELATED)
    for word in words:
        if word.is_content and word.base not in _LIGHT and word.subclass != "数":
            own["word", word.base] = _RELATED
            if word.subclass != "固有名詞":
                for simple, probability in _paraphrases().get(word.base, {}).items():
                    paraphrases["word", simple] = min(0.15 + 1.3 * probability, 0.7)
    own["sound", sound] = _SAME_SOUND if re.search("[ぁ-ン]", base) and len(sound) > 2 else _WEAK
    base = base.removesuffix("する") or base
    own["base", base] = _SAME
    is_light = base in _LIGHT or last.subclass == "非自立"
    seeks = dict(sorted((paraphrases | own).items(), key=lambda item: item[1]))
    return Term(kind, base, sound, is_light, frozenset([*own, ("word", last.base)]), seeks)


@cache
def _paraphrases() -> Mapping[str, Mapping[str, float]]:
    return load_model().lexicon.paraphrases
