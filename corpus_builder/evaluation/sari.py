"""SARI (Xu et al. 2016) over a corpus, by the definition that EASSE uses by default."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from corpus_builder import __version__
from corpus_builder.errors import UserError
from corpus_builder.evaluation.words import TOKENIZERS, Language, language_of, words

ORDERS = (1, 2, 3, 4)

Ngrams = Counter[tuple[str, ...]]


@dataclass(frozen=True, slots=True)
class Sari:
    """Scores from 0 to 100. `sari` is the mean of the three operations."""

    sari: float
    add: float
    keep: float
    delete: float
    sentences: int
    signature: str
    """Everything that changes the score. Compare scores only under one signature."""

    def to_record(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        operations = f"add {self.add:.6f}, keep {self.keep:.6f}, delete {self.delete:.6f}"
        return f"SARI {self.sari:.6f} ({operations})\n{self.signature}"


@dataclass(slots=True)
class Overlap:
    """N-grams of the outputs, of the references and of both, summed over a corpus."""

    correct: int = 0
    produced: int = 0
    expected: int = 0

    def count(self, produced: Ngrams, expected: Ngrams) -> None:
        self.correct += (produced & expected).total()
        self.produced += produced.total()
        self.expected += expected.total()

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.produced + self.expected) if self.correct else 0.0


def corpus_sari(
    sources: Sequence[str],
    outputs: Sequence[str],
    references: Sequence[Sequence[str]],
    language: Language | None = None,
) -> Sari:
    """Score `outputs`. Each item of `references` holds one reference for every source."""
    check_parallel(sources, outputs, references)
    language = language or language_of(sources)
    added, kept, deleted = ({n: Overlap() for n in ORDERS} for _ in range(3))
    for texts in zip(sources, outputs, *references, strict=True):
        source_words, output_words, *reference_words = (words(text, language) for text in texts)
        for n in ORDERS:
            # Repeating the source and output weighs them against the pooled references.
            source = ngrams([source_words] * len(references), n)
            output = ngrams([output_words] * len(references), n)
            reference = ngrams(reference_words, n)
            added[n].count(_new(output, source), _new(reference, source))
            kept[n].count(source & output, source & reference)
            deleted[n].count(source - output, source - reference)
    add, keep, delete = (
        100 * fmean(overlap.f1 for overlap in operation.values())
        for operation in (added, kept, deleted)
    )
    tokenization = f"case:{'mixed' if language == 'ja' else 'lc'}|tok:{TOKENIZERS[language]}"
    signature = f"nrefs:{len(references)}|{tokenization}|del:f1|version:{__version__}"
    return Sari(fmean((add, keep, delete)), add, keep, delete, len(sources), signature)


def check_parallel(
    sources: Sequence[str], outputs: Sequence[str], references: Sequence[Sequence[str]]
) -> None:
    if not sources or not references:
        raise UserError("nothing to score", remedy="Give sources and at least one reference.")
    if any(len(texts) != len(sources) for texts in (outputs, *references)):
        raise UserError(
            "the sources, outputs and references differ in number",
            remedy="Give one output, and one text in each set of references, per source.",
        )


def ngrams(texts: Sequence[Sequence[str]], n: int) -> Ngrams:
    counts = Ngrams()
    for units in texts:
        counts.update(zip(*(units[start:] for start in range(n)), strict=False))
    return counts


def _new(text: Ngrams, source: Ngrams) -> Ngrams:
    """Additions count as a set."""
    return Counter(text.keys() - source.keys())
