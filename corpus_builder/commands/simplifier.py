"""The `simplifier` commands. Each imports PyTorch only when it runs, so --help needs no extra."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from corpus_builder.commands import options as shared
from corpus_builder.errors import UserError, placed_at
from corpus_builder.files.guard import SIMPLIFIER_FILES
from corpus_builder.files.jsonl import json_text
from corpus_builder.settings import Settings
from corpus_builder.summary import Summary

_POSITIVE = click.FloatRange(min=0, min_open=True)
_MODEL_FOLDER = shared.Output("results", holds=SIMPLIFIER_FILES)
_model_argument = click.argument("folder", metavar="MODEL", type=shared.Input(path_type=Path))
_pairs_argument = click.argument(
    "paths", metavar="PAIRS...", type=shared.INPUT, nargs=-1, required=True
)
_file_argument = click.argument(
    "path", metavar="FILE", type=shared.Input(exists=True, dir_okay=False, allow_dash=True)
)
_level_option = click.option(
    "--level",
    metavar="X",
    help="On the scale that `difficulty` prints; A1 to C2 after training on CEFR levels."
    "  [default: the level chosen in validation]",
)
_beam_option = click.option(
    "--beam",
    type=click.IntRange(1, 32),
    default=4,
    help="Beam width, where the decoder writes freely.",
)
_risk_option = click.option(
    "--risk",
    type=_POSITIVE,
    default=0.18,
    help="The most that a sentence's edits may risk changing its meaning, added up.",
)
_rewrite_all_option = click.option(
    "--rewrite-all", is_flag=True, help="Let the decoder write freely. Nothing guards the meaning."
)


@click.group(cls=shared.GuardedGroup, context_settings={"show_default": True})
def simplifier() -> None:
    """Train and use a simplifier with continuous difficulty control.

    Needs the extra: pip install ".[simplifier]"

    \b
    Examples:
      corpus-builder simplifier train results -o model
      corpus-builder simplifier simplify model hard.txt --level 0.8
    """


@simplifier.command()
@_pairs_argument
@click.option("-o", "--output", type=_MODEL_FOLDER, required=True, help="The folder to write.")
@click.option("--minutes", type=_POSITIVE, help="Time to train for.  [default: 20 for small]")
@click.option("--steps", type=click.IntRange(min=1), help="Steps to train for, reproducibly.")
@click.option("--preset", type=click.Choice(["small", "paper"]), default="small")
@click.option(
    "--architecture",
    type=click.Choice(["source", "vector", "level-token"]),
    help="What the decoder sees.  [default: source for small, vector for paper]",
)
@click.option("--encoder", metavar="NAME", help="Start from this Hugging Face model or folder.")
@click.option(
    "--only", type=click.Choice(["autoencoding", "simplification"]), help="Run one stage alone."
)
@click.option(
    "--sentences", type=shared.INPUT_FILE, help="More text to autoencode, a sentence per line."
)
@click.option(
    "--validation", type=shared.INPUT_FILE, help="Validate on this, not on a part of PAIRS."
)
@click.option("--no-test", is_flag=True, help="Hold nothing out for `evaluate`.")
@click.option("--seed", type=click.IntRange(0, 2**32), default=0)
@click.option("--cores", type=click.IntRange(min=1), help="Threads to use.  [default: all cores]")
@shared.force_option
@shared.setting_options("encoding")
def train(
    paths: tuple[Path, ...],
    output: Path,
    sentences: Path | None,
    validation: Path | None,
    cores: int | None,
    force: bool,
    settings: Settings,
    **options: Any,
) -> None:
    """Train on a release, a run's corpus, or lines of hard<TAB>simple or sentence<TAB>level.

    If training is interrupted, the same command continues it.

    \b
    Examples:
      corpus-builder simplifier train pairs.tsv -o model --minutes 20
      corpus-builder simplifier train newsela.tsv -o model --preset paper
    """
    from corpus_builder import simplifier as library

    recipe = library.Recipe.from_options(**options)
    summary = Summary("simplifier", "examples")
    files = [shared.open_corpus(path).path for path in paths]
    examples = library.read_examples(*files, summary=summary, encoding=settings.encoding)
    if sentences:
        lines = map(str.strip, library.read_sentences(sentences, settings.encoding))
        examples += map(library.Example, filter(None, lines))
    held_out = library.read_examples(validation, encoding=settings.encoding) if validation else []
    shared.show_summary(summary)
    log = partial(click.echo, err=True)
    model = library.train(
        examples, output, recipe, validation=held_out, force=force, cores=cores, log=log
    )
    log(f"wrote {output}: {model.levels}")
    if recipe.keep_test:
        shared.show_next("score it", "simplifier", "evaluate", output, *paths)


@simplifier.command()
@_model_argument
@_file_argument
@shared.setting_options("encoding")
def difficulty(folder: Path, path: str, settings: Settings) -> None:
    """Print the level of each line of FILE (- for standard input). Higher is harder.

    \b
    Example:
      corpus-builder simplifier difficulty model sentences.txt
    """
    from corpus_builder.simplifier import load_model

    texts = _read_texts(path, settings)
    _print(f"{level:.4f}" for level in load_model(folder).difficulty(texts))


@simplifier.command()
@_model_argument
@_file_argument
@_level_option
@click.option("--ratio", type=_POSITIVE, help="A multiple of each sentence's level, such as 0.7.")
@click.option("--show-edits", is_flag=True, help="List each line's edits and their training pairs.")
@_risk_option
@_rewrite_all_option
@_beam_option
@shared.setting_options("encoding")
def simplify(folder: Path, path: str, show_edits: bool, settings: Settings, **options: Any) -> None:
    """Print each line of FILE (- for standard input) simplified to a level.

    A line is a sentence or a whole document. FILE may also be a corpus or a split of a release.

    \b
    Examples:
      corpus-builder simplifier simplify model hard.txt --level 0.8 > simple.txt
      corpus-builder simplifier simplify model v1/test.jsonl --show-edits
    """
    from corpus_builder.simplifier import load_model

    texts = _read_texts(path, settings)
    for revision in load_model(folder).revise(texts, **options):
        _print([revision.text, *(f"  {edit}" for edit in revision.edits if show_edits)])


@simplifier.command()
@_model_argument
@click.argument("sentence")
@click.option("--steps", type=click.IntRange(2, 100), default=5)
@_beam_option
def sweep(folder: Path, sentence: str, steps: int, beam: int) -> None:
    """Show one sentence at each level from the one it has down to the easiest.

    \b
    Example:
      corpus-builder simplifier sweep model "政府は新たな方針を表明した。"
    """
    from corpus_builder.simplifier import load_model

    rewrites = load_model(folder).sweep(sentence, steps, beam)
    _print(f"{level:.4f}\t{text}" for level, text in rewrites)


@simplifier.command()
@_model_argument
@_pairs_argument
@shared.inputs_option("--baseline", "baselines", help="Another model.")
@_level_option
@_risk_option
@_rewrite_all_option
@_beam_option
@click.option("--include-seen", is_flag=True, help="Also score what a model was trained on.")
@shared.json_option
@shared.setting_options("encoding")
def evaluate(
    folder: Path,
    paths: tuple[Path, ...],
    baselines: tuple[Path, ...],
    as_json: bool,
    settings: Settings,
    **options: Any,
) -> None:
    """Score MODEL on the part of PAIRS that it has not seen, in the table that `sari` prints.

    Of a release it takes the test split. Whole documents get a table of their own.

    \b
    Examples:
      corpus-builder simplifier evaluate model v1
      corpus-builder simplifier evaluate model test.tsv --baseline token-model
    """
    from corpus_builder import simplifier as library

    model = library.load_model(folder)
    files = [shared.open_corpus(path).path for path in paths]
    examples = library.read_examples(*files, encoding=settings.encoding)
    documents = library.read_documents(*files, encoding=settings.encoding)
    others = {f"{path}/": library.load_model(path) for path in baselines}
    result = library.evaluate(model, examples, others, documents=documents, **options)
    click.echo(json_text(result.to_record()).rstrip() if as_json else result)


def _read_texts(path: str, settings: Settings) -> list[str]:
    """Return the texts of a file or a pipe. An error about them names it."""
    from corpus_builder.simplifier import read_sentences
    from corpus_builder.simplifier.dataset import checked_texts

    with click.open_file(path, "rb") as file, TemporaryDirectory() as folder, placed_at(path):
        # A pipe can be read only once, and its format and encoding are found by reading.
        copy = Path(folder, Path(path).name)
        copy.write_bytes(file.read())
        try:
            return checked_texts(read_sentences(copy, settings.encoding))
        except UserError as error:
            place = error.place.replace(str(copy), path)
            raise UserError(error.problem, place, error.remedy) from None


def _print(lines: Iterable[str]) -> None:
    click.echo("".join(f"{line}\n" for line in lines), nl=False)
