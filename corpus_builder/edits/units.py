"""The units that the aligner links: content words, each with the function words that follow it."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from corpus_builder.refined.model import load_model
from corpus_builder.text.characters import KANJI, LATIN, TO_KATAKANA, folded
from corpus_builder.text.quantities import quantity_terms, respelt
from corpus_builder.text.wording import Word, spelled

_SAME, _SAME_SOUND, _RELATED, _WEAK = 1.0, 0.9, 0.55, 0.3
"""The strengths of a match between two terms."""
_ANY_DAY = datetime.date(2000, 1, 1)
_QUOTING = {"と", "という", "ということ"}
LIGHT_VERBS = {"ある", "いる", "なる", "する", "できる"}
_LIGHT = {*LIGHT_VERBS, "人", "この", "その", "これ", "それ", *_QUOTING}

# Each word gets a letter for its class, so that a regular expression can describe a unit.
#
#   Content words   N noun, S noun that takes する, V verb, A adjective, L light verb, O any other,
#                   9 numeral, u Latin letters, p prefix, s suffix or counter
#   Hedges          a before a number, z after a number, e など
#   Function words  w を, t と, q という, k こと or よう, v auxiliary verb, f any other
#   Marks           ( ) round brackets, c closing quote, d mark within a number, m any other,
#                   and a comma for whatever ends a clause
_WORDS_OF_CLASS = {
    "a": "およそ 約 おおむね 大体 少なくとも",
    "z": "ほど 程度 前後 ぐらい くらい ごろ 頃 余り あまり 以上 近く 以下 以内 未満",
    "e": "など",
    "s": "％ % ℃",
    "p": "令和 平成 昭和",
    "w": "を",
    "q": "という",
    "k": "こと よう",
    "f": "の ん そう しれる よる ない くださる なさる",
    "L": "する できる なる ある",
    "(": "( （",
    ")": ") ）",
    "c": "」 』",
    "d": ". , ． ，",
    ",": "、 。 ！ ？ ! ?",
}
_CLASS_OF_WORD = {word: key for key, words in _WORDS_OF_CLASS.items() for word in words.split()}
_CLASS_OF_SUBCLASS = {("名詞", "数"): "9", ("名詞", "接尾"): "s", ("名詞", "サ変接続"): "S"}
_CLASS_OF_PART = {"接頭詞": "p", "名詞": "N", "動詞": "V", "形容詞": "A", "": "N"}
_UNIT = re.compile(
    r"""(?P<about>(?:a(?=p?9[9dsu]*+(?![ze])))?)
    (?P<core>p{0,3}9(?:d?9)*+[su]*                        # a number with its counter or unit
      | p{0,3}(?:(?:Sw?L|AL|V)v?|u+|[NSALOszap])s*      # a content word with its affixes and する
      | qk? | t)                                          # ということ, or the と after a quotation
    (?P<gloss>(?:\([^(),]{1,40}\))?)
    (?P<hedge>(?<=[9su)])z|e?)
    (?:[c)]+(?=[fkevw]))?
    (?P<tail>(?:k[fw]{1,2}L|[fkevw]|(?<=[NSs9uOz)ek])t)*)     # function words, such as ことができる
    [fkevwmdc(),]*""",
    re.VERBOSE,
)
_CLAUSE = re.compile(r"[^ ,mcd](?:[mcd]*+[^ ,mcd])*+")
"""Words up to the end of a clause, with no mark at either end. A space stands for a used word."""


@dataclass(frozen=True)
class Term:
    """What the aligner knows about some words, wherever they stand."""

    words: Sequence[Word]
    kind: str
    """One of "noun", "predicate", "quantity", "quote" and "other"."""
    base: str
    """The words in normalised characters, with the last in its dictionary form and no する."""
    sound: str
    is_light: bool
    """Whether it is so common that two uses need have nothing to do with each other."""

    @cached_property
    def keys(self) -> dict[str, float]:
        """Return the keys that it shares with like terms, each with the strength of a match."""
        keys = dict.fromkeys(re.findall(f"(?=([{KANJI}]|[ァ-ー]{{3}}))", self.base), _WEAK)
        if self.kind == "quantity":
            keys[re.sub(r"^.*\d", "unit ", respelt(self.base, _ANY_DAY))] = _WEAK
            values = *quantity_terms([self.base], [None]).hashes, *re.findall(r"\d+", self.base)
            keys |= {f"value {value}": _RELATED for value in values}
        for word in self.words:
            if word.subclass != "数" and (word.is_content or len(self.words) == 1):
                keys[f"word {word.base}"] = _WEAK if word.base in _LIGHT else _RELATED
        # Short words, and words in kanji alone, often sound alike by chance.
        is_telling = re.search("[ぁ-ン]", self.base) and len(self.sound) > 2
        keys[f"sound {self.sound}"] = _SAME_SOUND if is_telling else _WEAK
        return keys | {f"base {self.base}": _SAME}

    @cached_property
    def keys_with_paraphrases(self) -> list[tuple[str, float]]:
        """Return its keys and those of its paraphrases with their strengths, the weakest first."""
        paraphrases = {}
        for word in self.words:
            if word.is_content and word.subclass not in ("数", "固有名詞"):
                for simple, probability in _paraphrases().get(word.base, {}).items():
                    paraphrases[f"word {simple}"] = min(0.15 + 1.3 * probability, 0.7)
        return sorted((paraphrases | self.keys).items(), key=lambda item: item[1])


@dataclass(slots=True)
class Unit:
    """A content word or a quantity with what clings to it, as slices of a text's words."""

    term: Term
    role: str
    """Its part in the sentence: a particle, the term's kind, or "" within a compound."""
    pause: str
    """This is "。" at the end of a sentence, "、" at the end of a clause, and otherwise empty."""
    core: slice
    gloss: slice
    """An explanation in round brackets."""
    hedge: slice
    """A word such as およそ or ぐらい, on either side of a quantity, or など."""
    tail: slice
    """The particles and auxiliaries."""


