"""The values of a JSON record, checked for their type."""

from collections.abc import Mapping
from typing import Any

from corpus_builder.errors import UserError


def text_field(record: Mapping[str, Any], key: str) -> str | None:
    value = record.get(key)
    if isinstance(value, list | dict):
        raise invalid(key, value, "a string")
    return None if value is None else str(value)


def number_field(record: Mapping[str, Any], key: str) -> float | None:
    value: float | None = record.get(key)
    if value is not None and not is_number(value):
        raise invalid(key, value, "a number")
    return value


def flag_field(record: Mapping[str, Any], key: str) -> bool:
    if (value := record.get(key)) not in (None, True, False):
        raise invalid(key, value, "true or false")
    return bool(value)


def list_field(record: Mapping[str, Any], key: str) -> list[Any]:
    value = record.get(key)
    if value is not None and not isinstance(value, list | tuple):
        raise invalid(key, value, "a list")
    return list(value or ())


def is_number(value: object) -> bool:
    return type(value) in (int, float)


def is_couple(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2


def within(number: object, count: int) -> bool:
    return type(number) is int and 1 <= number <= count


def invalid(key: str, value: object, expected: str) -> UserError:
    return UserError(f'"{key}" holds {str(value)[:60]}', remedy=f"Give {expected}.")
