"""D-SARI over a test set, always beside copying and the first sentences."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np

from corpus_builder import __version__
from corpus_builder.arrays import Floats
from corpus_builder.errors import UserError
from corpus_builder.evaluation.bootstrap import Interval, interval, resampled_sums
from corpus_builder.evaluation.d_sari import CountedText, d_sari
from corpus_builder.evaluation.sari import check_parallel
from corpus_builder.evaluation.text_table import text_table
from corpus_builder.evaluation.words import TOKENIZERS, Language, joined, language_of, sentences
from corpus_builder.parallel import parallel_map
from corpus_builder.progress import progress
from corpus_builder.records import Pair

FIRST_SENTENCES = 3
_DOCUMENTS_PER_TASK = 200

_Document = tuple[str, str, list[str]]
"""A source, its output and its references."""


@dataclass(frozen=True, slots=True)
class SystemScore:
    """Means over the documents. Scores run from 0 to 100."""

    words: float
    sentences: float
    keep: float
    delete: float
    add: float
    d_sari: float
    interval: Interval


@dataclass(frozen=True, slots=True)
class Difference:
    """The system's D-SARI minus a baseline's, with the paired 95% interval."""

    difference: float
    interval: Interval


@dataclass(frozen=True, slots=True)
class DocumentSari:
    documents: int
    references: int
    system: SystemScore
    baselines: dict[str, SystemScore]
    """Under "copy" and "first_sentences"."""
    differences: dict[str, Difference]
    signature: str

    @property
    def d_sari(self) -> float:
        return self.system.d_sari

    def to_record(self) -> dict[str, Any]:
        record = asdict(self)
        return {**record.pop("system"), **record}

    def __str__(self) -> str:
        def row(name: str, score: SystemScore, gap: Difference | None) -> list[str]:
            means = score.words, score.sentences, score.keep, score.delete, score.add
            behind = _with_interval(gap.difference, gap.interval, "+") if gap else ""
            total = _with_interval(score.d_sari, score.interval)
            return [name, *(f"{mean:.2f}" for mean in means), total, behind]

        names = {"copy": "copy", "first_sentences": f"first {FIRST_SENTENCES} sentences"}
        heading = ["", "words", "sentences", "keep", "delete", "add"]
        rows = [[*heading, "D-SARI [95% interval]", "system minus this"]]
        rows.append(row("system", self.system, None))
        rows += [row(names[key], it, self.differences[key]) for key, it in self.baselines.items()]
        counts = f"documents: {self.documents:,}, references: {self.references:,}"
        return f"{counts}\n{text_table(rows)}\n{self.signature}"


def document_sari(
    sources: Sequence[str],
    outputs: Sequence[str],
    references: Sequence[Sequence[str]],
    language: Language | None = None,
    cores: int | None = 1,
) -> DocumentSari:
    """Score whole documents. Each item of `references` holds one reference for every source.

    A blank reference is no reference, so sources may differ in how many they have.
    """
    check_parallel(sources, outputs, references)
    language = language or language_of(sources)
    versions = [list(filter(str.strip, texts)) for texts in zip(*references, strict=True)]
    if [] in versions:
        problem = f"document {versions.index([]) + 1:,} has no reference"
        raise UserError(problem, remedy="Give it one, or leave the document out of every file.")
    documents = list(zip(sources, outputs, versions, strict=True))
    step = _DOCUMENTS_PER_TASK
    tasks = [documents[start : start + step] for start in range(0, len(documents), step)]
    tables = parallel_map(partial(_score_documents, language=language), tasks, cores)
    table = np.concatenate(list(progress(tables, "Scoring", len(tasks))))

    resampled = resampled_sums(table[:, :, -1]).T / len(table)
    system, *others = (
        SystemScore(*means, interval=interval(samples))  # type: ignore[misc]
        for means, samples in zip(table.mean(axis=0).tolist(), resampled, strict=True)
    )
    baselines = dict(zip(("copy", "first_sentences"), others, strict=True))
    differences = {
        name: Difference(system.d_sari - baseline.d_sari, interval(resampled[0] - samples))
        for (name, baseline), samples in zip(baselines.items(), resampled[1:], strict=True)
    }
    counts = list(map(len, versions))
    nrefs = counts[0] if len(set(counts)) == 1 else "var"
    signature = f"d-sari|nrefs:{nrefs}|case:lc|tok:{TOKENIZERS[language]}|version:{__version__}"
    return DocumentSari(len(documents), sum(counts), system, baselines, differences, signature)


def split_sari(
    pairs: Sequence[Pair],
    outputs: Sequence[str],
    language: Language | None = None,
    cores: int | None = 1,
) -> DocumentSari:
    """Score against pairs. A source counts once, and all its simple versions are its references.

    `outputs` has one document for each pair, or for each distinct source in order of appearance.
    Rejected pairs do not count, and blank outputs may follow the last one.
    """
    pairs = [pair for pair in pairs if not pair.rejected]
    language = language or language_of("".join(pair.source.sentences) for pair in pairs)
    sources = [joined(pair.source.sentences, language) for pair in pairs]
    versions: dict[str, dict[str, None]] = {source: {} for source in sources}
    for source, pair in zip(sources, pairs, strict=True):
        versions[source][joined(pair.target.sentences, language)] = None
    written = max((number for number, text in enumerate(outputs, 1) if text), default=0)
    if written <= len(versions) <= len(outputs) != len(pairs):
        outputs = outputs[: len(versions)]
    elif written <= len(pairs) <= len(outputs):
        outputs = _one_per_source(sources, outputs)
    else:
        problem = f"{len(outputs):,} outputs for {len(pairs):,} pairs of {len(versions):,} sources"
        raise UserError(problem, remedy="Give one line for each pair, or for each distinct source.")
    references = list(zip_longest(*versions.values(), fillvalue=""))
    return document_sari(list(versions), outputs, references, language, cores)


def _one_per_source(sources: Sequence[str], outputs: Sequence[str]) -> list[str]:
    first: dict[str, int] = {}
    for index, source in enumerate(sources):
        if outputs[first.setdefault(source, index)] != outputs[index]:
            raise UserError(
                f"outputs {first[source] + 1:,} and {index + 1:,} differ, but have the same source",
                remedy="A source is scored once. Give it one output.",
            )
    return [outputs[index] for index in first.values()]


def _score_documents(documents: Sequence[_Document], language: Language) -> Floats:
    """(documents, the system and the baselines, the fields of `SystemScore` up to `d_sari`)."""

    def score(source: str, output: str, references: list[str]) -> list[list[float]]:
        opening = joined(sentences(source, language)[:FIRST_SENTENCES], language)
        system, copy, first = (CountedText.of([it], language) for it in (output, source, opening))
        pooled = CountedText.of(references, language)
        rows = []
        for text in system, copy, first:
            operations = [100 * value for value in d_sari(copy, text, pooled)]
            rows.append([text.words, text.sentences, *operations, sum(operations) / 3])
        return rows

    return np.array([score(*document) for document in documents])


def _with_interval(value: float, bounds: Interval, sign: str = "") -> str:
    low, high = bounds or (value, value)
    return f"{value:{sign}.4f} [{low:{sign}.2f}, {high:{sign}.2f}]"
