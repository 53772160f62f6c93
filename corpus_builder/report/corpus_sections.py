"""The sections on the corpus: delays, and the paper's Tables 4 and 9 and Figures 1 and 2."""

from corpus_builder.report import published
from corpus_builder.report.charts import Bins, figure, figures, histogram
from corpus_builder.report.markup import (
    MISSING,
    Html,
    bar,
    count,
    decimal,
    note,
    section,
    side_by_side,
    tag,
)
from corpus_builder.report.names import LABELS, label_name, method_name, ours, theirs
from corpus_builder.report.results import Results
from corpus_builder.report.statistics import SIDES, CorpusStatistics, ratio, total


def delays(results: Results) -> Html:
    dated = [method for method in results.methods if method.corpus.delays]
    bins = Bins.covering((method.corpus.delays for method in dated), include=[-7, 7])
    axis = "Days from the source to the target"
    panels = [
        figure(method_name(it), histogram({it.name: it.corpus.delays}, bins, axis)) for it in dated
    ]
    return section(
        "delay",
        "Delay in days",
        note(
            "A rewrite usually follows its source closely, so look twice at pairs below zero."
            " The end bars include any longer delays."
            if dated
            else "No pair has a date on both sides."
        ),
        figures(panels),
    )


def operations(results: Results) -> Html:
    def row(sentences: int, share: float | None, length: float | None) -> list[object]:
        return [count(sentences), bar(share), decimal(length)]

    def rows(corpus: CorpusStatistics) -> list[list[object]]:
        everything = sum(map(corpus.count, LABELS))
        return [
            row(sentences, ratio(sentences, everything), ratio(characters, sentences))
            for sentences, characters in (corpus.label_lengths[label] for label in LABELS)
        ]

    groups = [ours(method, rows(method.corpus)) for method in results.methods]
    groups.append(theirs([row(*published.TABLE_4[label]) for label in LABELS]))
    return section(
        "operations",
        "Operations (the paper's Table 4)",
        note(
            "Insertions are target sentences and the rest are source sentences. Length is the mean"
            " in characters. This run's labels are automatic except where annotations replaced"
            f" them; the paper's are an annotator's, on {published.ANNOTATED_PAIRS} pairs."
        ),
        side_by_side(map(label_name, LABELS), groups, ["Sentences", "Share", "Length"]),
        tag("h3", "Merges and splits"),
        _merges_and_splits(results),
        note(
            "A merge event here is one target that several sources were merged into."
            " The paper counts each run of consecutive merge labels as one."
        ),
    )


def _merges_and_splits(results: Results) -> Html:
    def out_of(part: int, whole: int) -> str:
        return f"{part:,} of {whole:,}"

    def column(corpus: CorpusStatistics) -> list[str]:
        return [
            count(corpus.count("merge")),
            count(corpus.merge_events),
            out_of(corpus.adjacent_merges, corpus.merge_events),
            out_of(corpus.consecutive_splits, corpus.count("split")),
            count(corpus.unaligned),
        ]

    paper = [count(published.TABLE_4["merge"][0]), count(published.MERGE_EVENTS), MISSING]
    paper += [out_of(published.CONSECUTIVE_SPLITS, published.TABLE_4["split"][0]), MISSING]
    groups = [ours(it, [[cell] for cell in column(it.corpus)]) for it in results.methods]
    names = [
        "Merges, per sentence",
        "Merges, per event",
        "Merges of adjacent sentences",
        "Splits into consecutive sentences",
        "Targets neither linked nor inserted",
    ]
    return side_by_side(names, [*groups, theirs([[cell] for cell in paper])])


def lengths(results: Results) -> Html:
    def row(corpus: CorpusStatistics, side: str) -> list[object]:
        characters, sentences = total(corpus.characters[side]), total(corpus.sentences[side])
        means = [(characters, corpus.pairs), (sentences, corpus.pairs), (characters, sentences)]
        return [decimal(ratio(*mean)) for mean in means]

    groups = [ours(it, [row(it.corpus, side) for side in SIDES]) for it in results.methods]
    groups.append(theirs([list(map(decimal, published.TABLE_9[side])) for side in SIDES]))
    return section(
        "lengths",
        "Lengths (the paper's Table 9, Figures 1 and 2)",
        note("Means per article. Length is characters per sentence."),
        side_by_side(["Source", "Target"], groups, ["Characters", "Sentences", "Length"]),
        *_length_figure(results, 1, "characters"),
        *_length_figure(results, 2, "sentences"),
    )


def _length_figure(results: Results, number: int, unit: str) -> list[Html]:
    series = {
        method_name(it): getattr(it.corpus, unit) for it in results.methods if it.corpus.pairs
    }
    if not series:
        return []
    means = {side: published.TABLE_9[side][number - 1] for side in SIDES}
    distributions = (sides[side] for sides in series.values() for side in SIDES)
    bins = Bins.covering(distributions, include=[0, int(means["source"]) + 1])
    axis = f"{unit.capitalize()} per article"
    return [
        tag("h3", f"Figure {number}: {unit} per article"),
        figures(
            figure(name, histogram(it, bins, axis, means), SIDES) for name, it in series.items()
        ),
        note(
            "Dashed lines are the paper's means, on the discs."
            " The end bars include any articles beyond them."
        ),
    ]
