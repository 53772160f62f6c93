"""Year-sized dumps from any articles.

Each sentence joins the start of one given sentence to the end of another, and none repeats, so
caching cannot flatter a benchmark. The text is nonsense with the vocabulary of the input.
"""

import datetime
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from benchmarks.speed.timing import EXISTING
from corpus_builder.articles.loading import load_articles
from corpus_builder.records import Article
from corpus_builder.text.morphemes import with_readings
from corpus_builder.text.sentences import split_sentences

SOURCES_A_YEAR, TARGETS_A_YEAR, SOURCE_CHARACTERS = 66_858, 3_529, 555
FIRST_YEAR = 2011

_JOINT = re.compile("(?<=[一-龥ァ-ー][はがをにでとの、])(?=[一-龥ァ-ヶ０-９])")
_ONE_END = re.compile("[^。？！]*。")
_KANJI_WORD = re.compile("[一-龥]{2,}")
_WIDE = str.maketrans("0123456789S", "０１２３４５６７８９Ｓ")

Clauses = list[str]


class Writer:
    """A seeded writer of new articles, each a list of sentences that are cut into clauses."""

    def __init__(self, articles: Sequence[Article], seed: int) -> None:
        split = ([_JOINT.split(s) for s in split_sentences(article.text)] for article in articles)
        usable = (
            [s for s in text if len(s) > 1 and _ONE_END.fullmatch("".join(s))] for text in split
        )
        self._topics = [sentences for sentences in usable if sentences]
        self._sentences = [sentence for topic in self._topics for sentence in topic]
        self._rng = random.Random(seed)
        self._seen: set[int] = set()

    def source(self, characters: float) -> list[Clauses]:
        """Write a hard article of about this length, from the sentences of one given article."""
        topic, sentences = self._rng.choice(self._topics), []
        length = self._rng.gammavariate(3, characters / 3) - 30
        while length > 0 or not sentences:
            sentences.append(self._spliced(self._rng.choice(topic)))
            length -= sum(map(len, sentences[-1]))
        return sentences

    def target(self, recent: list[list[Clauses]]) -> list[Clauses]:
        """Write a near copy or a heavier rewrite of a recent source, or an article with none."""
        kind = self._rng.choices(["light", "heavy", "original"], [14, 56, 30])[0]
        if kind == "original":
            return self.source(SOURCE_CHARACTERS / 2)
        source = self._rng.choice(recent)[:12]
        keep = 0.8 if kind == "light" else 0.45
        kept = [source[0], *(s for s in source[1:] if self._rng.random() < keep)]
        if kind == "heavy":
            kept = [[c for c in s[:-1] if self._rng.random() < 0.65] + s[-1:] for s in kept]
        return [self._polite(sentence) for sentence in kept]

    def _spliced(self, start: Clauses) -> Clauses:
        while True:
            end = self._rng.choice(self._sentences)
            cut, rest = (self._rng.randrange(1, len(part)) for part in (start, end))
            if self._is_new(sentence := start[:cut] + end[rest:]):
                return sentence
            start = self._rng.choice(self._sentences)

    def _polite(self, sentence: Clauses) -> Clauses:
        sentence = [*sentence[:-1], sentence[-1].removesuffix("。") + "のです。"]
        while not self._is_new(sentence):
            sentence = [self._rng.choice(self._sentences)[0], *sentence]
        return sentence

    def _is_new(self, sentence: Clauses) -> bool:
        size = len(self._seen)
        self._seen.add(hash("".join(sentence)))
        return len(self._seen) > size


def generate(
    articles: Sequence[Article], out: Path, years: int, seed: int, days: int = 365
) -> None:
    """Write out/source/YEAR.txt and out/target/YEAR.txt, in cp932 with CRLF like the discs."""
    writer = Writer(articles, seed)
    for side in "source", "target":
        (out / side).mkdir(parents=True, exist_ok=True)
    for year in range(FIRST_YEAR, FIRST_YEAR + years):
        options = {"mode": "w", "encoding": "cp932", "errors": "ignore", "newline": "\r\n"}
        with (
            (out / "source" / f"{year}.txt").open(**options) as sources,
            (out / "target" / f"{year}.txt").open(**options) as targets,
        ):
            recent: list[list[Clauses]] = []
            for day in range(days):
                date = datetime.date(year, 1, 1) + datetime.timedelta(day)
                hard = [writer.source(SOURCE_CHARACTERS) for _ in _share(SOURCES_A_YEAR, day)]
                simple = [writer.target(recent or hard) for _ in _share(TARGETS_A_YEAR, day)]
                sources.writelines(_records(hard, f"{date:%y%m%d}", furigana=False))
                targets.writelines(_records(simple, f"S{date:%y%m%d}", furigana=True))
                recent = recent[-len(hard) :] + hard


def _share(total: int, day: int) -> range:
    """Return a range as long as one day's share of a yearly total."""
    return range(total * day // 365, total * (day + 1) // 365)


def _records(articles: list[list[Clauses]], prefix: str, furigana: bool) -> Iterator[str]:
    for number, article in enumerate(articles, 1):
        sentences = ["".join(clauses) for clauses in article]
        body = list(map(_with_furigana, sentences)) if furigana else sentences
        yield f"＼ＩＤ＼{number:08}\n＼Ｃ０＼{prefix}{number:03}\n＼ＡＤ＼41\n".translate(_WIDE)
        yield f"＼Ｔ１＼{sentences[0][:20]}\n"
        yield from (f"＼Ｔ２＼　{''.join(body[i : i + 2])}\n" for i in range(0, len(body), 2))


def _with_furigana(sentence: str) -> str:
    return "".join(
        f"{word}（{reading}）" if _KANJI_WORD.fullmatch(word) and reading != word else word
        for word, reading in with_readings(sentence)
    )


@click.command()
@click.argument("articles", type=EXISTING)
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--years", default=1)
@click.option("--seed", default=0)
@click.option("--days", default=365)
def main(articles: Path, out: Path, years: int, seed: int, days: int) -> None:
    """Write years of disc dumps, spliced from ARTICLES, into OUT/source and OUT/target."""
    generate(load_articles(articles)[0], out, years, seed, days)
