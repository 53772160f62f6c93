"""The paper's method written the obvious way.

One process, neologdn, a `parseToNode` loop and a `TfidfVectorizer` per day. It is the baseline
for speed, and shares with the package only the steps that take no time.
"""

import datetime
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click
import ipadic
import MeCab
import neologdn
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.speed.timing import EXISTING
from corpus_builder.files.pairs import write_pairs
from corpus_builder.methods import label_pairs
from corpus_builder.pairing.selection import candidate_pair
from corpus_builder.records import Article, Candidate, Pair

Tokenised = dict[datetime.date, list[tuple[Article, list[str]]]]


def read_dumps(folder: Path) -> Iterator[Article]:
    for path in sorted(folder.iterdir()):
        for record in path.read_text("cp932").split("＼ＩＤ＼")[1:]:
            fields = defaultdict(list)
            for line in record.splitlines()[1:]:
                _, tag, value = line.split("＼", 2)
                fields[tag].append(value.strip())
            number = neologdn.normalize(fields["Ｃ０"][0])
            date = datetime.datetime.strptime(number.lstrip("S")[:6], "%y%m%d").date()
            yield Article(number, date, fields["Ｔ１"][0], "\n".join(fields["Ｔ２"]))


def normalize(text: str) -> str:
    return neologdn.normalize(re.sub("（[^（）]*）", "", text), tilde="normalize")


def content_words(tagger: MeCab.Tagger, text: str) -> list[str]:
    words, node = [], tagger.parseToNode(normalize(text))
    while node:
        part, subclass, *_, base = node.feature.split(",")[:7]
        wanted = part in ("名詞", "動詞", "形容詞") and subclass != "数"
        if wanted and (part, subclass) != ("動詞", "非自立") and len(base) > 1:
            words.append(base)
        node = node.next
    return words


def tokenise(folder: Path) -> Tokenised:
    tagger, by_day = MeCab.Tagger(ipadic.MECAB_ARGS), defaultdict(list)
    for article in read_dumps(folder):
        by_day[article.date].append((article, content_words(tagger, article.text)))
    return by_day


def pair_articles(sources: Tokenised, targets: Tokenised) -> Iterator[Pair]:
    for day, todays in sorted(targets.items()):
        window = [one for n in range(-7, 8) for one in sources.get(day + datetime.timedelta(n), [])]
        vectors = TfidfVectorizer(analyzer=list).fit_transform(
            words for _, words in todays + window
        )
        cosines = (vectors[: len(todays)] @ vectors[len(todays) :].T).toarray()
        for (target, _), row in zip(todays, cosines, strict=True):
            if row.max() >= 0.75:
                source = window[row.argmax()][0]
                yield candidate_pair(source, target, [Candidate(source.id, float(row.max()))])


def align_sentences(pairs: list[Pair]) -> Iterator[Pair]:
    def trigrams(sentence: str) -> Counter[str]:
        text = normalize(sentence)
        return Counter(text[at : at + 3] for at in range(len(text) - 2))

    def vector(counts: Counter[str]) -> dict[str, float]:
        weights = {
            g: (1 + math.log(n)) * math.log(1 + total / frequency[g]) for g, n in counts.items()
        }
        norm = math.hypot(*weights.values())
        return {gram: weight / norm for gram, weight in weights.items()}

    def best(one: dict[str, float], others: list[dict[str, float]]) -> tuple[int, float]:
        cosines = [sum(w * other.get(gram, 0) for gram, w in one.items()) for other in others]
        return cosines.index(max(cosines)) + 1, max(cosines)

    sides = [[list(map(trigrams, d.sentences)) for d in (p.source, p.target)] for p in pairs]
    sentences = [counts for pair in sides for side in pair for counts in side]
    total, frequency = len(sentences), Counter(gram for counts in sentences for gram in counts)
    for pair, both in zip(pairs, sides, strict=True):
        hard, simple = (list(map(vector, side)) for side in both)
        forward, backward = (best(s, simple) for s in hard), (best(t, hard) for t in simple)
        yield replace(pair, forward=tuple(forward), backward=tuple(backward))


@click.command()
@click.argument("dumps", type=EXISTING)
@click.argument("output", type=click.Path(path_type=Path))
def main(dumps: Path, output: Path) -> None:
    """Run the plain implementation of the paper's method on generated DUMPS."""
    pairs = list(pair_articles(tokenise(dumps / "source"), tokenise(dumps / "target")))
    write_pairs(output, label_pairs(align_sentences(pairs)))
