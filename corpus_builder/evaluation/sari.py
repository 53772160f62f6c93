"""SARI over sentences, as EASSE defines it by default, and D-SARI over documents.

SARI is from Xu et al. (2016) and D-SARI from Sun, Jin and Wan (2021). D-SARI rewards brevity, so
it always comes with the scores of copying the source and of its first sentences.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import chain, zip_longest
from math import exp, fsum
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from corpus_builder import __version__
from corpus_builder.arrays import Ints, ratio
from corpus_builder.errors import UserError, each_of, list_of
from corpus_builder.evaluation import words
from corpus_builder.evaluation.result_table import Cell, ResultTable
from corpus_builder.evaluation.scores import Interval, Scores, Totals, precision_recall_f1
from corpus_builder.evaluation.words import Language, join_sentences, sentences_in, words_in
from corpus_builder.files.formats import Format, format_of, read_lines
from corpus_builder.parallel import parallel_map
from corpus_builder.progress import progress
from corpus_builder.records import Pair

_ORDERS = (1, 2, 3, 4)
_FIRST_SENTENCES = 3
_BASELINES = {"copy": "copy", "first_sentences": f"first {_FIRST_SENTENCES} sentences"}
_MEANS = "words", "sentences", "keep", "delete", "add"
_DOCUMENTS_PER_TASK = 200

_Ngrams = Counter[tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Sari:
    """A system's scores, from 0 to 100. `sari` is the mean of the three operations."""

    sari: float
    add: float
    keep: float
    delete: float
    sentences: int
    signature: str
    """Everything that changes the score. Compare scores only under one signature."""

    def to_record(self) -> dict[str, Any]:
        """Return the scores as JSON."""
        return asdict(self)

    def __str__(self) -> str:
        operations = f"add {self.add:.6f}, keep {self.keep:.6f}, delete {self.delete:.6f}"
        return f"SARI {self.sari:.6f} ({operations})\n{self.signature}"


@dataclass(frozen=True, slots=True)
class SystemScore:
    """A system's or a baseline's means over the documents. Scores run from 0 to 100."""

    words: float
    sentences: float
    keep: float
    delete: float
    add: float
    d_sari: float
    interval: Interval


@dataclass(frozen=True, slots=True)
class BaselineGap:
    """The system's D-SARI minus a baseline's, with the paired 95% interval."""

    difference: float
    interval: Interval


@dataclass(frozen=True, slots=True)
class DocumentSari(SystemScore):
    """A system's D-SARI beside that of the baselines "copy" and "first_sentences"."""

    documents: int
    references: int
    baselines: dict[str, SystemScore]
    differences: dict[str, BaselineGap]
    signature: str

    def to_record(self) -> dict[str, Any]:
        """Return the scores as JSON."""
        return asdict(self)

    def __str__(self) -> str:
        def cells(score: SystemScore) -> list[Cell]:
            means = [Cell(getattr(score, name), ".2f") for name in _MEANS]
            return [*means, Cell(score.d_sari, ".4f", score.interval, ".2f")]

        rows = {"system": [*cells(self), Cell()]}
        for key, gap in self.differences.items():
            gap_cell = Cell(gap.difference, "+.4f", gap.interval, "+.2f")
            rows[_BASELINES[key]] = [*cells(self.baselines[key]), gap_cell]
        title = f"documents: {self.documents:,}, references: {self.references:,}"
        columns = [*_MEANS, "D-SARI [95% interval]", "system minus this"]
        return f"{ResultTable(title, '', columns, {'': rows})}\n{self.signature}"


def corpus_sari(
    sources: Iterable[str],
    outputs: Iterable[str],
    references: Iterable[Iterable[str]],
    language: Language | None = None,
) -> Sari:
    """Score sentences with SARI. Each item of `references` has one reference for every source."""
    rows, language = _parallel_rows(sources, outputs, references, language)
    totals = sum(_count_sentence(row, language) for row in rows)
    matched, produced, expected = np.transpose(totals)
    f1 = precision_recall_f1(matched, produced, expected, undefined=0)["f1"]
    add, keep, delete = (100 * fmean(by_order) for by_order in f1)
    tokenization = f"case:{'mixed' if language == 'ja' else 'lc'}|tok:{words.TOKENIZERS[language]}"
    signature = f"nrefs:{len(rows[0].references)}|{tokenization}|del:f1|version:{__version__}"
    return Sari(fmean([add, keep, delete]), add, keep, delete, len(rows), signature)


