"""Whole documents, simplified and scored."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from statistics import fmean

from corpus_builder.digests import training_sentence_hash
from corpus_builder.evaluation.documents import DocumentSari, split_sari
from corpus_builder.evaluation.sari import corpus_sari
from corpus_builder.evaluation.words import joined, language_of
from corpus_builder.linking.groups import grouped_texts
from corpus_builder.records import Pair
from corpus_builder.simplifier.data.reading import source_text
from corpus_builder.simplifier.edits import Revision


@dataclass(frozen=True, slots=True)
class DocumentQuality:
    """Every figure runs from 0 to 100."""

    sari: float
    copy_sari: float
    changed: float
    """The percentage of source sentences that have an edit."""
    d_sari: DocumentSari


def unseen_documents(pairs: Sequence[Pair], seen: Container[int]) -> list[Pair]:
    """Those of which most linked text is new. Unrelated articles may share a stock sentence."""
    return [
        pair
        for pair, texts in grouped_texts(pairs)
        if 2 * sum(training_sentence_hash(hard.strip()) in seen for hard, _ in texts)
        < max(len(texts), 1)
    ]


def document_quality(
    pairs: Sequence[Pair], revise: Callable[[list[str]], list[Revision]]
) -> DocumentQuality:
    sources = list(map(source_text, pairs))
    distinct, language = list(dict.fromkeys(sources)), language_of(sources)
    revised = dict(zip(distinct, revise(distinct), strict=True))
    outputs = [revised[source].text for source in sources]
    references = [[joined(pair.target.sentences, language) for pair in pairs]]
    changed, gap = [], len(joined(["", ""], language))
    for pair, source in zip(pairs, sources, strict=True):
        start = 0
        for sentence in pair.source.sentences:
            end = start + len(sentence) + gap
            changed.append(any(start <= edit.start < end for edit in revised[source].edits))
            start = end
    return DocumentQuality(
        corpus_sari(sources, outputs, references, language).sari,
        corpus_sari(sources, sources, references, language).sari,
        100 * fmean(changed or [0]),
        split_sari(pairs, outputs, language),
    )
