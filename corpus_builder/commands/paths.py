"""Every path on a command line is an input or an output, and so meets the guard before any work."""

from collections.abc import Iterator
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

from corpus_builder.files import guard


class Input(click.Path):
    """A file or folder that the command reads, and so never replaces."""

    def protected(self, path: Path) -> list[Path]:
        return [path.expanduser()]


class RunInput(Input):
    """A file, or a run's folder, in which only the pages that commands make may be replaced."""

    def protected(self, path: Path) -> list[Path]:
        if not path.is_dir():
            return [path]
        return [entry for entry in path.iterdir() if entry.suffix != ".html"]


class Output(click.Path):
    """A file or folder that the command writes. With --force, it replaces all but an input."""

    def __init__(self, replaces: guard.Replaces, folder_okay: bool = False) -> None:
        super().__init__(readable=False, path_type=Path)
        self.replaces, self.folder_okay = replaces, folder_okay

    def check(self, path: Path, named: bool, force: bool) -> None:
        """A default path, which the user has not `named`, may hold only results."""
        if not (self.folder_okay and path.is_dir()):  # The writer knows which files it has there.
            guard.check_output(path, "anything" if force else self.replaces if named else "results")


PathType = TypeVar("PathType", Input, Output)


def guard_paths(command: click.Command) -> None:
    """Make a command, or each in a group, protect its inputs and check its outputs."""
    if isinstance(command, click.Group):
        for subcommand in command.commands.values():
            guard_paths(subcommand)
    elif callback := command.callback:

        @wraps(callback)
        def guarded(**arguments: Any) -> Any:
            inputs = _given(command, arguments, Input)
            outputs = list(_given(command, arguments, Output))
            source_of = click.get_current_context().get_parameter_source
            with guard.protecting(f for _, kind, path in inputs for f in kind.protected(path)):
                guard.check_distinct(path for _, _, path in outputs)
                for name, kind, path in outputs:
                    named = source_of(name) is not ParameterSource.DEFAULT
                    kind.check(path, named, arguments.get("force", False))
                return callback(**arguments)

        command.callback = guarded


def _given(
    command: click.Command, arguments: dict[str, Any], kind: type[PathType]
) -> Iterator[tuple[str, PathType, Path]]:
    for parameter in command.params:
        name = parameter.name or ""
        if isinstance(parameter.type, kind) and (value := arguments[name]):
            for path in value if isinstance(value, tuple) else [value]:
                yield name, parameter.type, Path(path)