def document_sari(
    sources: Iterable[str],
    outputs: Iterable[str],
    references: Iterable[Iterable[str]],
    language: Language | None = None,
    cores: int | None = 1,
) -> DocumentSari:
    """Score documents with D-SARI. Each item of `references` has one reference for every source.

    A blank reference is no reference, so sources may differ in how many they have.
    """
    rows, language = _parallel_rows(sources, outputs, references, language)
    rows = [row._replace(references=list(filter(str.strip, row.references))) for row in rows]
    reference_counts = [len(row.references) for row in rows]
    if 0 in reference_counts:
        problem = f"document {reference_counts.index(0) + 1:,} has no reference"
        raise UserError(problem, remedy="Give it one, or leave the document out of every file.")
    starts = range(0, len(rows), _DOCUMENTS_PER_TASK)
    tasks = [rows[start : start + _DOCUMENTS_PER_TASK] for start in starts]
    results = parallel_map(partial(_score_documents, language=language), tasks, cores)
    by_system = zip(*chain.from_iterable(progress(results, "Scoring", len(tasks))), strict=True)
    system, *others = (Scores(counts, _mean_metric, decimals=None) for counts in by_system)

    baselines, gaps = {}, {}
    for name, baseline in zip(_BASELINES, others, strict=True):
        baselines[name] = SystemScore(**_means(baseline))
        gaps[name] = BaselineGap(**system.minus(baseline)["d_sari"])
    nrefs = reference_counts[0] if len(set(reference_counts)) == 1 else "var"
    tokenizer = words.TOKENIZERS[language]
    signature = f"d-sari|nrefs:{nrefs}|case:lc|tok:{tokenizer}|version:{__version__}"
    return DocumentSari(
        **_means(system),
        documents=len(rows),
        references=sum(reference_counts),
        baselines=baselines,
        differences=gaps,
        signature=signature,
    )


def split_sari(
    pairs: Iterable[Pair],
    outputs: Iterable[str],
    language: Language | None = None,
    cores: int | None = 1,
) -> DocumentSari:
    """Score documents against pairs. A source counts once, with all its targets as references.

    `outputs` has one document for each pair, or for each distinct source in order of appearance.
    Rejected pairs do not count, and blank outputs may follow the last one.
    """
    pairs = [pair for pair in each_of(pairs, Pair, "pairs") if not pair.rejected]
    outputs = list_of(outputs, str, "outputs")
    language = language or words.language_of("".join(pair.source.sentences) for pair in pairs)
    sources = [join_sentences(pair.source.sentences, language) for pair in pairs]
    versions: dict[str, dict[str, None]] = {source: {} for source in sources}
    for source, pair in zip(sources, pairs, strict=True):
        versions[source][join_sentences(pair.target.sentences, language)] = None
    written = _up_to_last_text(outputs)
    if written <= len(versions) <= len(outputs) and len(outputs) != len(pairs):
        outputs = outputs[: len(versions)]
    elif written <= len(pairs) <= len(outputs):
        outputs = _one_per_source(sources, outputs)
    else:
        problem = f"{len(outputs):,} outputs for {len(pairs):,} pairs of {len(versions):,} sources"
        raise UserError(problem, remedy="Give one line for each pair, or for each distinct source.")
    references = zip_longest(*versions.values(), fillvalue="")
    return document_sari(list(versions), outputs, references, language, cores)


def read_texts_by_line(path: Path, encoding: str | None, documents: bool) -> list[str]:
    """Read a file with one sentence, or one of the `documents`, on each line."""
    # Records also stand one on each line, and would be scored as if they were documents.
    if documents and format_of(path, encoding) in (Format.JSON_LINES, Format.JSON):
        remedy = "Give plain text with one document on each line. Pairs go to --split."
        raise UserError("holds JSON", path, remedy)
    return [line.strip().removesuffix("\x1a") for line in read_lines(path, encoding)]


