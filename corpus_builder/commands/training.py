"""The `train` command, which refits the refined method."""

from pathlib import Path

import click

from corpus_builder.commands import options as shared
from corpus_builder.errors import UserError
from corpus_builder.evaluation.cross_validation import cross_validate
from corpus_builder.files.jsonl import json_text
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.refined.model import save_model
from corpus_builder.refined.training.lexicon import read_rewrites
from corpus_builder.refined.training.trainer import Trainer
from corpus_builder.settings import METHODS, PAIR_SETTINGS, TOKENISE_SETTINGS, Settings


@click.command(cls=shared.GuardedCommand)
@click.argument("annotations", nargs=-1, type=shared.INPUT)
@click.option("-o", "--output", type=shared.OUTPUT_MODEL, default="model.json", show_default=True)
@shared.collection_options(required=False)
@click.option(
    "--paraphrases",
    type=shared.INPUT_FILE,
    multiple=True,
    help="Learn the word paraphrases anew from these hard<TAB>simple sentences.",
)
@click.option(
    "--from-scratch", is_flag=True, help="Fit new networks instead of adapting a model's."
)
@click.option(
    "--folds",
    type=click.IntRange(min=0),
    default=5,
    show_default=True,
    help="Folds of the cross-validation; 0 skips it.",
)
@click.option("--about", default="", help="A description or credit to store in the model.")
@shared.json_option
@shared.setting_options("model", *PAIR_SETTINGS, *TOKENISE_SETTINGS)
def train(
    annotations: tuple[Path, ...],
    output: Path,
    sources: tuple[Path, ...],
    targets: tuple[Path, ...],
    paraphrases: tuple[Path, ...],
    from_scratch: bool,
    folds: int,
    about: str,
    as_json: bool,
    settings: Settings,
) -> None:
    """Refit the refined method on annotations and known pairs.

    ANNOTATIONS are files or folders, or a run's folder, which stands for its annotations.
    It adapts the shipped model, or --model, and prints cross-validated figures beside that
    model's. With --source and --target it also refits the choice of source article, which
    needs no annotations if --known-pairs are given.

    \b
    Examples:
      corpus-builder train results -o model.json
      corpus-builder train checked.xlsx -o model.json
      corpus-builder train annotations/ --source mainichi/ --target maisho/ -o model.json
      corpus-builder train --known-pairs known.csv --source hard/ --target easy/ -o model.json
    """
    if settings.known_pairs and not sources:
        raise UserError("known pairs need their articles", remedy="Give --source and --target.")
    rewrites = [
        rewrite for path in paraphrases for rewrite in read_rewrites(path, settings.encoding)
    ]
    annotated = shared.annotated_pairs(annotations, settings) if annotations else []
    trainer = Trainer.prepare(annotated, settings, sources, targets, rewrites, from_scratch)
    for note in trainer.notes:
        click.echo(note, err=True)
    validation = cross_validate(trainer, folds) if folds else None
    save_model(output, trainer.fit(about))
    if validation:
        click.echo(json_text(validation.to_record()) if as_json else validation)
    click.echo(f"train: wrote {output}", err=True)
    runs = [word for path in annotations if RunFolder.is_at(path) for word in ("--out", path)]
    both = ",".join(METHODS)  # The last run may have left out the method that takes a model.
    shared.show_next("build a corpus with it", "run", *runs, "--methods", both, "--model", output)
