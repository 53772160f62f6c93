"""Invented rival reports and round-ups, which make a thin collection as hard as a whole newsroom's.

A newsroom reports one story several times a day: a flash, updates with new figures under a new
lead, reactions, and an omnibus that mentions everything. A simple article may add other news.
"""

import datetime
import re
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from random import Random

from corpus_builder.records import Article
from corpus_builder.text.sentences import split_sentences

_NUMBER = re.compile(r"\d{1,18}")
_OMNIBUS_CHARACTERS = 3_000, 5_000
_ANOTHER_OCCASION = datetime.timedelta(14)

Invented = tuple[Article | None, list[Article]]
"""A stand-in for the source, if one is right, and its rivals."""
Invent = Callable[[Article, Sequence[Article], Random], Invented]
"""A function that invents articles from a source and real articles on similar subjects."""


@dataclass(frozen=True)
class _Report:
    """An article as its headline and sentences."""

    title: str
    sentences: list[str]
    """The first is the lead."""

    @classmethod
    def of(cls, article: Article) -> "_Report":
        return cls(article.title, split_sentences(article.text))


def busy_day(source: Article, related: Sequence[Article], rng: Random) -> Invented:
    """Invent a stand-in for the source, and up to seven rival reports of its story."""
    story, others = _Report.of(source), [_Report.of(article) for article in related]
    # The source may lack what a rival tells the target, or may be long itself.
    stand_in = story
    if rng.random() < 0.3:
        stand_in = _thinned(story, 0.75, rng)
    if rng.random() < 0.2:
        stand_in = _padded(stand_in, others, rng)
    kinds = rng.choices([_flash, _update, _follow_up, _omnibus], k=rng.randint(1, 4))
    rivals = [kind(story, others, rng) for kind in kinds]
    rivals += [
        _Report.of(article)
        for article in related[:3]
        if source.date and article.date and abs(article.date - source.date) > _ANOTHER_OCCASION
    ]
    return _published(source, stand_in, rivals, rng)


def two_reports(source: Article, related: Sequence[Article], rng: Random) -> Invented:
    """Divide the source into a stand-in, and a report from another angle with the rest."""
    story, angle = _Report.of(source), _Report.of(rng.choice(related))
    stand_in = _thinned(story, 0.6, rng)
    told = [s for s in story.sentences if s not in stand_in.sentences or rng.random() < 0.4]
    other = replace(angle, sentences=angle.sentences[: rng.randint(1, 6)] + told)
    return _published(source, stand_in, [other], rng)


def another_day(source: Article, related: Sequence[Article], rng: Random) -> Invented:
    """Invent the story as it stood on another day, and no stand-in, so that none is right."""
    story, others = _Report.of(source), [_Report.of(article) for article in related]
    earlier = _with_other_figures(_flash(story, others, rng), 0.7, rng)
    return None, _published(source, story, [earlier], rng)[1]


def round_up(target: Article, other: Article, rng: Random) -> Article:
    """Return the target with two or three sentences of another simple article appended."""
    sentences, count = split_sentences(other.text), rng.choice([2, 2, 3])
    start = rng.choice([0, rng.randint(0, max(0, len(sentences) - count))])
    return replace(target, text="\n".join([target.text, *sentences[start : start + count]]))


def _published(
    source: Article, stand_in: _Report, rivals: Sequence[_Report], rng: Random
) -> Invented:
    """Turn reports into articles: the stand-in on the source's day, and the rivals around it."""

    def article(report: _Report, days: int) -> Article:
        date = source.date and source.date + datetime.timedelta(days)
        return Article(f"{rng.getrandbits(64):x}", date, report.title, "\n".join(report.sentences))

    days = rng.choices([-2, -1, 0, 1, 2], [1, 3, 8, 3, 1], k=len(rivals))
    return article(stand_in, 0), list(map(article, rivals, days))


def _flash(story: _Report, others: Sequence[_Report], rng: Random) -> _Report:
    """Invent an early report, which knows less."""
    return _with_other_figures(_retitled(_thinned(story, 0.45, rng), others, rng), 0.3, rng)


def _update(story: _Report, others: Sequence[_Report], rng: Random) -> _Report:
    """Invent the same report with new figures and a little more."""
    kept = _retitled(_thinned(story, 0.8, rng), others, rng)
    added = rng.choice(others).sentences[1 : rng.randint(1, 7)]
    return _with_other_figures(replace(kept, sentences=kept.sentences + added), 0.5, rng)


def _follow_up(story: _Report, others: Sequence[_Report], rng: Random) -> _Report:
    """Invent a report that opens with a new turn of the story, and then retells it."""
    turn = rng.choice(others)
    retold = _thinned(story, rng.uniform(0.4, 1), rng).sentences[rng.randint(0, 1) :]
    title = story.title[: len(story.title) // 2] + turn.title[len(turn.title) // 2 :]
    return _Report(title, turn.sentences[: rng.randint(1, 4)] + retold)


def _omnibus(story: _Report, others: Sequence[_Report], rng: Random) -> _Report:
    """Invent a long report that mentions the story among many others."""
    return _padded(_follow_up(story, others, rng), others, rng)


def _padded(report: _Report, others: Sequence[_Report], rng: Random) -> _Report:
    """Append sentences of the other reports, up to the length of an omnibus."""
    room = rng.randint(*_OMNIBUS_CHARACTERS) - sum(map(len, report.sentences))
    filling = [sentence for other in others for sentence in other.sentences]
    fitting = bisect(list(accumulate(map(len, filling))), room)
    return replace(report, sentences=report.sentences + filling[:fitting])


def _thinned(report: _Report, share: float, rng: Random) -> _Report:
    """Keep the lead, and about `share` of the other sentences."""
    rest = [sentence for sentence in report.sentences[1:] if rng.random() < share]
    return replace(report, sentences=report.sentences[:1] + rest)


def _retitled(report: _Report, others: Sequence[_Report], rng: Random) -> _Report:
    """Replace up to half of the headline by the start of another one."""
    cut = rng.randint(0, len(report.title) // 2)
    return replace(report, title=rng.choice(others).title[:cut] + report.title[cut:])


def _with_other_figures(report: _Report, share: float, rng: Random) -> _Report:
    """Change about `share` of the numbers, each in the same way wherever it occurs."""
    texts = [report.title, *report.sentences]
    numbers = sorted(set(_NUMBER.findall("\n".join(texts))))
    changed = {n: str(int(n) + rng.randint(1, 9)) for n in numbers if rng.random() < share}
    title, *sentences = (_NUMBER.sub(lambda n: changed.get(n[0], n[0]), text) for text in texts)
    return _Report(title, sentences)
