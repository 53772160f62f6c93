"""JSON and JSON Lines, and the check that a stored record has the shape of its format."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import orjson

from corpus_builder.errors import UserError
from corpus_builder.files.atomic import atomic_path, write_text
from corpus_builder.files.decoding import UTF8, Note
from corpus_builder.files.formats import read_text, stream_lines

Schema = TypeVar("Schema")

_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)  # A regular expression is far slower.
_STRING_OR_ODD_NUMBER = re.compile(
    r'(?P<string>"(?:[^"\\]++|\\.)*+"?)|NaN|-?Infinity|(?P<integer>(?<![\d.])-?\d{20,}+(?![.eE]))'
)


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
    """Yield each object of a JSON Lines file with its line number. Blank lines are skipped."""
    for number, line in enumerate(stream_lines(path, encoding, warn), 1):
        if not (text := line.strip().strip("\x1a\ufeff")):
            continue
        try:
            record = _parse(text)
        except orjson.JSONDecodeError as error:
            if text.startswith('{"') and not line.endswith(("\n", "\r", "}")):
                remedy = "Copy or save the file again. The lines before this one are whole."
                raise UserError("the file is cut off", f"{path}:{number}", remedy) from None
            raise _not_jsonl(f"not valid JSON ({error.msg})", path, number) from None
        if not isinstance(record, dict):
            raise _not_jsonl("not a JSON object", path, number)
        yield number, record


def _parse(text: str) -> Any:
    """Parse JSON as Python and pandas write it.

    NaN and Infinity become null. An integer past 64 bits becomes text, which keeps its digits.
    """
    data = text.encode(errors="surrogatepass")
    if b"NaN" in data or b"Infinity" in data or b"0" * 20 in data.translate(_DIGITS_AS_ZEROS):
        return orjson.loads(_STRING_OR_ODD_NUMBER.sub(_standard_json, text))
    return orjson.loads(data)


def _standard_json(found: re.Match[str]) -> str:
    return found["string"] or (f'"{found[0]}"' if found["integer"] else "null")


def _not_jsonl(problem: str, path: Path, line: int) -> UserError:
    return UserError(problem, f"{path}:{line}", "JSON Lines has one whole {…} object on each line.")


def json_line(record: Mapping[str, Any]) -> bytes:
    """Return a record as one line of UTF-8."""
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def write_jsonl(path: Path, records: Iterable[Mapping[str, Any]]) -> None:
    """Write each record on a line, so that the file appears whole or not at all."""
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        file.writelines(map(json_line, records))


def read_json(path: Path, encoding: str | None = UTF8, warn: Note | None = None) -> Any:
    """Return the value in a JSON file. For a user's file, pass the `encoding` setting."""
    try:
        return _parse(read_text(path, encoding, warn).removesuffix("\x1a"))
    except orjson.JSONDecodeError as error:
        place = f"{path}:{error.lineno}"
        remedy = "Check that it is the right file, and whole."
        raise UserError(f"not valid JSON ({error.msg})", place, remedy) from None


def json_text(value: Any) -> str:
    """Return a value as indented JSON."""
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def write_json(path: Path, value: Any) -> None:
    """Write a value as indented JSON, so that the file appears whole or not at all."""
    write_text(path, json_text(value))
