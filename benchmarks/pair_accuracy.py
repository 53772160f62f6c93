"""The table of `benchmarks.accuracy` on article pairs, which are found by `align_articles`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from corpus_builder.articles.loading import load_articles
from corpus_builder.articles.paired import read_known_pairs
from corpus_builder.evaluation.article_pairs import score_article_pairs
from corpus_builder.evaluation.result_table import score_cell, text_table
from corpus_builder.methods import align_articles
from corpus_builder.records import Article, Pair
from corpus_builder.settings import DEFAULTS, Method, Settings
from corpus_builder.text.sentences import split_sentences

UNTOUCHED = "nhk, untouched"


@dataclass(frozen=True)
class Task:
    name: str
    sources: Sequence[Article]
    targets: Sequence[Article]
    true: Mapping[str, str]
    """Source ids by target id. A target without one has no source among these."""
    second: Mapping[str, str] = field(default_factory=dict)
    """For digests, the source of the sentences that were appended."""
    settings: Settings = DEFAULTS

    @property
    def data(self) -> str:
        return self.name.split(",")[0]

    def candidates(
        self, method: Method, model: Path | None = None, keep: Callable[[str], bool] = bool
    ) -> list[Pair]:
        """The best candidate of each target whose id is kept."""
        targets = [target for target in self.targets if keep(target.id)]
        settings = replace(self.settings, model=model)
        return list(align_articles(self.sources, targets, method, settings).candidates)

    def measure(self, found: Sequence[Pair]) -> dict[str, float | None]:
        scores = score_article_pairs(self.true, found).scores(complete=True)
        if not self.second:
            return scores
        named = sum(
            pair.source.id == self.true[pair.target.id]
            and self.second[pair.target.id] in dict(pair.borrowed or ()).values()
            for pair in found
        )
        return {"paired": scores["recall"], "second source named": named / len(self.second)}


def tasks(data: Path, nhk: Path) -> Iterator[Task]:
    sources, targets = (load_articles(nhk / f"{side}.jsonl")[0] for side in ("source", "target"))
    true = read_known_pairs(nhk / "true_pairs.jsonl")
    yield Task(UNTOUCHED, sources, targets, true)
    removed = set(list(true.values())[::4])
    kept = {target: source for target, source in true.items() if source not in removed}
    rest = [source for source in sources if source.id not in removed]
    yield Task("nhk, every fourth source removed", rest, targets, kept)
    yield Task("nhk, the same without dates", rest, targets, kept, settings=_UNDATED)
    yield _digests("first", slice(2), sources, targets, true)
    yield _digests("last", slice(-2, None), sources, targets, true)

    sources, targets = (load_articles(data / "news" / side)[0] for side in ("source", "target"))
    present = {source.id for source in sources}
    true = {t: s for t, s in read_known_pairs(data / "news/pairs.jsonl").items() if s in present}
    yield Task("news", sources, targets, true)
    yield Task("news, without dates", sources, targets, true, settings=_UNDATED)


def pair_table(results: Sequence[tuple[Task, Sequence[Pair], Sequence[Pair]]]) -> str:
    """Each task comes with its candidates from the folds, and from a model without its set."""
    rows = [["articles", "measure", "paper", "refined", "set left out"]]
    for task, *refined in results:
        paper = [p for p in task.candidates("paper") if p.similarity >= DEFAULTS.threshold]
        columns = [task.measure(pairs) for pairs in (paper, *map(accepted, refined))]
        rows += [[task.name, m, *(score_cell(c[m]) for c in columns)] for m in columns[0]]
    return text_table(rows)


def accepted(candidates: Sequence[Pair]) -> list[Pair]:
    return [pair for pair in candidates if pair.probability >= DEFAULTS.min_probability]


_UNDATED = Settings(ignore_dates=True)


def _digests(
    which: str, part: slice, sources: list[Article], targets: list[Article], true: Mapping[str, str]
) -> Task:
    """Each target gets two sentences of the next target of its day."""
    paired = sorted((t for t in targets if t.id in true), key=lambda t: (t.date, t.id))
    digests, second = [], {}
    for _, group in groupby(paired, lambda target: target.date):
        day = list(group)
        for target, other in zip(day, day[1:] + day[:1], strict=True):
            if other is not target:
                text = "\n".join([target.text, *split_sentences(other.text)[part]])
                digests.append(replace(target, text=text))
                second[target.id] = true[other.id]
    name = f"nhk, with another's {which} two sentences"
    return Task(name, sources, digests, {target: true[target] for target in second}, second)
