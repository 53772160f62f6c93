"""Made-up pairs for the linker to train on, whose links follow from how they were made.

They show the networks splits, insertions, repeats, kana spellings and rewrites that keep the order,
of which most data has few.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from corpus_builder.operations import Link
from corpus_builder.records import MAX_ARTICLE_CHARACTERS, MAX_SENTENCES, Alignment, Document, Pair
from corpus_builder.text.morphemes import with_readings
from corpus_builder.text.shape_cleaning import clean_by_shape

_ROUND_UP_SHARE = 0.1
_MOST_ASSEMBLED = 300
_FIGURE = re.compile(r"\d{1,9}")


def augmented_pairs(pairs: Sequence[Pair]) -> list[Pair]:
    """Return four variations of each annotated pair, with its titles and dates."""
    made = []
    for pair in filter(_has_room_to_grow, pairs):
        rng = Random(zlib.crc32("".join(pair.target.sentences).encode()))
        for kinds in (
            [_reversed, _thinned, _in_kana],
            [_fused, _fused, _repeated, _other_figures],
            [_in_order],
            [_clipped],
        ):
            variation, other = rng.choice(kinds)(pair, rng), rng.choice(pairs)
            if rng.random() < _ROUND_UP_SHARE and other.source != pair.source:
                variation = _as_round_up(variation, other, rng)
            source = replace(pair.source, sentences=variation.source.sentences)
            target = replace(pair.target, sentences=variation.target.sentences)
            made.append(replace(variation, source=source, target=target))
    return made


def assembled_pairs(rewrites: Sequence[tuple[str, str]]) -> list[Pair]:
    """Put documents together from hard and simple sentences, to teach rewording without merging."""
    rng = Random(0)
    usable = [(hard, simple) for hard, simple in rewrites if hard != simple and len(hard) >= 15]
    return [_assemble(usable, rng) for _ in range(min(_MOST_ASSEMBLED, len(usable) // 20))]


def _assemble(rewrites: list[tuple[str, str]], rng: Random) -> Pair:
    """Make one pair from random rewrites, each inserted, deleted, split or edited."""
    sources: list[str] = []
    targets: list[str] = []
    links = []
    for _ in range(rng.randint(5, 9)):
        clauses = rng.sample(rewrites, rng.choices([1, 2, 3], [3, 5, 2])[0])
        hard, simple = zip(*clauses, strict=True)
        operation = rng.choices(["insert", "delete", "split", "edit"], [6, 29, 20, 45])[0]
        if operation != "insert":
            sources.append(_as_one_sentence(hard))
        if operation != "delete":
            for sentence in simple if operation == "split" else [_as_one_sentence(simple)]:
                targets.append(sentence)
                if operation != "insert":
                    links.append((len(sources), len(targets)))
    return _pair(sources, targets, links)


def _has_room_to_grow(pair: Pair) -> bool:
    """Tell whether a pair's variations are sure to stay within the limits of a document."""
    sentences = pair.source.sentences + pair.target.sentences
    characters = sum(map(len, sentences))
    return 4 * len(sentences) < MAX_SENTENCES and 4 * characters < MAX_ARTICLE_CHARACTERS


def _clipped(pair: Pair, rng: Random) -> Pair:
    """Cut a few characters out of long sentences, so that no single match is relied on."""

    def clip(sentence: str) -> str:
        end = rng.randint(0, len(sentence))
        clipped = sentence[: max(0, end - rng.randint(2, 7))] + sentence[end:]
        return clipped if len(sentence) > 20 else sentence

    if rng.random() < 0.6:
        pair = rng.choice([_thinned, _fused, _reversed])(pair, rng)
    return _pair(map(clip, pair.source.sentences), map(clip, pair.target.sentences), pair.links)


def _as_round_up(pair: Pair, other: Pair, rng: Random) -> Pair:
    """Append sentences of another story to the target, as a news round-up does."""
    start = rng.randrange(len(other.target.sentences) or 1)
    sentences = pair.target.sentences + other.target.sentences[start : start + rng.randint(1, 2)]
    return replace(pair, target=replace(pair.target, sentences=sentences))


