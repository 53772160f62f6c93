"""The tasks and the table on article pairs, which are found by `align_articles`."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from corpus_builder import (
    Article,
    Pair,
    Settings,
    align_articles,
    load_articles,
    read_known_pairs,
    score_article_pairs,
    split_sentences,
)
from corpus_builder.evaluation.result_table import Cell, text_table
from corpus_builder.settings import DEFAULTS, Method

UNTOUCHED = "nhk, untouched"
_UNDATED = Settings(ignore_dates=True)

ByTask = Mapping[str, Sequence[Pair]]


@dataclass(frozen=True)
class Task:
    """Two collections of articles, and the pairs that should be found in them."""

    name: str
    sources: Sequence[Article]
    targets: Sequence[Article]
    true: Mapping[str, str]
    """Source ids by target id. A target without one has no source among these."""
    second: Mapping[str, str] = field(default_factory=dict)
    """For round-ups, the source of the sentences that were appended."""
    settings: Settings = DEFAULTS

    @property
    def data(self) -> str:
        """Return the name of the task's data set."""
        return self.name.split(",")[0]

    def only(self, ids: Container[str]) -> "Task":
        """Return the task for the targets that have these ids."""
        return replace(self, targets=[target for target in self.targets if target.id in ids])

    def candidates(self, method: Method, model: Path | None = None) -> list[Pair]:
        """Return the best candidate of each target."""
        settings = replace(self.settings, model=model)
        return list(align_articles(self.sources, self.targets, method, settings).candidates)

    def measure(self, found: Sequence[Pair]) -> dict[str, float | None]:
        """Score the found pairs. For round-ups, also count the second sources that they name."""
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
    """Yield the tasks on NHK's articles and on the news dumps."""
    sources, targets = (load_articles(nhk / f"{side}.jsonl")[0] for side in ("source", "target"))
    true = read_known_pairs(nhk / "true_pairs.jsonl")
    yield Task(UNTOUCHED, sources, targets, true)
    removed = set(list(true.values())[::4])
    kept = {target: source for target, source in true.items() if source not in removed}
    rest = [source for source in sources if source.id not in removed]
    yield Task("nhk, every fourth source removed", rest, targets, kept)
    yield Task("nhk, the same without dates", rest, targets, kept, settings=_UNDATED)
    yield _round_ups("first", slice(2), sources, targets, true)
    yield _round_ups("last", slice(-2, None), sources, targets, true)

    sources, targets = (load_articles(data / "news" / side)[0] for side in ("source", "target"))
    present = {source.id for source in sources}
    true = {t: s for t, s in read_known_pairs(data / "news/pairs.jsonl").items() if s in present}
    yield Task("news", sources, targets, true)
    yield Task("news, without dates", sources, targets, true, settings=_UNDATED)


def pair_table(scored: Sequence[Task], held_out: ByTask, left_out: ByTask) -> str:
    """Lay out the paper's method, the folds' models, and a model that saw nothing of the set."""
    rows = [["articles", "measure", "paper", "refined", "set left out"]]
    for task in scored:
        refined = held_out[task.name], left_out.get(task.name, [])
        paper = [p for p in task.candidates("paper") if p.similarity >= DEFAULTS.threshold]
        columns = [task.measure(pairs) for pairs in (paper, *map(accepted, refined))]
        rows += [[task.name, m, *(Cell(c[m]) for c in columns)] for m in columns[0]]
    return text_table(rows)


def accepted(candidates: Iterable[Pair]) -> list[Pair]:
    """Return the refined method's candidates that reach the default cut-off."""
    return [pair for pair in candidates if pair.probability >= DEFAULTS.min_probability]


def _round_ups(
    which: str, part: slice, sources: list[Article], targets: list[Article], true: Mapping[str, str]
) -> Task:
    """Return a task in which each target gets two sentences of the next target of its day."""
    paired = sorted((t for t in targets if t.id in true), key=lambda t: (t.date, t.id))
    round_ups, second = [], {}
    for _, group in groupby(paired, lambda target: target.date):
        day = list(group)
        for target, other in zip(day, day[1:] + day[:1], strict=True):
            if other is not target:
                text = "\n".join([target.text, *split_sentences(other.text)[part]])
                round_ups.append(replace(target, text=text))
                second[target.id] = true[other.id]
    name = f"nhk, with another's {which} two sentences"
    return Task(name, sources, round_ups, {target: true[target] for target in second}, second)
