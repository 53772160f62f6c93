"""The one error that users see, and the checks of the arguments that they pass from Python."""

import inspect
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import wraps
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, get_args

_T = TypeVar("_T")

_ALSO_ACCEPTED = {Path: PathLike, int: Integral, float: Real, bool: object}


class UserError(Exception):
    """Bad input or a bad setting: what is wrong, where, and what to do about it."""

    def __init__(self, problem: str, place: str | Path = "", remedy: str = "") -> None:
        super().__init__(problem, place, remedy)
        self.problem, self.place, self.remedy = problem, str(place), remedy

    def __str__(self) -> str:
        message = f"{self.place}: {self.problem}" if self.place else self.problem
        return f"{message}\n{self.remedy}" if self.remedy else message


def next_step(purpose: str, *words: str | Path) -> str:
    """Return the line that ends a command's messages by naming the next useful command.

    A shell takes that command as printed, whatever its paths hold.
    """
    texts = ["corpus-builder"]
    for word in words:
        looks_like_an_option = isinstance(word, Path) and str(word).startswith("-")
        texts.append(f"./{word}" if looks_like_an_option else str(word))
    return f"Next, to {purpose}: {shlex.join(texts)}"


@contextmanager
def placed_at(place: str | Path) -> Iterator[None]:
    """Name `place` in any error of the block that does not know which file it is about."""
    try:
        yield
    except UserError as error:
        raise UserError(error.problem, error.place or place, error.remedy) from None


def each_of(values: Iterable[_T], kind: type, name: str) -> Iterator[_T]:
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


def first_ids(ids: Sequence[str], most: int) -> str:
    """List at most this many ids for a message."""
    return ", ".join(ids[:most]) + (", …" if len(ids) > most else "")


def list_of(values: Iterable[_T], kind: type, name: str) -> list[_T]:
    """Return the items of an argument as a list, checked as by `each_of`."""
    return list(each_of(values, kind, name))


def with_checked_arguments(function: Callable[..., _T]) -> Callable[..., _T]:
    """Return a function that refuses any argument which is not of its annotated class.

    Every function of `corpus_builder` is given to users in this form. Annotations that are not
    plain classes, such as `Iterable[Pair]`, are left to the function and `each_of`.
    """
    signature, expected = inspect.signature(function), {}
    for name, parameter in signature.parameters.items():
        annotation = parameter.annotation
        kinds = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
        if all(isinstance(kind, type) for kind in kinds):
            expected[name] = tuple(_ALSO_ACCEPTED.get(kind, kind) for kind in kinds)

    @wraps(function, assigned=("__name__", "__qualname__", "__doc__"))
    def checked(*arguments: Any, **keywords: Any) -> _T:
        for name, value in signature.bind(*arguments, **keywords).arguments.items():
            if not isinstance(value, expected.get(name, object)):
                remedy = f"Give {' or '.join(kind.__name__ for kind in expected[name])}."
                raise UserError(f"{name} is a {type(value).__name__}", function.__name__, remedy)
        return function(*arguments, **keywords)

    checked.__module__ = "corpus_builder"  # Where pickle will find it.
    return checked
