"""Variations of annotated pairs whose links follow from the annotation.

They show the networks splits, insertions, repeats and kana spellings, which most data has few of.
"""

import random
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from corpus_builder.operations import Link
from corpus_builder.records import Alignment, Document, Pair
from corpus_builder.text.morphemes import with_readings
from corpus_builder.text.shape_cleaning import clean_by_shape


def variations(pairs: Sequence[Pair]) -> list[Pair]:
    made = []
    for pair in pairs:
        chance = random.Random(zlib.crc32("".join(pair.target.sentences).encode()))
        for kinds in [_reversed, _thinned, _in_kana], [_fused, _fused, _repeated], [_in_order]:
            made.append(_dated(chance.choice(kinds)(pair, chance), pair))
    return made


def _dated(variation: Pair, original: Pair) -> Pair:
    source = replace(original.source, sentences=variation.source.sentences)
    target = replace(original.target, sentences=variation.target.sentences)
    return replace(variation, source=source, target=target)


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
    return _pair(
        (pair.source.sentences[number - 1] for number in sources),
        (pair.target.sentences[number - 1] for number in targets),
        ((rows[s], columns[t]) for s, t in pair.links if s in rows and t in columns),
    )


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
    return _selection(pair, *kept)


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
