"""Options that several commands share."""

from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from corpus_builder.commands.paths import Input, Output, RunInput
from corpus_builder.settings import FLAG, METHODS, SETTINGS, Settings, option_name
from corpus_builder.summary import Summary

if TYPE_CHECKING:
    from corpus_builder.records import Pair

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

INPUT = Input(exists=True, path_type=Path)
INPUT_FILE = Input(exists=True, dir_okay=False, path_type=Path)
INPUT_FOLDER = Input(exists=True, file_okay=False, path_type=Path)
RUN_INPUT = RunInput(exists=True, path_type=Path)
OUTPUT_FILE = Output("results")
OUTPUT_MODEL = Output("model")
OUTPUT = Output("results", folder_okay=True)
METHOD = click.Choice(METHODS, case_sensitive=False)

output_option = click.option("-o", "--output", type=OUTPUT, required=True, help="Where to write.")
output_file_option = click.option(
    "-o", "--output", type=OUTPUT_FILE, required=True, help="The file to write."
)
force_option = click.option("--force", is_flag=True, help="Replace the output if it exists.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
method_option = click.option("--method", type=METHOD, default="paper", show_default=True)
summary_option = click.option(
    "--summary", "summary_path", type=OUTPUT_FILE, help="Also write the summary there, as JSON."
)
cores_option = click.option(
    "--cores", type=click.IntRange(min=1), help="Processes to use.  [default: all cores]"
)


def collection_options(required: bool = True) -> Decorator:
    """`--source` and `--target`, passed as `sources` and `targets`."""

    def decorate(command: Command) -> Command:
        for side, texts in ("target", "Simple"), ("source", "Hard"):
            help = f"{texts} articles: a file or folder. May be repeated."
            command = click.option(
                f"--{side}", f"{side}s", type=INPUT, multiple=True, required=required, help=help
            )(command)
        return command

    return decorate


def setting_options(*names: str) -> Decorator:
    """An option for each named setting, passed together as `settings`."""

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
            )(decorated)
        return decorated

    return decorate


def read_annotations(
    paths: Iterable[Path], settings: Settings, summary_path: Path | None = None
) -> list["Pair"]:
    """Read annotations, and say so if a file or a pair was passed over."""
    from corpus_builder.annotations.reading import load_annotations

    pairs, summary = load_annotations(paths, settings)
    if summary.dropped or summary.notes or summary_path:
        show_summary(summary, summary_path)
    return pairs


def show_summary(summary: Summary, path: Path | None = None) -> None:
    click.echo(summary, err=True)
    if path:
        from corpus_builder.files.jsonl import write_json

        write_json(path, summary.to_record())
