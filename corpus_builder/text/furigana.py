"""Remove readings in brackets, and keep the glosses that look like them.

Kana are a reading if IPADIC can read the words before them that way.
"""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from corpus_builder.text.characters import DIGITS, HIRAGANA, KANJI, KATAKANA, TO_HIRAGANA
from corpus_builder.text.mecab import shared_tagger

_KANA = f"[{HIRAGANA}{KATAKANA}ｦ-ﾝ][{HIRAGANA}{KATAKANA}ｦ-ﾟー・＝　 \u3099\u309a]{{0,39}}+"
_BRACKETED_ON_DISCS = re.compile(f"[（(《]({_KANA})[）)》]")
_BRACKETED = re.compile(rf"[（(《［\[]({_KANA})[）)》］\]]")
_AOZORA = re.compile(f"[｜|]([^｜|《》\n]{{1,20}}+)《({_KANA})》")
_NOT_WORDS = re.compile(f"[^{KANJI}{HIRAGANA}{KATAKANA}{DIGITS}ー]")
_NOT_KANJI = re.compile(f"[^{KANJI}]")
_HAS_KANJI = re.compile(f"[{KANJI}]")
_HAS_HIRAGANA = re.compile(f"[{HIRAGANA}]")
_CONTEXT = 20
_SPACES = " \u3000"

_MOST_KANA_PER_KANJI = 4
_NEEDS_READING = re.compile(f"[{KANJI}{DIGITS}]")
_ALL_HIRAGANA = re.compile(f"[{HIRAGANA}ー・＝ \u3000\u3099\u309a]+")
_HONORIFIC = re.compile("さん|くん|ちゃん|さま|[君氏様]")
# Sounds are compared without voicing, which compounds add, and with small kana enlarged.
_PLAIN_SOUNDS: dict[int, int | None] = {
    **TO_HIRAGANA,
    **dict.fromkeys(map(ord, "\u3099\u309a・･＝= \u3000")),
}
_LARGE = str.maketrans("ぁぃぅぇぉゃゅょゎっちゕゖ", "あいうえおやゆよわつしかか")
# In a phrase, only particles, symbols and prefixes have a single character.
_SHORT_PARTS = ("助詞", "記号", "接頭詞")
_DOUBLING = tuple("しくきう")
"""A word that ends in one of these sounds may end in っ in a compound."""


def remove_furigana(text: str, from_discs: bool = False) -> tuple[str, int]:
    """Return the text without its readings, and their number.

    The discs give nearly every word a reading, so there a bracket is removed even when in doubt.
    """
    brackets = text.count("《")
    if brackets:
        text = _AOZORA.sub(_without_aozora_reading, text)
    removed = brackets - text.count("《")
    pieces: list[str] = []
    before, position = "", 0
    for bracket in (_BRACKETED_ON_DISCS if from_discs else _BRACKETED).finditer(text):
        piece, position = text[position : bracket.start()], bracket.end()
        before = (before + piece)[-_CONTEXT:]
        word = before.rstrip(_SPACES)
        # A second bracket on one word is more likely a gloss, so it stays when in doubt.
        if _is_reading(word, bracket[1], text[position : position + 4], from_discs and bool(piece)):
            removed, before = removed + 1, word
            pieces.append(piece.rstrip(_SPACES))
        else:
            before += bracket[0]
            pieces += piece, bracket[0]
    return "".join(pieces) + text[position:], removed


def _without_aozora_reading(ruby: re.Match[str]) -> str:
    """Return the word of ｜青空《あおぞら》, or all of it if the kana are a gloss."""
    is_gloss = _HAS_HIRAGANA.search(ruby[1]) and not _is_reading(ruby[1], ruby[2], "", False)
    return ruby[0] if is_gloss else ruby[1]


def _is_reading(before: str, kana: str, after: str, when_in_doubt: bool) -> bool:
    """Tell whether the kana in a bracket are the reading of the text before it.

    The first tests use the least context, so that their cached results are reused most.
    """
    backwards = before[::-1]
    kanji = _NOT_KANJI.split(backwards, 1)[0][::-1]
    if kanji:
        if _is_usual_reading(kanji, kana):
            return True
        if when_in_doubt and _HAS_HIRAGANA.match(kana) and _can_be_any_reading(kanji, kana):
            return True
        if _dictionary_reads(kanji, kana):
            return True
    after = _NOT_WORDS.split(after)[0]
    if kanji and after and _dictionary_reads(kanji, kana, after[:2]):
        return True
    if " " in kana or "\u3000" in kana or "・" in kana:  # A full name may be spaced like this.
        backwards = re.sub(f"[{_SPACES}]", "", backwards, count=1)
    words = _NOT_WORDS.split(backwards)[0][: len(kana) + 3][::-1]
    return bool(_HAS_KANJI.search(words)) and (
        _dictionary_reads(words, kana, after) or _can_be_irregular(words, kana, after)
    )


# What the dictionary knows


class _Word(NamedTuple):
    """A dictionary word, with its position in a text and its reading as `_sound` gives it."""

    start: int
    end: int
    part: str
    """The part of speech with two subclasses, or empty if the dictionary lacks the word."""
    sound: str


@lru_cache(maxsize=1 << 17)
def _is_usual_reading(kanji: str, kana: str) -> bool:
    """Tell whether MeCab reads the kanji this way. This quick test settles most brackets."""
    return _sound(shared_tagger("%f[7]", "%m").parse(kanji)) == _sound(kana)


