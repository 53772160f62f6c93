"""The options that several commands share, and the check of the paths among them."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from corpus_builder.errors import UserError, next_step
from corpus_builder.files import guard
from corpus_builder.files.corpus import Corpus
from corpus_builder.files.run_folder import MARKER, RECORD, WORK, RunFolder
from corpus_builder.records import Pair
from corpus_builder.settings import FLAG, METHODS, SETTINGS, Settings, option_name
from corpus_builder.summary import Summary

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]


class Input(click.Path):
    """A file or folder that the command reads, and so never replaces."""

    def protected(self, path: Path) -> list[Path]:
        """Return the files and folders that no output may replace.

        In a run's folder, the user keeps other outputs beside the run's own files.
        """
        if not RunFolder.is_at(path):
            return [path.expanduser()]
        inputs = RunFolder.open(path).record["inputs"].values()
        results = [path / name for name in (RECORD, MARKER, WORK, "summaries", *METHODS)]
        return results + [Path(given) for paths in inputs for given in paths]


class Output(click.Path):
    """A file that the command writes. With --force, it replaces anything but an input.

    It may also be a folder if `holds` has glob patterns for the files that are written there.
    """

    def __init__(self, replaces: guard.Replaces, holds: Sequence[str] = ()) -> None:
        super().__init__(readable=False, path_type=Path)
        self.replaces, self.holds = replaces, holds

    def check(self, path: Path, inputs: Sequence[Path], named: bool, force: bool) -> None:
        """Refuse a path at which something would be lost. `named` is false for a default."""
        if self.holds and path.is_dir():
            # Without --force, the writer of a folder replaces nothing.
            files = (file for pattern in self.holds for file in path.glob(pattern))
            guard.check_not_inputs(files if force else (), inputs)
            return
        guard.check_not_inputs([path], inputs)
        guard.check_output(path, "anything" if force else self.replaces)
        if not (named or force):
            guard.check_output(path, "results")


class GuardedCommand(click.Command):
    """A command that checks its Output parameters against its Input parameters before any work."""

    def invoke(self, context: click.Context) -> Any:
        inputs, outputs = [], {}
        for parameter in self.params:
            value = context.params.get(parameter.name or "")
            for path in filter(None, value if isinstance(value, tuple) else [value]):
                if isinstance(parameter.type, Input):
                    inputs += parameter.type.protected(Path(path))
                elif isinstance(parameter.type, Output):
                    if path.resolve() in outputs and not guard.is_stream(path):
                        raise UserError("two outputs have this path", path, "Give each its own.")
                    outputs[path.resolve()] = parameter.name or "", parameter.type, path
        for name, kind, path in outputs.values():
            named = context.get_parameter_source(name) is not ParameterSource.DEFAULT
            kind.check(path, inputs, named, context.params.get("force", False))
        return super().invoke(context)

    def get_short_help_str(self, limit: int = 0) -> str:
        """Return the whole first sentence for a group's help, where click would cut it off."""
        return super().get_short_help_str(limit=1000)


class GuardedGroup(click.Group):
    """A group whose subcommands are guarded."""

    command_class = GuardedCommand


INPUT = Input(exists=True, path_type=Path)
INPUT_FILE = Input(exists=True, dir_okay=False, path_type=Path)
INPUT_FOLDER = Input(exists=True, file_okay=False, path_type=Path)
OUTPUT_FILE = Output("results")
OUTPUT_MODEL = Output("model")
METHOD = click.Choice(METHODS, case_sensitive=False)

unused_path = guard.unused_path
which_corpus_option = click.option(
    "--method", type=METHOD, help="Which of a run's corpora.  [default: refined]"
)
force_option = click.option("--force", is_flag=True, help="Replace the output if it exists.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
method_option = click.option("--method", type=METHOD, default="paper", show_default=True)
cores_option = click.option(
    "--cores", type=click.IntRange(min=1), metavar="N", help="Processes to use.  [default: all]"
)


def output_option(replaces: guard.Replaces, holds: Sequence[str] = ()) -> Decorator:
    """Return the required option -o, for an `Output` of this kind."""
    kind = Output(replaces, holds)
    return click.option("-o", "--output", type=kind, required=True, help="Where to write.")


def inputs_option(*names: str, help: str, required: bool = False) -> Decorator:
    """Return an option that names an input file or folder, and may be repeated."""
    help += " May be repeated."
    return click.option(*names, type=INPUT, multiple=True, required=required, help=help)


def collection_options(required: bool = True) -> Decorator:
    """Return a decorator that adds --source and --target, passed as `sources` and `targets`."""
    option = partial(inputs_option, required=required)
    source = option("--source", "sources", help="Hard articles: a file or folder.")
    target = option("--target", "targets", help="Simple articles: a file or folder.")
    return lambda command: source(target(command))


def corpus_argument(command: Command) -> Command:
    """Add the argument CORPUS and the option --method, which are passed together as `corpus`."""

    @click.argument("corpus", type=INPUT)
    @which_corpus_option
    @wraps(command)
    def with_corpus(corpus: Path, method: str | None, **arguments: Any) -> Any:
        return command(corpus=open_corpus(corpus, method), **arguments)

    return with_corpus


def open_corpus(path: Path, method: str | None = None) -> Corpus:
    """Find the corpus at a path, and say which one was chosen if the path is a run's folder."""
    corpus = Corpus.open(path, method)
    if corpus.path != path:
        click.echo(f"Using the {corpus.method} corpus, {corpus.path}", err=True)
    return corpus


def setting_options(*names: str) -> Decorator:
    """Return a decorator that adds an option for each named setting, all passed as `settings`.

    Help lists --brackets and --encoding only for commands that read articles. The others seldom
    need them.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_settings(**arguments: Any) -> Any:
            settings = Settings.from_mapping({name: arguments.pop(name) for name in names})
            return command(settings=settings, **arguments)

        decorated: Command = with_settings
        for name in reversed(names):
            setting = SETTINGS[name]
            kind, help = setting.metadata["kind"], setting.metadata["help"]
            if setting.default:
                help += f"  [default: {setting.default}]"
            decorated = click.option(
                option_name(name),
                type=Input() if kind.metavar in ("FILE", "DIR", "PATH") else None,
                is_flag=kind is FLAG,
                multiple=kind.repeats,
                default=None,
                metavar=kind.metavar,
                help=help,
                hidden=name in ("brackets", "encoding") and "column" not in names,
            )(decorated)
        return decorated

    return decorate


def annotated_pairs(paths: Iterable[Path], settings: Settings) -> list[Pair]:
    """Read annotations, or a run's, and say so if a file or a pair was passed over."""
    from corpus_builder.annotations.reading import load_annotations

    files = []
    for path in paths:
        files += RunFolder.open(path).annotations() if RunFolder.is_at(path) else [path]
    pairs, summary = load_annotations(files, settings)
    if summary.dropped or summary.notes:
        show_summary(summary)
    return pairs


def show_summary(summary: Summary) -> None:
    """Print a summary to standard error."""
    click.echo(summary, err=True)


def show_next(purpose: str, *words: str | Path) -> None:
    """End a command's messages with the next useful command, which is made of `words`."""
    click.echo(next_step(purpose, *words), err=True)