def read_parallel(paths: list[Path], encoding: str | None, documents: bool) -> list[list[str]]:
    """Read files whose lines correspond, up to the last text of the first file."""
    files = [read_texts_by_line(path, encoding, documents) for path in paths]
    count = _up_to_last_text(files[0])
    if not count:
        raise UserError("no sentences", paths[0], "Give a file with one text on each line.")
    for path, lines in zip(paths, files, strict=True):
        if len(lines) < count or any(lines[count:]):
            problem = f"{len(lines):,} lines, but {paths[0]} has {count:,}"
            raise UserError(problem, path, "Give one line for each source.")
    return [lines[:count] for lines in files]


def _up_to_last_text(lines: Sequence[str]) -> int:
    """Return the number of lines without the blank ones at the end."""
    return max((number for number, line in enumerate(lines, 1) if line), default=0)


def _one_per_source(sources: Sequence[str], outputs: Sequence[str]) -> list[str]:
    first: dict[str, int] = {}
    for index, source in enumerate(sources):
        if outputs[first.setdefault(source, index)] != outputs[index]:
            problem = f"outputs {first[source] + 1:,} and {index + 1:,} differ for the same source"
            raise UserError(problem, remedy="A source is scored once. Give it one output.")
    return [outputs[index] for index in first.values()]


class _Row(NamedTuple):
    """One sentence or document that is scored."""

    source: str
    output: str
    references: Sequence[str]


def _parallel_rows(
    sources: Iterable[str],
    outputs: Iterable[str],
    references: Iterable[Iterable[str]],
    language: Language | None,
) -> tuple[list[_Row], Language]:
    """Check the arguments of a score, and return them by source, with the language to use."""
    sources, outputs = list_of(sources, str, "sources"), list_of(outputs, str, "outputs")
    given_sets = each_of(references, Iterable, "references")
    reference_sets = [list_of(texts, str, "an item of references") for texts in given_sets]
    if not sources or not reference_sets:
        raise UserError("nothing to score", remedy="Give sources and at least one reference.")
    if any(len(texts) != len(sources) for texts in (outputs, *reference_sets)):
        remedy = "Give one output, and one text in each set of references, per source."
        raise UserError("the sources, outputs and references differ in number", remedy=remedy)
    if language and language not in words.TOKENIZERS:
        raise UserError(f"unknown language {language}", remedy='Give "ja" or "en".')
    rows = list(map(_Row, sources, outputs, zip(*reference_sets, strict=True)))
    return rows, language or words.language_of(sources)


def _ngrams(texts: Sequence[Sequence[str]], order: int) -> _Ngrams:
    counts = _Ngrams()
    for tokens in texts:
        counts.update(zip(*(tokens[start:] for start in range(order)), strict=False))
    return counts


def _count_sentence(row: _Row, language: Language) -> Ints:
    """Count the n-grams that the output and the references add, keep and delete.

    The axes are the order, the operation, and whose they are: both, the output or the references.
    """
    texts = row.source, row.output, *row.references
    source_words, output_words, *reference_words = (words_in(text, language) for text in texts)
    counts: list[int] = []
    for order in _ORDERS:
        # Repeating the source and output weighs them against the pooled references.
        source = _ngrams([source_words] * len(reference_words), order)
        output = _ngrams([output_words] * len(reference_words), order)
        reference = _ngrams(reference_words, order)
        added = Counter(output.keys() - source), Counter(reference.keys() - source)
        kept = source & output, source & reference
        deleted = source - output, source - reference
        for produced, expected in added, kept, deleted:
            counts += (produced & expected).total(), produced.total(), expected.total()
    return np.reshape(counts, (len(_ORDERS), 3, 3))


def _f1(matched: float, produced: float, expected: float) -> float:
    """Return F1, which is 0 where there is nothing to count."""
    return float(precision_recall_f1(matched, produced, expected, undefined=0)["f1"])


