"""The commands that run one stage of the pipeline each."""

from pathlib import Path
from typing import Any

import click

from corpus_builder import methods
from corpus_builder import settings as setting_names
from corpus_builder.annotations.corrections import apply_corrections, no_other_articles
from corpus_builder.annotations.reading import is_jsonl
from corpus_builder.articles.loading import stream_articles, write_articles
from corpus_builder.articles.paired import stream_paired
from corpus_builder.commands import options as shared
from corpus_builder.files.guard import is_stream
from corpus_builder.files.pairs import read_pairs, stream_pairs, write_pairs
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.linking.labelling import stream_labels
from corpus_builder.pairing import selection
from corpus_builder.settings import LABEL_SETTINGS, Method, Settings
from corpus_builder.summary import Summary

_threshold_option = click.option(
    "--threshold",
    metavar="X",
    help="Least similarity (paper) or probability (refined) of a pair."
    f"  [default: {Settings.threshold}, {Settings.min_probability}]",
)


def _beside_the_output(context: click.Context, _: object, given: Path | None) -> Path | None:
    """Return the given path for the candidates, or else one that is named after the output."""
    output: Path | None = context.params.get("output")
    if given or not isinstance(output, Path) or is_stream(output):
        return given
    return output.resolve().with_suffix(".candidates.jsonl")


def _suggest_labelling(output: Path, method: Method) -> None:
    """Name the command that labels the pairs which a stage wrote, unless they went into a pipe."""
    if not is_stream(output):
        corpus = shared.unused_path("corpus-{}.jsonl")
        shared.show_next("link sentences", "label-ops", output, "--method", method, "-o", corpus)


@click.command(cls=shared.GuardedCommand)
@click.argument("inputs", nargs=-1, required=True, type=shared.INPUT)
@shared.output_option("articles")
@shared.setting_options(*setting_names.READ_SETTINGS)
@shared.cores_option
def load(inputs: tuple[Path, ...], output: Path, settings: Settings, cores: int | None) -> None:
    """Read dumps or article tables into cleaned JSON Lines.

    \b
    Examples:
      corpus-builder load mainichi/ -o articles.jsonl
      corpus-builder load 2019.xlsx 2020.csv -o articles.jsonl
    """
    summary = Summary("load", "articles")
    write_articles(output, stream_articles(inputs, summary, settings, cores))
    shared.show_summary(summary)
    shared.show_next("see how to pair these articles with others", "align-articles", "--help")


@click.command(cls=shared.GuardedCommand)
@shared.collection_options()
@shared.output_option("pairs")
@shared.method_option
@_threshold_option
@click.option(
    "--candidates",
    type=shared.Output("pairs"),
    callback=_beside_the_output,
    help="Where to keep every target's best candidate, for select-pairs."
    "  [default: beside the output, as NAME.candidates.jsonl]",
)
@shared.setting_options(
    "complete_only", *setting_names.PAIR_SETTINGS, *setting_names.TOKENISE_SETTINGS, "model"
)
@shared.cores_option
def align_articles(
    output: Path, threshold: float | None, candidates: Path | None, settings: Settings, **given: Any
) -> None:
    """Pair each simple article with its source.

    \b
    Examples:
      corpus-builder align-articles --source mainichi/ --target maisho/ -o pairs.jsonl
      corpus-builder align-articles --source hard.csv --target easy.csv -o pairs.jsonl \\
          --method refined
    """
    found = methods.align_articles(settings=selection.with_cut_off(settings, threshold), **given)
    for loaded in found.loaded:
        shared.show_summary(loaded)
    summary = found.summary
    selection.require_pairs(summary)
    write_pairs(output, found.pairs)
    if candidates:
        write_pairs(candidates, found.candidates)
    shared.show_summary(summary)
    _suggest_labelling(output, given["method"])


@click.command(cls=shared.GuardedCommand)
@click.argument("candidates", nargs=-1, required=True, type=shared.INPUT_FILE)
@shared.output_option("pairs")
@_threshold_option
@shared.setting_options("complete_only")
def select_pairs(
    candidates: tuple[Path, ...], output: Path, threshold: float | None, settings: Settings
) -> None:
    """Apply another cut-off to align-articles' candidates.

    \b
    Example:
      corpus-builder select-pairs pairs.candidates.jsonl --threshold 0.6 -o pairs.jsonl
    """
    given = (pair for path in candidates for pair in stream_pairs(path, settings))
    pairs, summary = selection.select_pairs(given, selection.with_cut_off(settings, threshold))
    selection.require_pairs(summary)
    write_pairs(output, pairs)
    shared.show_summary(summary)
    _suggest_labelling(output, "paper" if pairs[0].probability is None else "refined")


@click.command(cls=shared.GuardedCommand)
@click.argument("pairs", type=shared.INPUT)
@shared.output_option("pairs")
@shared.setting_options("brackets", "encoding")
def align_sentences(pairs: Path, output: Path, settings: Settings) -> None:
    """Find each sentence's best match, both ways, with CATS.

    \b
    Example:
      corpus-builder align-sentences pairs.jsonl -o aligned.jsonl
    """
    from corpus_builder.linking import paper  # The other stages start sooner without NumPy.

    aligned = paper.align_sentences(read_pairs(shared.open_corpus(pairs).path, settings))
    write_pairs(output, aligned)
    shared.show_summary(Summary("sentence similarities", "pairs", kept=len(aligned)))
    _suggest_labelling(output, "paper")


@click.command(cls=shared.GuardedCommand)
@click.argument("pairs", type=shared.INPUT)
@shared.output_option("pairs")
@shared.method_option
@shared.inputs_option("--annotations", help="Corrections that override the result.")
@shared.setting_options(
    *LABEL_SETTINGS["paper"], *LABEL_SETTINGS["refined"], *setting_names.READ_SETTINGS
)
@shared.cores_option
def label_ops(
    pairs: Path,
    output: Path,
    method: Method,
    annotations: tuple[Path, ...],
    settings: Settings,
    cores: int | None,
) -> None:
    """Link sentences and label their operations.

    PAIRS are pairs, any corpus, or a table with one pair per row. Any links are ignored.

    \b
    Examples:
      corpus-builder label-ops aligned.jsonl -o corpus.jsonl
      corpus-builder label-ops pairs.jsonl -o corpus.jsonl --method refined
      corpus-builder label-ops pairs.csv -o corpus.jsonl --column source=body --column target=easy
    """
    summary, corrections = Summary("labels", "pairs"), Summary("corrections", "pairs")
    read = Summary("pairs", "pairs")
    if RunFolder.is_at(pairs):
        pairs = shared.open_corpus(pairs).path
    given = stream_paired(pairs, read, settings)
    corpus = stream_labels(given, summary, methods.sentence_linker(method), settings, cores)
    if annotations:
        annotated = shared.annotated_pairs(annotations, Settings(brackets=settings.brackets))
        # A table is the whole input. Pair records come from a search, which may have missed pairs.
        searched = pairs.is_file() and is_jsonl(pairs, settings.encoding)
        articles = None if searched else no_other_articles
        corpus = apply_corrections(corpus, annotated, corrections, articles)
    write_pairs(output, corpus)
    if read.dropped or read.notes:
        shared.show_summary(read)
    shared.show_summary(summary)
    if annotations:
        shared.show_summary(corrections)
    if not is_stream(output):
        shared.show_next("describe the corpus", "stats", output)