def _in_order(pair: Pair, rng: Random) -> Pair:
    """Keep what a translator would write sentence by sentence: no merges, and no reordering."""
    sources_of = Counter(target for _, target in pair.links)
    links = sorted((s, t) for s, t in pair.links if sources_of[t] == 1)
    deleted = set(range(2, len(pair.source.sentences) + 1)) - {source for source, _ in pair.links}
    sources = sorted({s for s, _ in links} | {s for s in sorted(deleted) if rng.random() < 0.7})
    targets = [target for _, target in links]
    for inserted in range(1, len(pair.target.sentences) + 1):
        if not sources_of[inserted]:
            targets.insert(rng.randint(0, len(targets)), inserted)
    return _selection(pair, sources, targets)


def _selection(pair: Pair, sources: Sequence[int], targets: Sequence[int]) -> Pair:
    """Keep the sentences with these numbers, in this order."""
    rows, columns = ({old: new for new, old in enumerate(side, 1)} for side in (sources, targets))
    return _pair(
        (pair.source.sentences[number - 1] for number in sources),
        (pair.target.sentences[number - 1] for number in targets),
        ((rows[s], columns[t]) for s, t in pair.links if s in rows and t in columns),
    )


def _reversed(pair: Pair, _: Random) -> Pair:
    """Swap the sides, so that merges become splits and deletions become insertions."""
    return _pair(pair.target.sentences, pair.source.sentences, ((t, s) for s, t in pair.links))


def _fused(pair: Pair, rng: Random) -> Pair:
    """Join some source sentences to the next, so that two edits become a split."""
    sentences: list[str] = []
    numbers, joinable = {}, False
    for number, sentence in enumerate(pair.source.sentences, 1):
        if joinable and rng.random() < 0.4:
            sentences[-1] = _as_one_sentence([sentences[-1], sentence])
            joinable = False
        else:
            sentences.append(sentence)
            joinable = True
        numbers[number] = len(sentences)
    return _pair(sentences, pair.target.sentences, ((numbers[s], t) for s, t in pair.links))


def _thinned(pair: Pair, rng: Random) -> Pair:
    """Leave some sentences out, so that their partners become insertions and deletions."""
    sides = pair.source.sentences, pair.target.sentences
    kept = [[n for n in range(1, len(side) + 1) if rng.random() > 0.2] for side in sides]
    return _selection(pair, *kept)


def _repeated(pair: Pair, rng: Random) -> Pair:
    """Repeat some source sentences later, unlinked, as a body repeats its lead."""
    added = []
    for number, sentence in enumerate(pair.source.sentences, 1):
        if number == 1 or rng.random() < 0.2:
            opening = rng.choice(pair.source.sentences)[: rng.choice([0, 0, 10, 20])]
            rest = sentence[rng.choice([0, 0, len(sentence) // 8]) :]
            added.append((number + rng.uniform(0.1, 3), opening + rest))
    return _with_sources(pair, added)


def _other_figures(pair: Pair, rng: Random) -> Pair:
    """Copy each source whose figures its target repeats, and give the copy other figures."""
    added = []
    for number, sentence in enumerate(pair.source.sentences, 1):
        targets = "".join(pair.target.sentences[t - 1] for s, t in pair.links if s == number)
        if set(_FIGURE.findall(sentence)) & set(_FIGURE.findall(targets)):
            other = _FIGURE.sub(lambda n: str(2 * int(n[0]) + rng.randint(1, 5)), sentence)
            added.append((number + rng.uniform(-2, 2), other))
    return _with_sources(pair, added)


def _with_sources(pair: Pair, added: Iterable[tuple[float, str]]) -> Pair:
    """Add unlinked source sentences, each at a position between two sentence numbers."""
    placed = sorted([*enumerate(pair.source.sentences, 1), *added])
    numbers = {place: number for number, (place, _) in enumerate(placed, 1)}
    links = ((numbers[source], target) for source, target in pair.links)
    return _pair((sentence for _, sentence in placed), pair.target.sentences, links)


def _in_kana(pair: Pair, rng: Random) -> Pair:
    """Spell some of the target's words in hiragana, as for young readers."""
    share = rng.uniform(0.3, 1)
    targets = (
        "".join(kana if rng.random() < share else word for word, kana in with_readings(sentence))
        for sentence in map(clean_by_shape, pair.target.sentences)
    )
    return _pair(pair.source.sentences, targets, pair.links)


def _pair(sources: Iterable[str], targets: Iterable[str], links: Iterable[Link]) -> Pair:
    alignment = Alignment(tuple(sorted(set(links))))
    return Pair("", Document(tuple(sources)), Document(tuple(targets)), alignment=alignment)


def _as_one_sentence(sentences: Iterable[str]) -> str:
    return "、".join(sentence.rstrip("。") for sentence in sentences) + "。"
