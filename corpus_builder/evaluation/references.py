"""What systems are scored against, and how each system's outputs are matched to it.

Sources and references come from texts in parallel, from pairs, or from training examples. Outputs
come in the same order, or as records that name their pair or example by its id.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from more_itertools import map_reduce, spy
from msgspec import Struct

from corpus_builder import __version__
from corpus_builder.errors import UserError, each_of, first_ids, list_of, placed_at
from corpus_builder.evaluation.words import TOKENIZERS, Language, language_of
from corpus_builder.files.formats import Format, format_of, read_lines
from corpus_builder.files.jsonl import parse_record, read_jsonl
from corpus_builder.files.pairs import stream_pairs
from corpus_builder.records import Pair
from corpus_builder.settings import Settings

_MOST_IDS_SHOWN = 10

Outputs = Iterable[str] | Iterable[Mapping[str, Any]]
"""One system's texts in order, or its records with "id" and "output" in any order."""


class Item(NamedTuple):
    """A sentence, an example or a document that is scored."""

    source: str
    references: Sequence[str]


class _Key(Struct, kw_only=True):
    """What an output is for. A pair's examples share its id, and differ in their numbers."""

    id: str | int
    target_numbers: tuple[int, ...] = ()

    def name(self, with_numbers: bool) -> str:
        return f"{self.id} {list(self.target_numbers)}" if with_numbers else str(self.id)


class _Output(_Key):
    output: str


class _Example(_Key):
    source: str
    target: str


_Rows = Sequence[tuple[_Key, int]]


@dataclass(frozen=True)
class References:
    """The sources that systems simplify, each with its reference simplifications."""

    items: Sequence[Item]
    rows: _Rows
    """Each line, pair or example that was given, with its item's index. Pairs may share one."""
    documents: bool
    language: Language

    @classmethod
    def of_texts(
        cls,
        sources: Iterable[str],
        references: Iterable[Iterable[str]],
        documents: bool = False,
        language: Language | None = None,
    ) -> "References":
        """Take texts in parallel, whose ids are their numbers. A blank document is no reference."""
        sources = list_of(sources, str, "sources")
        given_sets = each_of(references, Iterable, "references")
        sets = [list_of(texts, str, "an item of references") for texts in given_sets]
        if any(len(texts) != len(sources) for texts in sets):
            remedy = "Give one text per source in each set of references."
            raise UserError("the sources and references differ in number", remedy=remedy)
        items = [Item(source, texts) for source, *texts in zip(sources, *sets, strict=True)]
        rows = [(_Key(id=index + 1), index) for index in range(len(items))]
        return cls._checked(items, rows, documents, language)

    @classmethod
    def of_pairs(cls, pairs: Iterable[Pair], language: Language | None = None) -> "References":
        """Take the pairs that are not rejected. A source counts once, with all its targets."""
        kept = [pair for pair in each_of(pairs, Pair, "pairs") if not pair.rejected]
        targets: dict[str, dict[str, None]] = defaultdict(dict)
        indices, rows = dict[str, int](), []
        for pair in kept:
            source = " ".join(pair.source.sentences)
            targets[source][" ".join(pair.target.sentences)] = None
            rows.append((_Key(id=pair.id), indices.setdefault(source, len(indices))))
        items = [Item(source, list(texts)) for source, texts in targets.items()]
        return cls._checked(items, rows, True, language)

    @classmethod
    def of_examples(
        cls, records: Iterable[Mapping[str, Any]], language: Language | None = None
    ) -> "References":
        """Take the records that `export --format examples` writes."""
        examples = parse_record(list_of(records, Mapping, "examples"), list[_Example])
        items = [Item(example.source, [example.target]) for example in examples]
        rows = [(example, index) for index, example in enumerate(examples)]
        return cls._checked(items, rows, False, language)

    @classmethod
    def _checked(
        cls, items: list[Item], rows: _Rows, documents: bool, language: Language | None
    ) -> "References":
        """Refuse what cannot be scored, and find the language unless it is given."""
        if not items:
            raise UserError("nothing to score", remedy="Give sources with their references.")
        if language and language not in TOKENIZERS:
            raise UserError(f"unknown language {language}", remedy='Give "ja" or "en".')
        if documents:
            items = [Item(source, list(filter(str.strip, texts))) for source, texts in items]
        for key, index in rows:
            if not items[index].references:
                problem = f"{'document' if documents else 'sentence'} {key.id} has no reference"
                raise UserError(problem, remedy="Give it one, or leave it out of every file.")
        return cls(items, rows, documents, language or language_of(item.source for item in items))

    @property
    def ignores_case(self) -> bool:
        """Tell whether texts are lower-cased. Only SARI on Japanese keeps the case."""
        return self.documents or self.language == "en"

    @property
    def signature(self) -> str:
        """Return everything that changes a score. Only scores under one signature compare."""
        counts = {len(item.references) for item in self.items}
        parts = [
            f"nrefs:{counts.pop() if len(counts) == 1 else 'var'}",
            f"case:{'lc' if self.ignores_case else 'mixed'}",
            f"tok:{TOKENIZERS[self.language]}",
        ]
        parts = ["d-sari", *parts] if self.documents else [*parts, "del:f1"]
        return "|".join([*parts, f"version:{__version__}"])

    def outputs_by_item(self, outputs: Outputs | Iterable[_Output]) -> list[str]:
        """Return a system's output for each item, or refuse outputs that do not fit.

        Texts in order are one for each row or one for each item. Blank ones may follow the last.
        """
        given: list[Any] = list_of(outputs, object, "outputs")
        if all(isinstance(output, Mapping | _Output) for output in given):
            texts = self._in_order(parse_record(given, list[_Output]))
        else:
            texts = list_of(given, str, "outputs")
        written, rows, items = _up_to_last_text(texts), len(self.rows), len(self.items)
        if written <= items <= len(texts) and len(texts) != rows:
            return texts[:items]
        if not written <= rows <= len(texts):
            pairs = "" if rows == items else f"{rows:,} pairs of "
            remedy = "Give one line for each, or JSON Lines with id and output."
            raise UserError(f"{len(texts):,} outputs for {pairs}{items:,} sources", remedy=remedy)
        first: dict[int, tuple[_Key, str]] = {}
        for (key, index), text in zip(self.rows, texts, strict=False):
            first_key, first_text = first.setdefault(index, (key, text))
            if text != first_text:
                problem = f"the outputs for {first_key.id} and {key.id} differ, but share a source"
                raise UserError(problem, remedy="A source is scored once. Give it one output.")
        return [text for _, text in first.values()]

    def _in_order(self, outputs: Sequence[_Output]) -> list[str]:
        """Return the output for each row, or name the ids that are missing, unknown or repeated.

        Outputs without target numbers go to the examples of their pair in order.
        """
        keys = [key for key, _ in self.rows]
        with_numbers = all(key.target_numbers for key in chain(keys, outputs))
        wanted = [key.name(with_numbers) for key in keys]
        given = [output.name(with_numbers) for output in outputs]
        expected, found = Counter(wanted), Counter(given)
        faults = {
            "missing": list(expected - found),
            "unknown": [key for key in found if key not in expected],
            "repeated": [key for key in found - expected if key in expected],
        }
        if problems := [_listed(fault, ids) for fault, ids in faults.items() if ids]:
            remedy = 'Give one record for each id. For examples, copy "target_numbers" too.'
            raise UserError("; ".join(problems), remedy=remedy)
        queues = map_reduce(outputs, lambda output: output.name(with_numbers))
        return [queues[key].pop(0).output for key in wanted]


