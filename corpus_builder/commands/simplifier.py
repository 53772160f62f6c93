"""The `simplifier` commands. PyTorch is imported only when one of them runs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click

from corpus_builder.commands.options import (
    INPUT_FILE,
    PATH,
    force_option,
    json_option,
    output_option,
    show_summary,
)
from corpus_builder.commands.sari import sari
from corpus_builder.errors import UserError
from corpus_builder.summary import Summary

_POSITIVE = click.FloatRange(min=0, min_open=True)
_model_argument = click.argument("folder", metavar="MODEL", type=PATH)
_pairs_argument = click.argument(
    "paths", metavar="PAIRS...", type=INPUT_FILE, nargs=-1, required=True
)
_file_argument = click.argument(
    "path", metavar="FILE", type=click.Path(exists=True, dir_okay=False, allow_dash=True)
)
_level_option = click.option(
    "--level",
    metavar="X",
    help="On the scale that `difficulty` prints; A1 to C2 after training on CEFR levels."
    "  [default: the level chosen in validation]",
)
_beam_option = click.option(
    "--beam", type=click.IntRange(1, 32), default=4, show_default=True, help="Beam width."
)


@click.group()
def simplifier() -> None:
    """Train and use a simplifier with continuous difficulty control.

    Needs the extra: pip install ".[simplifier]"

    \b
    Examples:
      corpus-builder simplifier train results/refined/corpus.jsonl -o model
      corpus-builder simplifier simplify model hard.txt --level 0.8
    """


@simplifier.command()
@_pairs_argument
@output_option
@click.option("--minutes", type=_POSITIVE, help="Time to train for.  [default: 20 for small]")
@click.option("--steps", type=click.IntRange(min=1), help="Steps to train for, reproducibly.")
@click.option("--preset", type=click.Choice(["small", "paper"]), default="small", show_default=True)
@click.option(
    "--architecture",
    type=click.Choice(["source", "vector", "level-token"]),
    help="What the decoder sees.  [default: source for small, vector for paper]",
)
@click.option("--encoder", metavar="NAME", help="Start from this Hugging Face model or folder.")
@click.option(
    "--only", type=click.Choice(["autoencoding", "simplification"]), help="Run one stage alone."
)
@click.option("--sentences", type=INPUT_FILE, help="More text to autoencode, a sentence per line.")
@click.option("--validation", type=INPUT_FILE, help="Validate on this, not on a part of PAIRS.")
@click.option("--no-test", is_flag=True, help="Hold nothing out for `evaluate`.")
@click.option("--seed", type=click.IntRange(0, 2**32), default=0, show_default=True)
@click.option("--cores", type=click.IntRange(min=1), help="Threads to use.  [default: all cores]")
@force_option
def train(
    paths: tuple[Path, ...],
    output: Path,
    sentences: Path | None,
    validation: Path | None,
    cores: int | None,
    force: bool,
    **options: Any,
) -> None:
    """Train on corpus.jsonl, or on lines of hard<TAB>simple or sentence<TAB>level.

    If training is interrupted, the same command continues it.

    \b
    Examples:
      corpus-builder simplifier train pairs.tsv -o model --minutes 20
      corpus-builder simplifier train newsela.tsv -o model --preset paper
    """
    from corpus_builder import simplifier as library

    recipe = library.Recipe.from_options(**options)
    summary = Summary("simplifier", "examples")
    examples = library.read_examples(*paths, summary=summary)
    if sentences:
        lines = map(str.strip, library.read_sentences(sentences))
        examples += map(library.Example, filter(None, lines))
    checks = library.read_examples(validation) if validation else []
    show_summary(summary)
    log = partial(click.echo, err=True)
    model = library.train(
        examples, output, recipe, validation=checks, force=force, cores=cores, log=log
    )
    log(f"wrote {output}: {model.levels}")


@simplifier.command()
@_model_argument
@_file_argument
def difficulty(folder: Path, path: str) -> None:
    """Print the level of each line of FILE (- for standard input). Higher is harder.

    \b
    Example:
      corpus-builder simplifier difficulty model sentences.txt
    """
    from corpus_builder.simplifier import load_model

    with _sentences(path) as sentences:
        _print(f"{level:.4f}" for level in load_model(folder).difficulty(sentences))


@simplifier.command()
@_model_argument
@_file_argument
@_level_option
@click.option("--ratio", type=_POSITIVE, help="A multiple of each line's own level, such as 0.7.")
@click.option("--rewrite-all", is_flag=True, help="Also rewrite easy lines, and print guesses.")
@_beam_option
def simplify(folder: Path, path: str, level: str | None, **options: Any) -> None:
    """Print each line of FILE (- for standard input) rewritten at a level.

    \b
    Examples:
      corpus-builder simplifier simplify model hard.txt --level 0.8 > simple.txt
      corpus-builder simplifier simplify model hard.txt --ratio 0.7
    """
    from corpus_builder.simplifier import load_model

    with _sentences(path) as sentences:
        _print(load_model(folder).simplify(sentences, level, **options))


@simplifier.command()
@_model_argument
@click.argument("sentence")
@click.option("--steps", type=click.IntRange(2, 100), default=5, show_default=True)
@_beam_option
def sweep(folder: Path, sentence: str, steps: int, beam: int) -> None:
    """Show one sentence at each level from its own down to the easiest.

    \b
    Example:
      corpus-builder simplifier sweep model "政府は新たな方針を表明した。"
    """
    from corpus_builder.simplifier import load_model

    rewrites = load_model(folder).sweep(sentence, steps, beam)
    _print(f"{rewrite.level:.4f}\t{rewrite.text}" for rewrite in rewrites)


@simplifier.command()
@_model_argument
@_pairs_argument
@click.option(
    "--baseline", "baselines", type=PATH, multiple=True, help="Another model. May be repeated."
)
@_level_option
@_beam_option
@click.option("--include-seen", is_flag=True, help="Also score what a model was trained on.")
@json_option
def evaluate(
    folder: Path,
    paths: tuple[Path, ...],
    baselines: tuple[Path, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Measure ranking, SARI and meaning on the part of PAIRS that MODEL has not seen.

    \b
    Examples:
      corpus-builder simplifier evaluate model pairs.tsv
      corpus-builder simplifier evaluate model test.tsv --baseline token-model
    """
    from dataclasses import asdict

    from corpus_builder import simplifier as library
    from corpus_builder.files.jsonl import json_text
    from corpus_builder.simplifier.evaluation.tables import evaluation_text

    model, examples = library.load_model(folder), library.read_examples(*paths)
    others = {f"{path}/": library.load_model(path) for path in baselines}
    result = library.evaluate(model, examples, others, **options)
    click.echo(json_text(asdict(result)).rstrip() if as_json else evaluation_text(result))


@contextmanager
def _sentences(path: str) -> Iterator[list[str]]:
    """The lines of a file or pipe. Errors about a line get the file's name."""
    from corpus_builder.simplifier import read_sentences

    try:
        if path != "-" and Path(path).is_file():
            yield read_sentences(path)
        else:
            with click.open_file(path, encoding="utf-8-sig") as pipe:
                yield [line.removesuffix("\n") for line in pipe]
    except UnicodeDecodeError:
        raise UserError("not UTF-8", path, "Pipe UTF-8, or give the file's name.") from None
    except UserError as error:
        raise (error.at(path) if error.problem.startswith("line ") else error) from None


def _print(lines: Iterable[str]) -> None:
    click.echo("".join(f"{line}\n" for line in lines), nl=False)


COMMANDS: list[click.Command] = [simplifier, sari]
