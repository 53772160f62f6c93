"""Variations of annotated pairs whose links follow from the annotation.

They show the networks splits, insertions, repeats and kana spellings, which most data has few of.
"""

import random
import zlib
from collections.abc import Iterable, Sequence

from corpus_builder.operations import Link
from corpus_builder.records import Alignment, Document, Pair
from corpus_builder.text.morphemes import with_readings
from corpus_builder.text.shape_cleaning import clean_by_shape


def variations(pair: Pair) -> list[Pair]:
    chance = random.Random(zlib.crc32("".join(pair.target.sentences).encode()))
    kinds = [_reversed, _thinned, _in_kana], [_fused, _fused, _repeated]
    return [chance.choice(own)(pair, chance) for own in kinds]


def _reversed(pair: Pair, _: random.Random) -> Pair:
    """Merges become splits, and deletions insertions."""
    return _pair(pair.target.sentences, pair.source.sentences, ((t, s) for s, t in pair.links))


def _fused(pair: Pair, chance: random.Random) -> Pair:
    """Some source sentences are joined to the next, so that two edits become a split."""
    sentences: list[str] = []
    numbers, joinable = {}, False
    for number, sentence in enumerate(pair.source.sentences, 1):
        if joinable and chance.random() < 0.4:
            sentences[-1] = _joined([sentences[-1], sentence])
            joinable = False
        else:
            sentences.append(sentence)
            joinable = True
        numbers[number] = len(sentences)
    return _pair(sentences, pair.target.sentences, ((numbers[s], t) for s, t in pair.links))


def _thinned(pair: Pair, chance: random.Random) -> Pair:
    """Some sentences are left out, so that their partners become insertions and deletions."""
    sides = pair.source.sentences, pair.target.sentences
    kept = [[n for n in range(1, len(side) + 1) if chance.random() > 0.2] for side in sides]
    sources, targets = ({old: new for new, old in enumerate(own, 1)} for own in kept)
    links = ((sources[s], targets[t]) for s, t in pair.links if s in sources and t in targets)
    return _pair((sides[0][n - 1] for n in sources), (sides[1][n - 1] for n in targets), links)


def _repeated(pair: Pair, chance: random.Random) -> Pair:
    """Some source sentences come again later, as a body repeats its lead. One link is enough."""
    sources: list[tuple[float, int, str]] = []
    for number, sentence in enumerate(pair.source.sentences, 1):
        sources.append((number, number, sentence))
        if number == 1 or chance.random() < 0.2:
            other = chance.choice(pair.source.sentences)
            opening = other[: chance.choice([0, 0, 10, 20])]
            rest = sentence[chance.choice([0, 0, len(sentence) // 8]) :]
            sources.append((number + chance.uniform(0.1, 3), 0, opening + rest))
    sources.sort()
    numbers = {old: new for new, (_, old, _) in enumerate(sources, 1)}
    links = ((numbers[s], t) for s, t in pair.links)
    return _pair((sentence for _, _, sentence in sources), pair.target.sentences, links)


def _in_kana(pair: Pair, chance: random.Random) -> Pair:
    """Some of the target's words are spelt in hiragana, as for young readers."""
    share = chance.uniform(0.3, 1)
    targets = (
        "".join(kana if chance.random() < share else word for word, kana in with_readings(sentence))
        for sentence in map(clean_by_shape, pair.target.sentences)
    )
    return _pair(pair.source.sentences, targets, pair.links)


def _pair(sources: Iterable[str], targets: Iterable[str], links: Iterable[Link]) -> Pair:
    alignment = Alignment(tuple(sorted(set(links))))
    return Pair("", Document(tuple(sources)), Document(tuple(targets)), alignment=alignment)


def assembled(rewrites: Sequence[tuple[str, str]], count: int) -> list[Pair]:
    """Documents put together from sentence pairs, which teach rewording without merging."""
    chance = random.Random(0)
    usable = [(hard, simple) for hard, simple in rewrites if hard != simple and len(hard) >= 15]
    return [_assemble(usable, chance) for _ in range(min(count, len(usable) // 20))]


def _assemble(rewrites: list[tuple[str, str]], chance: random.Random) -> Pair:
    sources: list[str] = []
    targets: list[str] = []
    links = []
    for _ in range(chance.randint(5, 9)):
        clauses = chance.sample(rewrites, chance.choices([1, 2, 3], [3, 5, 2])[0])
        hard, simple = zip(*clauses, strict=True)
        fate = chance.choices(["insert", "delete", "split", "edit"], [6, 29, 20, 45])[0]
        if fate != "insert":
            sources.append(_joined(hard))
        if fate != "delete":
            for sentence in simple if fate == "split" else [_joined(simple)]:
                targets.append(sentence)
                if fate != "insert":
                    links.append((len(sources), len(targets)))
    return _pair(sources, targets, links)


def _joined(sentences: Iterable[str]) -> str:
    return "、".join(sentence.rstrip("。") for sentence in sentences) + "。"