class _CountedText(NamedTuple):
    """One text, or several references pooled, whose lengths are then their floored means."""

    ngrams: list[_Ngrams]
    words: int
    sentences: int
    versions: int

    @classmethod
    def of(cls, texts: Sequence[str], language: Language) -> "_CountedText":
        tokens = [words_in(text.lower(), language) for text in texts]
        ngrams = [_ngrams(tokens, order) for order in _ORDERS]
        sentences = sum(len(sentences_in(text, language)) for text in texts)
        versions = len(texts)
        return cls(ngrams, sum(map(len, tokens)) // versions, sentences // versions, versions)


def _score_documents(rows: Sequence[_Row], language: Language) -> list[list[Totals]]:
    """Return each document's scores for the system and then for each baseline."""
    scores = []
    for row in rows:
        opening = join_sentences(sentences_in(row.source, language)[:_FIRST_SENTENCES], language)
        texts = [_CountedText.of([text], language) for text in (row.output, row.source, opening)]
        source, references = texts[1], _CountedText.of(row.references, language)
        scores.append([_score_document(source, output, references) for output in texts])
    return scores


def _score_document(source: _CountedText, output: _CountedText, references: _CountedText) -> Totals:
    """Return an output's length, each operation's score after its penalties, and their mean."""
    orders = zip(source.ngrams, output.ngrams, references.ngrams, strict=True)
    by_order = [_score_order(*ngrams, references.versions) for ngrams in orders]
    keep, delete, add = map(fmean, zip(*by_order, strict=True))

    shortfall = max(references.words - output.words, 0)
    excess = max(output.words - references.words, 0)
    too_short = exp(-shortfall / output.words) if output.words else 0.0  # LP1
    too_long = exp(-excess / max(source.words - references.words, 1))  # LP2
    fewer, more = sorted((references.sentences, output.sentences))
    other_sentence_count = exp(-ratio(more - fewer, more, 0))  # SLP
    penalised = keep * too_long * other_sentence_count, delete * too_long, add * too_short
    scores = [100 * score for score in penalised]
    means = dict(zip(_MEANS, [output.words, output.sentences, *scores], strict=True))
    return means | {"d_sari": sum(scores) / 3, "documents": 1}


def _score_order(
    source: _Ngrams, output: _Ngrams, references: _Ngrams, versions: int
) -> tuple[float, float, float]:
    """Return D-SARI's keep F1, delete precision and add F1 for the n-grams of one order.

    Ratios are means over n-gram types. The source and the output count once for each reference.
    """
    kept = source.keys() & output.keys()
    wanted = source.keys() & references.keys()
    precisions, recalls, wrong_deletions = [], [], []
    for ngram in wanted:
        had, has = source[ngram] * versions, output.get(ngram, 0) * versions
        expected = references[ngram]
        if has:
            rightly_kept = min(had, has, expected)
            precisions.append(rightly_kept / min(had, has))
            recalls.append(rightly_kept / min(had, expected))
        if has < had:
            wrong_deletions.append(min(expected / (had - has), 1))
    # Exact sums do not depend on the order of a set, which differs between processes.
    precision = ratio(fsum(precisions), len(kept), 0)
    recall = ratio(fsum(recalls), len(wanted), 0)
    deleted = len(source) - sum(output[ngram] >= source[ngram] for ngram in kept)
    rightly_added = len((output.keys() & references.keys()) - wanted)
    return (
        _f1(precision * recall, recall, precision),  # These counts have that precision and recall.
        ratio(deleted - fsum(wrong_deletions), deleted, 0),
        _f1(rightly_added, len(output) - len(kept), len(references) - len(wanted)),
    )


def _mean_metric(totals: Totals) -> dict[str, Any]:
    return {name: totals[name] / totals["documents"] for name in (*_MEANS, "d_sari")}


def _means(system: Scores) -> dict[str, Any]:
    """Return the fields of a `SystemScore`."""
    return system.scores | {"interval": system.intervals["d_sari"]}