@lru_cache(maxsize=1 << 17)
def _dictionary_reads(before: str, kana: str, after: str = "") -> bool:
    """Tell whether any entry gives this reading to the end of `before`.

    The entry may be a word that continues into `after`.
    """
    sound, end = _sound(kana), len(before)
    words = _words(before + after, every=True)
    holds_it = (word.start < end <= word.end and sound in word.sound for word in words)
    if not _ALL_HIRAGANA.fullmatch(kana):
        # Katakana reads whole words: 地帯（タイ） is in Thailand.
        starts = {word.start for word in _words(before + after)}
        words = [word for word in words if word.start in starts]
    elif _NEEDS_READING.match(before, end - 1) and any(holds_it):
        return True  # It reads part of a word, as in 破綻（たん）.
    return _spells(before, sound, words)


@lru_cache(maxsize=1 << 15)
def _can_be_irregular(before: str, kana: str, after: str) -> bool:
    """Tell whether the kana may read a name, number or rare word in a way that IPADIC lacks."""
    words = _words(before)
    # Between a name and its title, katakana is a reading. After them, it is a team or a country.
    named = any("人名" in word.part or not word.part for word in words[-3:])
    is_name = bool(_HONORIFIC.match(after) or (named and _NEEDS_READING.match(after)))
    if not (is_name or _ALL_HIRAGANA.fullmatch(kana)):
        return False
    free = {
        position
        for word in words
        if is_name or word.end - word.start == 1 or _is_irregular(word.part)
        for position in range(word.start, word.end)
    }
    rare = _is_irregular(words[-1].part) or (named and words[-1].start == len(before) - 1)
    return _spells(before, _sound(kana), _words(before, every=True), free, is_name or rare)


def _can_be_any_reading(kanji: str, kana: str) -> bool:
    """Tell whether the kana are short enough for a reading, and are no phrase themselves."""
    return len(kana) <= _MOST_KANA_PER_KANJI * len(kanji) + 1 and not _is_phrase(kana)


@lru_cache(maxsize=1 << 16)
def _is_phrase(kana: str) -> bool:
    """Tell whether the kana are known words, as in a gloss, rather than loose syllables."""
    words = _words(kana)
    if len(kana) < 3 or not all(word.part for word in words):
        return False
    short = [word for word in words if word.end - word.start == 1]
    return words[-1] not in short and all(word.part.startswith(_SHORT_PARTS) for word in short)


def _is_irregular(part: str) -> bool:
    """Tell whether words of this part of speech often have unlisted readings."""
    return not part or any(kind in part for kind in ("固有名詞", "名詞,数", "助数詞"))


def _spells(
    text: str,
    sound: str,
    words: list[_Word],
    free: Collection[int] = (),
    guessable: bool = False,
) -> bool:
    """Tell whether some end of `text` that holds a kanji can be read as `sound`.

    Matching goes from right to left. The kanji at `free` positions may have any reading. Unless
    `guessable`, the dictionary must confirm at least one word.
    """
    # A state is the unmatched text's end, the unmatched sound's length, and whether a word fitted.
    waiting, seen = [(len(text), len(sound), False)], set()
    while waiting:
        if (state := waiting.pop()) in seen:
            continue
        seen.add(state)
        end, left, confirmed = state
        if not left and (confirmed or guessable) and _NEEDS_READING.search(text, end):
            return True
        if not (left and end):
            continue
        if not _NEEDS_READING.match(text, end - 1):
            if sound.endswith(letter := _sound(text[end - 1]), 0, left):
                waiting.append((end - 1, left - len(letter), confirmed))
        elif end - 1 in free:
            lengths = range(not text[end - 1].isdigit(), min(left, _MOST_KANA_PER_KANJI) + 1)
            waiting += [(end - 1, left - length, confirmed) for length in lengths]
        for word in words:
            for spoken in _ways_to_end(word, end, len(text)):
                if sound.endswith(spoken, 0, left):
                    has_kanji = bool(_NEEDS_READING.search(text, word.start, end))
                    solid = has_kanji and len(spoken) > bool(free)
                    waiting.append((word.start, left - len(spoken), confirmed or solid))
    return False


def _ways_to_end(word: _Word, end: int, text_end: int) -> list[str]:
    """Return the sounds that a word can have up to `end`, in part if it runs past the text."""
    if word.start < end == text_end < word.end:
        return [word.sound[:length] for length in range(1, len(word.sound))]
    if word.end != end or not word.sound:
        return []
    return [word.sound, word.sound[:-1] + "つ"] if word.sound.endswith(_DOUBLING) else [word.sound]


@lru_cache(maxsize=1 << 16)
def _sound(kana: str) -> str:
    """Return kana as large, unvoiced hiragana, without spaces and dots."""
    return unicodedata.normalize("NFKD", kana).translate(_PLAIN_SOUNDS).translate(_LARGE)


def _words(text: str, every: bool = False) -> list[_Word]:
    """Return the likeliest words of a text, or every entry that occurs anywhere in it."""
    # MeCab gives positions in bytes.
    positions = {len(text[:index].encode()): index for index in range(len(text) + 1)}
    if every:
        tagger = shared_tagger(r"%ps\t%pe\t\t%f[7]\n", "", options=("--all-morphs",))
    else:
        tagger = shared_tagger(r"%ps\t%pe\t%F,[0,1,2]\t\n", r"%ps\t%pe\t\t\n")
    rows = (line.split("\t") for line in dict.fromkeys(tagger.parse(text).splitlines()))
    return [
        _Word(positions[int(start)], positions[int(end)], part, _sound(reading))
        for start, end, part, reading in rows
    ]