def units_of(words: Sequence[Word]) -> list[Unit]:
    """Cut a text's words into units."""
    units = []
    for found in _UNIT.finditer("".join(map(_word_class, words))):
        _, about, core, gloss, hedge, tail = [slice(start, stop) for start, stop in found.regs]
        term = term_of(*words[core])
        role, pause = _role_and_pause(term.kind, *words[hedge.stop : found.end()])
        units.append(Unit(term, role, pause, core, gloss, about if words[about] else hedge, tail))
    return units


def clauses_outside(words: Sequence[Word], spans: Sequence[slice]) -> Iterator[slice]:
    """Yield each run of words outside the spans that holds a unit. A comma or a stop ends a run."""
    classes = list(map(_word_class, words))
    for span in spans:
        classes[span] = " " * (span.stop - span.start)
    for clause in _CLAUSE.finditer("".join(classes)):
        if _UNIT.search(clause[0]):
            yield slice(*clause.span())


@lru_cache(1 << 16)
def _word_class(word: Word) -> str:
    if word.inflects and word.subclass == "非自立" and _CLASS_OF_WORD.get(word.base) != "f":
        return "v"  # The いる of 話している, or the 始める of 売り始める.
    if (word.base, word.subclass) == ("と", "格助詞"):
        return "t"
    if word.base in _CLASS_OF_WORD:
        return _CLASS_OF_WORD[word.base]
    if word.is_mark:
        return "m"
    if word.part and re.match(f"[{LATIN}]", word.base):
        return "u"
    if not (word.is_content or word.part == "名詞"):
        return "f"
    by_part = "9" if word.base.isdecimal() else _CLASS_OF_PART.get(word.part, "O")
    return _CLASS_OF_SUBCLASS.get((word.part, word.subclass), by_part)


@lru_cache(1 << 14)
def _role_and_pause(kind: str, *following: Word) -> tuple[str, str]:
    """Return the role and the pause of a unit, from the words between it and the next."""
    text = spelled(following)
    pause = "。" if re.search("[。！？!?]", text) else "、" if re.search("[、「]", text) else ""
    if kind not in ("noun", "quantity"):
        return kind, pause
    text = text.strip("「」『』 ")
    return "predicate" if re.match("[だな。！]|で[すしあ]", text) else text[:1], pause


@lru_cache(1 << 16)
def term_of(*words: Word) -> Term:
    """Describe some words by their kind, their dictionary form and their reading."""
    last = words[-1]
    base = folded(spelled(words[:-1]) + last.base).strip()
    sound = "".join(word.reading or word.text.strip() for word in words)
    if last.inflects:
        ending, base_ending = (re.findall("[ぁ-ん]*$", text)[0] for text in (last.text, last.base))
        sound = sound[: len(sound) - len(ending)] + base_ending
    sound = folded(sound).strip().translate(TO_KATAKANA)
    is_light = base in _LIGHT or last.subclass == "非自立"
    return Term(words, _kind(last, base), re.sub("(?<=.)を?する$", "", base), sound, is_light)


def _kind(last: Word, base: str) -> str:
    if re.search(r"\d", base) or respelt(base, _ANY_DAY) != base:
        return "quantity"
    if base in _QUOTING:
        return "quote"
    if last.inflects:
        return "predicate"
    return "noun" if last.part in ("名詞", "") else "other"


@cache
def _paraphrases() -> Mapping[str, Mapping[str, float]]:
    return load_model().lexicon.paraphrases
