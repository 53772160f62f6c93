"""Invented rivals and digests, which make a thin collection as hard as a whole newsroom's.

A newsroom reports one story several times a day: a flash, updates with new figures under a new
lead, reactions, and an omnibus that mentions everything. A simple article may add other news.
"""

import datetime
import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from corpus_builder.records import Article
from corpus_builder.text.sentences import split_sentences

_NUMBER = re.compile(r"\d{1,18}")
_OMNIBUS_CHARACTERS = 3_000, 5_000
_ANOTHER_OCCASION = datetime.timedelta(14)

Invention = Callable[
    [Article, Sequence[Article], random.Random], tuple[Article | None, list[Article]]
]
"""From a source and real articles on like subjects: a stand-in for it, and its rivals."""


@dataclass(frozen=True)
class Report:
    title: str
    sentences: list[str]
    """The first is the lead."""

    @classmethod
    def of(cls, article: Article) -> "Report":
        return cls(article.title, split_sentences(article.text))


def busy_day(
    source: Article, related: Sequence[Article], chance: random.Random
) -> tuple[Article, list[Article]]:
    """A stand-in for the source, and its rivals. `related` are real articles on like subjects."""
    story, others = Report.of(source), [Report.of(article) for article in related]
    # The source may lack what a rival tells the target, or may be long itself.
    stand_in = story
    if chance.random() < 0.3:
        stand_in = _thinned(story, 0.75, chance)
    if chance.random() < 0.2:
        stand_in = _padded(stand_in, others, chance)
    kinds = chance.choices([_flash, _update, _follow_up, _omnibus], k=chance.randint(1, 4))
    rivals = [kind(story, others, chance) for kind in kinds]
    rivals += [
        Report.of(article)
        for article in related[:3]
        if source.date and article.date and abs(article.date - source.date) > _ANOTHER_OCCASION
    ]
    return _published(source, stand_in, rivals, chance)


def two_reports(
    source: Article, related: Sequence[Article], chance: random.Random
) -> tuple[Article, list[Article]]:
    """A stand-in for the source, and a report from another angle that has what it lacks."""
    story, angle = Report.of(source), Report.of(chance.choice(related))
    stand_in = _thinned(story, 0.6, chance)
    told = [s for s in story.sentences if s not in stand_in.sentences or chance.random() < 0.4]
    other = replace(angle, sentences=angle.sentences[: chance.randint(1, 6)] + told)
    return _published(source, stand_in, [other], chance)


def other_days(
    source: Article, related: Sequence[Article], chance: random.Random
) -> tuple[None, list[Article]]:
    """No stand-in, but the story as it stood on another day."""
    story, others = Report.of(source), [Report.of(article) for article in related]
    earlier = _with_other_figures(_flash(story, others, chance), 0.7, chance)
    return None, _published(source, story, [earlier], chance)[1]


def digest(target: Article, other: Article, chance: random.Random) -> Article:
    """The target with two or three sentences of another simple article."""
    sentences, count = split_sentences(other.text), chance.choice([2, 2, 3])
    start = chance.choice([0, chance.randint(0, max(0, len(sentences) - count))])
    return replace(target, text="\n".join([target.text, *sentences[start : start + count]]))


def _published(
    source: Article, stand_in: Report, rivals: Sequence[Report], chance: random.Random
) -> tuple[Article, list[Article]]:
    def article(report: Report, days: int) -> Article:
        date, text = (
            source.date and source.date + datetime.timedelta(days),
            "\n".join(report.sentences),
        )
        return Article(f"{chance.getrandbits(64):x}", date, report.title, text)

    days = chance.choices([-2, -1, 0, 1, 2], [1, 3, 8, 3, 1], k=len(rivals))
    return article(stand_in, 0), list(map(article, rivals, days))


def _flash(story: Report, others: Sequence[Report], chance: random.Random) -> Report:
    """An early report, which knows less."""
    return _with_other_figures(
        _retitled(_thinned(story, 0.45, chance), others, chance), 0.3, chance
    )


def _update(story: Report, others: Sequence[Report], chance: random.Random) -> Report:
    """The same report with new figures and a little more."""
    kept = _retitled(_thinned(story, 0.8, chance), others, chance)
    added = chance.choice(others).sentences[1 : chance.randint(1, 7)]
    return _with_other_figures(replace(kept, sentences=kept.sentences + added), 0.5, chance)


def _follow_up(story: Report, others: Sequence[Report], chance: random.Random) -> Report:
    """A new turn of the story, which then retells it."""
    turn = chance.choice(others)
    retold = _thinned(story, chance.uniform(0.4, 1), chance).sentences[chance.randint(0, 1) :]
    title = story.title[: len(story.title) // 2] + turn.title[len(turn.title) // 2 :]
    return Report(title, turn.sentences[: chance.randint(1, 4)] + retold)


def _omnibus(story: Report, others: Sequence[Report], chance: random.Random) -> Report:
    return _padded(_follow_up(story, others, chance), others, chance)


def _padded(report: Report, others: Sequence[Report], chance: random.Random) -> Report:
    room = chance.randint(*_OMNIBUS_CHARACTERS) - sum(map(len, report.sentences))
    return replace(report, sentences=[*report.sentences, *_filling(others, room)])


def _filling(reports: Sequence[Report], room: int) -> Iterator[str]:
    for sentence in (sentence for report in reports for sentence in report.sentences):
        if (room := room - len(sentence)) < 0:
            return
        yield sentence


def _thinned(report: Report, share: float, chance: random.Random) -> Report:
    rest = [sentence for sentence in report.sentences[1:] if chance.random() < share]
    return replace(report, sentences=report.sentences[:1] + rest)


def _retitled(report: Report, others: Sequence[Report], chance: random.Random) -> Report:
    """Up to half of the headline is about something else."""
    cut = chance.randint(0, len(report.title) // 2)
    return replace(report, title=chance.choice(others).title[:cut] + report.title[cut:])


def _with_other_figures(report: Report, share: float, chance: random.Random) -> Report:
    texts = [report.title, *report.sentences]
    numbers = sorted(set(_NUMBER.findall("\n".join(texts))))
    changed = {n: str(int(n) + chance.randint(1, 9)) for n in numbers if chance.random() < share}
    title, *sentences = (_NUMBER.sub(lambda n: changed.get(n[0], n[0]), text) for text in texts)
    return Report(title, sentences)
