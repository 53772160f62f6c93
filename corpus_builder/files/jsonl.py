"""JSON and JSON Lines, and the check that a stored record has the shape of its format."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import orjson

from corpus_builder.errors import UserError
from corpus_builder.files.atomic import atomic_path
from corpus_builder.files.decoding import UTF8, Note, read_text, stream_lines

Schema = TypeVar("Schema")


def parse_record(
    value: object, schema: type[Schema], place: str | Path = "", remedy: str = ""
) -> Schema:
    """Check parsed JSON against a schema, and return it as that type.

    The schema is anything that msgspec converts to, such as a dataclass or a `msgspec.Struct`.
    Keys that it lacks are ignored. The error names the faulty value's path, as in `links[0][1]`.
    """
    try:
        return msgspec.convert(value, schema)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).replace("`", "").partition(" - at $")
        problem = problem[0].lower() + problem[1:]
        problem = f'"{path.lstrip(".")}": {problem}' if path else problem
        raise UserError(problem, place, remedy) from None


def read_jsonl(
    path: Path, encoding: str | None = None, warn: Note | None = None
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object of a JSON Lines file with its line number. Blank lines are skipped."""
    for number, line in enumerate(stream_lines(path, encoding, warn), 1):
        if not (line := line.strip().strip("\x1a\ufeff")):
            continue
        try:
            record = _parse(line)
        except orjson.JSONDecodeError as error:
            raise _not_jsonl(f"not valid JSON ({error.msg})", path, number) from None
        if not isinstance(record, dict):
            raise _not_jsonl("not a JSON object", path, number)
        yield number, record


def _parse(text: str) -> Any:
    """Python's json module writes a missing value of pandas as NaN, which JSON lacks."""
    if "NaN" in text:
        text = re.sub(r'("(?:[^"\\]++|\\.)*+"?)|NaN', lambda found: found[1] or "null", text)
    return orjson.loads(text)


def _not_jsonl(problem: str, path: Path, line: int) -> UserError:
    return UserError(problem, f"{path}:{line}", "JSON Lines has one whole {…} object on each line.")


def json_line(record: Mapping[str, Any]) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def write_jsonl(path: Path, records: Iterable[Mapping[str, Any]]) -> None:
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        file.writelines(map(json_line, records))


def read_json(path: Path, encoding: str | None = UTF8, warn: Note | None = None) -> Any:
    """One of this package's own files or, with the `encoding` setting, a user's."""
    try:
        return _parse(read_text(path, encoding, warn).removesuffix("\x1a"))
    except orjson.JSONDecodeError as error:
        place = f"{path}:{error.lineno}"
        remedy = "Check that it is the right file, and whole."
        raise UserError(f"not valid JSON ({error.msg})", place, remedy) from None


def json_text(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def write_json(path: Path, value: Any) -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(json_text(value), "utf-8")
