"""JSON and JSON Lines."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import orjson

from corpus_builder.errors import UserError
from corpus_builder.files.atomic import atomic_path
from corpus_builder.files.decoding import open_text, read_text


def read_jsonl(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object of a JSON Lines file with its line number. Blank lines are skipped."""
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if not (line := line.strip().removesuffix("\x1a")):
                continue
            try:
                record = orjson.loads(line)
            except orjson.JSONDecodeError as error:
                raise _not_jsonl(f"not valid JSON ({error.msg})", path, number) from None
            if not isinstance(record, dict):
                raise _not_jsonl("not a JSON object", path, number)
            yield number, record


def _not_jsonl(problem: str, path: Path, line: int) -> UserError:
    return UserError(problem, f"{path}:{line}", "JSON Lines has one whole {…} object on each line.")


def json_line(record: Mapping[str, Any]) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def write_jsonl(path: Path, records: Iterable[Mapping[str, Any]]) -> None:
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        file.writelines(map(json_line, records))


def read_json(path: Path) -> Any:
    try:
        return orjson.loads(read_text(path))
    except orjson.JSONDecodeError as error:
        place = f"{path}:{error.lineno}"
        remedy = "Check that it is the right file, and whole."
        raise UserError(f"not valid JSON ({error.msg})", place, remedy) from None


def json_text(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE).decode()


def write_json(path: Path, value: Any) -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(json_text(value), "utf-8")
