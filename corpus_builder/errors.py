"""The one error that users see, and the check of arguments that they pass from Python."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


class UserError(Exception):
    """Bad input or a bad setting: what is wrong, where, and what to do about it."""

    def __init__(self, problem: str, place: str | Path = "", remedy: str = "") -> None:
        super().__init__(problem, place, remedy)
        self.problem, self.place, self.remedy = problem, str(place), remedy

    def __str__(self) -> str:
        message = f"{self.place}: {self.problem}" if self.place else self.problem
        return f"{message}\n{self.remedy}" if self.remedy else message

    def at(self, place: str | Path) -> "UserError":
        """Return the same error, placed at `place` unless it has a place already."""
        return UserError(self.problem, self.place or place, self.remedy)


@contextmanager
def placed_at(place: str | Path) -> Iterator[None]:
    """Name `place` in any error of the block that does not know which file it is about."""
    try:
        yield
    except UserError as error:
        raise error.at(place) from None


def each_of(values: Iterable[T], kind: type, name: str) -> Iterator[T]:
    """Iterate once over the argument called `name`, and refuse any item that is not a `kind`.

    Public functions pass their collections through this, so that a list, a generator and a pandas
    Series all work. One string is refused, since it would be read as a list of letters.
    """
    remedy = f"Give a list, or any iterable, of {kind.__name__}."
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise UserError(f"{name} is a single {type(values).__name__}", remedy=remedy)
    for value in values:
        if not isinstance(value, kind):
            raise UserError(f"{name} holds a {type(value).__name__}", remedy=remedy)
        yield value


def list_of(values: Iterable[T], kind: type, name: str) -> list[T]:
    """Return the items of an argument as a list, checked as by `each_of`."""
    return list(each_of(values, kind, name))
