"""Where annotations differ from a system, from a second annotator, or from the refined model."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from corpus_builder.annotations.decisions import accepted
from corpus_builder.annotations.lookup import PairLookup, lined_up
from corpus_builder.arrays import ratio
from corpus_builder.errors import list_of
from corpus_builder.evaluation.agreement import side_by_side, source_labels
from corpus_builder.evaluation.result_table import Cell, text_table
from corpus_builder.evaluation.scores import cohens_kappa, stored_scores
from corpus_builder.records import SIDES, Document, Pair
from corpus_builder.refined.linking.linker import link_matrix, score_links
from corpus_builder.refined.model import load_model
from corpus_builder.settings import DEFAULTS, Settings

_FIRM_DISAGREEMENT = 0.9
_VERDICTS = "both_accept", "only_second_rejects", "only_first_rejects", "both_reject"
"""The cells of the two annotators' confusion matrix, row by row."""


def list_disagreements(
    annotated: Iterable[Pair], predicted: Iterable[Pair]
) -> Iterator[dict[str, Any]]:
    """Yield a record for each source sentence and insertion that the two label differently."""
    for pair, prediction in side_by_side(annotated, predicted):
        both = zip(source_labels(pair), source_labels(prediction), strict=True)
        for number, labels in enumerate(both, 1):
            if labels[0] != labels[1]:
                views = [_view(label, targets, pair.target) for label, targets in labels]
                yield _record(pair, "source", number, pair.source.sentences[number - 1], views)
        for number in sorted(set(pair.inserted) ^ set(prediction.inserted)):
            views = [_view_of_target(pair, number), _view_of_target(prediction, number)]
            yield _record(pair, "target", number, pair.target.sentences[number - 1], views)


def compare_verdicts(
    first: Sequence[Pair], second: Sequence[Pair]
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """Compare which article pairs two annotators accept and reject.

    Return the scores, and records like those of `list_disagreements` for what no single sentence
    shows. In the scores, accepting another source counts as rejecting the first annotator's.
    """
    lookup = PairLookup(_decided(second))
    confusion = np.zeros((2, 2), int)  # By whether the first and the second annotator reject.
    differing, other_sources = [], []
    for pair in _decided(first):
        if other := lookup.find(pair):
            confusion[int(pair.rejected), int(other.rejected)] += 1
            if pair.rejected != other.rejected:
                labels = ["reject", "accept"] if pair.rejected else ["accept", "reject"]
                differing.append(_pair_record(pair, labels))
            elif not (pair.rejected or lined_up(pair, other)):
                differing.append(_pair_record(pair, [_division(pair), _division(other)]))
        elif not pair.rejected and (rivals := accepted(lookup.same_target(pair))):
            labels = [f"accept source {each.source.id or '(no id)'}" for each in (pair, rivals[0])]
            other_sources.append(_pair_record(pair, labels))

    counts = dict(zip(_VERDICTS, confusion.ravel().tolist(), strict=True))
    counts["other_source"] = len(other_sources)
    confusion[0, 1] += len(other_sources)
    pairs = sum(counts.values())
    scores = {"agreement": ratio(confusion.trace(), pairs), "kappa": cohens_kappa(confusion)}
    return {"pairs": pairs} | stored_scores(scores) | counts, differing + other_sources


def likely_mistakes(
    annotated: Iterable[Pair], settings: Settings = DEFAULTS
) -> list[dict[str, Any]]:
    """Return missing and doubtful links, by the refined model, the most suspicious first."""
    annotated = list_of(annotated, Pair, "annotated")
    mistakes: list[dict[str, Any]] = []
    matrices = score_links(annotated, load_model(settings.model))
    for pair, (probabilities, *_) in zip(annotated, matrices, strict=True):
        doubts = abs(link_matrix(pair) - probabilities)
        for row, column in np.argwhere(doubts >= _FIRM_DISAGREEMENT).tolist():
            probability = float(probabilities[row, column])
            mistake = {
                "pair": pair.id,
                "problem": "link missing" if probability > 0.5 else "link doubtful",
                "probability": probability,
                "source": row + 1,
                "target": column + 1,
                "source_sentence": pair.source.sentences[row],
                "target_sentence": pair.target.sentences[column],
            }
            mistakes.append(mistake)
    return sorted(mistakes, key=lambda mistake: -abs(mistake["probability"] - 0.5))


def format_verdicts(verdicts: dict[str, Any]) -> str:
    """Return the scores of `compare_verdicts` as a table."""
    rows = [(key.replace("_", " ").capitalize(), Cell(value)) for key, value in verdicts.items()]
    return text_table([("Accepting and rejecting", ""), *rows])


def format_disagreements(records: Sequence[dict[str, Any]]) -> str:
    """Return disagreements as text. Each record must also name its `system`."""
    lines = [f"Disagreements: {len(records):,}"]
    for record in records:
        place = f", {record['side']} {record['number']}" if record["number"] else ""
        lines += ["", f"{record['pair']}{place}: {record['sentence']}"]
        for who, key in ("annotated", "annotated"), (record["system"], "predicted"):
            lines.append(f"  {who}: {record[key]['label']}")
            linked = zip(record[key]["numbers"], record[key]["sentences"], strict=True)
            lines += [f"    {number}: {sentence}" for number, sentence in linked]
    return "\n".join(lines)


def format_mistakes(records: Sequence[dict[str, Any]]) -> str:
    """Return `likely_mistakes` as text."""
    lines = [f"Likely annotation mistakes: {len(records):,}"]
    for record in records:
        lines += ["", "{pair}: {problem} (probability {probability:.3f})".format_map(record)]
        lines += [f"  {side} {record[side]}: {record[f'{side}_sentence']}" for side in SIDES]
    return "\n".join(lines)


def _decided(annotations: Sequence[Pair]) -> list[Pair]:
    return [*accepted(annotations), *(pair for pair in annotations if pair.rejected)]


def _division(pair: Pair) -> str:
    return f"accept as {len(pair.source.sentences)} and {len(pair.target.sentences)} sentences"


def _view(label: str, numbers: Sequence[int], other_side: Document) -> dict[str, Any]:
    """Return one party's label, with the sentences on the other side that it links to."""
    sentences = [other_side.sentences[number - 1] for number in numbers]
    return {"label": label, "numbers": numbers, "sentences": sentences}


def _view_of_target(pair: Pair, number: int) -> dict[str, Any]:
    sources = [source for source, target in pair.links if target == number]
    label = "insert" if number in pair.inserted else "linked" if sources else "unaligned"
    return _view(label, sources, pair.source)


def _record(
    pair: Pair, side: str, number: int | None, sentence: str, views: Sequence[dict[str, Any]]
) -> dict[str, Any]:
    place = {"pair": pair.id, "side": side, "number": number, "sentence": sentence}
    return place | {"annotated": views[0], "predicted": views[1]}


def _pair_record(pair: Pair, labels: Sequence[str]) -> dict[str, Any]:
    """Return a disagreement on a whole pair, which is shown by its target's headline."""
    heading = pair.target.title or "".join(pair.target.sentences[:1])
    return _record(pair, "pair", None, heading, [_view(label, [], pair.target) for label in labels])