def read_split(path: Path, settings: Settings, language: Language | None) -> References:
    """Read a file of pairs or of examples."""
    with placed_at(path):
        first, records = spy(record for _, record in read_jsonl(path, settings.encoding))
        if first and "target_numbers" in first[0]:
            return References.of_examples(records, language)
        return References.of_pairs(stream_pairs(path, settings, links=False), language)


def read_parallel(paths: Sequence[Path], encoding: str | None) -> list[list[str]]:
    """Read files whose lines correspond, up to the last text of the first file."""
    files = [_read_texts(path, encoding) for path in paths]
    count = _up_to_last_text(files[0])
    if not count:
        raise UserError("no sentences", paths[0], "Give a file with one text on each line.")
    for path, lines in zip(paths, files, strict=True):
        if len(lines) < count or any(lines[count:]):
            problem = f"{len(lines):,} lines, but {paths[0]} has {count:,}"
            raise UserError(problem, path, "Give one line for each source.")
    return [lines[:count] for lines in files]


def read_outputs(path: Path, test: References, encoding: str | None) -> list[str]:
    """Return the output for each item, from lines or from JSON Lines with "id" and "output"."""
    with placed_at(path):
        if format_of(path, encoding) is not Format.JSON_LINES:
            return test.outputs_by_item(_read_texts(path, encoding))
        records, remedy = [], 'Give each record an "id" and an "output".'
        for line, record in read_jsonl(path, encoding):
            records.append(parse_record(record, _Output, f"{path}:{line}", remedy))
        return test.outputs_by_item(records)


def _read_texts(path: Path, encoding: str | None) -> list[str]:
    # Records also stand one on each line, and would be scored as if they were texts.
    if format_of(path, encoding) in (Format.JSON_LINES, Format.JSON):
        remedy = "Give one text on each line. Only --split and --output take JSON Lines."
        raise UserError("holds JSON", path, remedy)
    return [line.strip().removesuffix("\x1a") for line in read_lines(path, encoding)]


def _up_to_last_text(lines: Sequence[str]) -> int:
    """Return the number of lines without the blank ones at the end."""
    return max((number for number, line in enumerate(lines, 1) if line), default=0)


def _listed(fault: str, ids: Sequence[str]) -> str:
    """Return words such as "2 missing ids: a, b", with only the first few of many ids."""
    shown = first_ids(ids, _MOST_IDS_SHOWN)
    return f"{len(ids):,} {fault} {'ids' if len(ids) > 1 else 'id'}: {shown}"
