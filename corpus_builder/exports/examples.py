"""A corpus as rows to train on: one per group of linked sentences, or one per pair of documents."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from more_itertools import chunked
from msgspec import to_builtins

from corpus_builder.edits.changes import word_edits
from corpus_builder.exports import safety
from corpus_builder.exports.published import Record, accepted_pairs
from corpus_builder.linking.groups import Group, linked_groups
from corpus_builder.parallel import parallel_map
from corpus_builder.progress import progress
from corpus_builder.records import Pair
from corpus_builder.summary import Summary
from corpus_builder.text.kinds import join_sentences

if TYPE_CHECKING:
    from pandas import DataFrame

RowMaker = Callable[[Pair, Group], Record]

_INSTRUCTION = "次の文章を、やさしい日本語に書き換えてください。"
_PAIRS_PER_TASK = 25
"""Few, since the progress bar counts the pairs that are handed out, a few tasks ahead."""


def examples_dataframe(
    pairs: Iterable[Pair], clean: bool = False, cores: int | None = 1
) -> "DataFrame":
    """Return the rows of `export --format examples`: one for each group of linked sentences.

    With `clean`, it has only those that are safe to train on, and `attrs["dropped"]` counts the
    others by reason.
    """
    import pandas

    from corpus_builder.exports.parquet import EXAMPLE_COLUMNS

    summary = Summary("examples", "groups")
    pairs = list(accepted_pairs(pairs, summary))
    rows = training_rows(pairs, example_row, summary, cores, clean=clean)
    frame = pandas.DataFrame(rows, columns=list(EXAMPLE_COLUMNS))
    frame.attrs["dropped"] = dict(summary.dropped)
    return frame


def example_row(pair: Pair, group: Group) -> Record:
    """Return a group with its context, its probability, its unsupported facts and its edits."""
    before = join_sentences(pair.source.sentences[: group.source_numbers[0] - 1])
    chances = safety.group_chances(pair, group)
    return {
        **text_row(pair, group),
        "operation": group.operation,
        "context": "\n".join(filter(None, [pair.source.title, before])),
        "probability": round(chances.exact, 4) if chances else None,
        "checked": pair.checked,
        "unsupported": safety.unsupported_facts(pair, group),
        "edits": to_builtins(word_edits(group.source, group.target)),
    }


def chat_row(pair: Pair, group: Group) -> Record:
    """Return a group as a request and its answer. Some chat templates refuse a system message."""
    request = {"role": "user", "content": f"{_INSTRUCTION}\n\n{group.source}"}
    answer = {"role": "assistant", "content": group.target}
    return {"id": pair.id, "target_numbers": group.target_numbers, "messages": [request, answer]}


def text_row(pair: Pair, group: Group) -> Record:
    """Return a group's numbers and texts, with the id of its pair."""
    return {"id": pair.id, **group._asdict()}


def training_rows(
    pairs: Iterable[Pair],
    make_row: RowMaker,
    summary: Summary,
    cores: int | None,
    documents: bool = False,
    clean: bool = False,
) -> Iterator[Record]:
    """Yield a row for each group, or for each pair of whole `documents`.

    With `clean`, rows that are not safe to train on are left out, and counted in `summary`. Only
    a few pairs are held at once. A list gets a progress bar; a stream is left to its reader.
    """
    waiting = progress(pairs, summary.stage) if isinstance(pairs, list) else pairs
    work = partial(_rows_and_risks, make_row=make_row, documents=documents, clean=clean)
    for row in chain.from_iterable(parallel_map(work, chunked(waiting, _PAIRS_PER_TASK), cores)):
        if isinstance(row, str):
            summary.dropped[row] += 1
        else:
            summary.kept += 1
            yield row


def _rows_and_risks(
    pairs: list[Pair], make_row: RowMaker, documents: bool, clean: bool
) -> list[Record | str]:
    """Return each row of some pairs, or in its place the reason why it is left out."""
    rows: list[Record | str] = []
    for pair in pairs:
        for group in [_whole(pair, clean)] if documents else linked_groups(pair):
            risk = safety.find_risk(pair, group, documents) if clean else None
            rows.append(risk or make_row(pair, group))
    return rows


def _whole(pair: Pair, clean: bool) -> Group:
    """Return all sentences of a pair as one group, if `clean` without headings and bare URLs."""
    numbers = (range(1, len(side.sentences) + 1) for side in (pair.source, pair.target))
    whole = Group.of(pair, *numbers)
    return safety.without_headings(pair, whole) if clean else whole
