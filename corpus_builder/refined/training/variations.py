"""Variations of annotated pairs whose links follow from the annotation.

They show the networks splits, insertions, repeats, kana spellings and rewrites that keep the order,
which most data has few of.
"""

import random
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from corpus_builder.operations import Link
from corpus_builder.records import MAX_ARTICLE_CHARACTERS, MAX_SENTENCES, Alignment, Document, Pair
from corpus_builder.text.morphemes import with_readings
from corpus_builder.text.shape_cleaning import clean_by_shape

_FOREIGN_SHARE = 0.1
_FIGURE = re.compile(r"\d{1,9}")


def variations(pairs: Sequence[Pair]) -> list[Pair]:
    """Four of each pair, with its titles and dates."""
    made = []
    for pair in filter(_has_room_to_grow, pairs):
        chance = random.Random(zlib.crc32("".join(pair.target.sentences).encode()))
        for kinds in (
            [_reversed, _thinned, _in_kana],
            [_fused, _fused, _repeated, _other_figures],
            [_in_order],
            [_clipped],
        ):
            variation, other = chance.choice(kinds)(pair, chance), chance.choice(pairs)
            if chance.random() < _FOREIGN_SHARE and other.source != pair.source:
                variation = _with_foreign(variation, other, chance)
            source = replace(pair.source, sentences=variation.source.sentences)
            target = replace(pair.target, sentences=variation.target.sentences)
            made.append(replace(variation, source=source, target=target))
    return made


def _has_room_to_grow(pair: Pair) -> bool:
    """Variations must stay within the limits of a document."""
    sentences = pair.source.sentences + pair.target.sentences
    characters = sum(map(len, sentences))
    return 4 * len(sentences) < MAX_SENTENCES and 4 * characters < MAX_ARTICLE_CHARACTERS


def _clipped(pair: Pair, chance: random.Random) -> Pair:
    """Long sentences lose a few characters, so that no one match is relied on."""

    def clip(sentence: str) -> str:
        end = chance.randint(0, len(sentence))
        clipped = sentence[: max(0, end - chance.randint(2, 7))] + sentence[end:]
        return clipped if len(sentence) > 20 else sentence

    if chance.random() < 0.6:
        pair = chance.choice([_thinned, _fused, _reversed])(pair, chance)
    return made_up_pair(
        map(clip, pair.source.sentences), map(clip, pair.target.sentences), pair.links
    )


def _with_foreign(pair: Pair, other: Pair, chance: random.Random) -> Pair:
    """The target ends in sentences of another story, as a digest does."""
    start = chance.randrange(len(other.target.sentences) or 1)
    sentences = pair.target.sentences + other.target.sentences[start : start + chance.randint(1, 2)]
    return replace(pair, target=replace(pair.target, sentences=sentences))


def _in_order(pair: Pair, chance: random.Random) -> Pair:
    """Sentence by sentence, as a translator would work: no merges, and no reordering."""
    sources_of = Counter(target for _, target in pair.links)
    links = sorted((s, t) for s, t in pair.links if sources_of[t] == 1)
    deleted = set(range(2, len(pair.source.sentences) + 1)) - {source for source, _ in pair.links}
    sources = sorted({s for s, _ in links} | {s for s in sorted(deleted) if chance.random() < 0.7})
    targets = [target for _, target in links]
    for inserted in range(1, len(pair.target.sentences) + 1):
        if not sources_of[inserted]:
            targets.insert(chance.randint(0, len(targets)), inserted)
    return _selection(pair, sources, targets)


def _selection(pair: Pair, sources: Sequence[int], targets: Sequence[int]) -> Pair:
    """The sentences with these numbers, in this order."""
    rows, columns = ({old: new for new, old in enumerate(side, 1)} for side in (sources, targets))
    return made_up_pair(
        (pair.source.sentences[number - 1] for number in sources),
        (pair.target.sentences[number - 1] for number in targets),
        ((rows[s], columns[t]) for s, t in pair.links if s in rows and t in columns),
    )


def _reversed(pair: Pair, _: random.Random) -> Pair:
    """Merges become splits, and deletions insertions."""
    return made_up_pair(
        pair.target.sentences, pair.source.sentences, ((t, s) for s, t in pair.links)
    )


def _fused(pair: Pair, chance: random.Random) -> Pair:
    """Some source sentences are joined to the next, so that two edits become a split."""
    sentences: list[str] = []
    numbers, joinable = {}, False
    for number, sentence in enumerate(pair.source.sentences, 1):
        if joinable and chance.random() < 0.4:
            sentences[-1] = joined([sentences[-1], sentence])
            joinable = False
        else:
            sentences.append(sentence)
            joinable = True
        numbers[number] = len(sentences)
    return made_up_pair(sentences, pair.target.sentences, ((numbers[s], t) for s, t in pair.links))


def _thinned(pair: Pair, chance: random.Random) -> Pair:
    """Some sentences are left out, so that their partners become insertions and deletions."""
    sides = pair.source.sentences, pair.target.sentences
    kept = [[n for n in range(1, len(side) + 1) if chance.random() > 0.2] for side in sides]
    return _selection(pair, *kept)


def _repeated(pair: Pair, chance: random.Random) -> Pair:
    """Some source sentences come again later, as a body repeats its lead. One link is enough."""
    added = []
    for number, sentence in enumerate(pair.source.sentences, 1):
        if number == 1 or chance.random() < 0.2:
            opening = chance.choice(pair.source.sentences)[: chance.choice([0, 0, 10, 20])]
            rest = sentence[chance.choice([0, 0, len(sentence) // 8]) :]
            added.append((number + chance.uniform(0.1, 3), opening + rest))
    return _with_sources(pair, added)


def _other_figures(pair: Pair, chance: random.Random) -> Pair:
    """Sources whose figures the target repeats come again nearby, with other figures."""
    added = []
    for number, sentence in enumerate(pair.source.sentences, 1):
        targets = "".join(pair.target.sentences[t - 1] for s, t in pair.links if s == number)
        if set(_FIGURE.findall(sentence)) & set(_FIGURE.findall(targets)):
            other = _FIGURE.sub(lambda n: str(2 * int(n[0]) + chance.randint(1, 5)), sentence)
            added.append((number + chance.uniform(-2, 2), other))
    return _with_sources(pair, added)


def _with_sources(pair: Pair, added: Iterable[tuple[float, str]]) -> Pair:
    """Unlinked sentences are added, each at a place between the sources' numbers."""
    placed = sorted([*enumerate(pair.source.sentences, 1), *added])
    numbers = {place: number for number, (place, _) in enumerate(placed, 1)}
    links = ((numbers[source], target) for source, target in pair.links)
    return made_up_pair((sentence for _, sentence in placed), pair.target.sentences, links)


def _in_kana(pair: Pair, chance: random.Random) -> Pair:
    """Some of the target's words are spelt in hiragana, as for young readers."""
    share = chance.uniform(0.3, 1)
    targets = (
        "".join(kana if chance.random() < share else word for word, kana in with_readings(sentence))
        for sentence in map(clean_by_shape, pair.target.sentences)
    )
    return made_up_pair(pair.source.sentences, targets, pair.links)


def made_up_pair(sources: Iterable[str], targets: Iterable[str], links: Iterable[Link]) -> Pair:
    alignment = Alignment(tuple(sorted(set(links))))
    return Pair("", Document(tuple(sources)), Document(tuple(targets)), alignment=alignment)


def joined(sentences: Iterable[str]) -> str:
    return "、".join(sentence.rstrip("。") for sentence in sentences) + "。"
