"""Every setting, with its one default and validator. Options and config keys derive from these."""

import codecs
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from corpus_builder.errors import UserError

Method = Literal["paper", "refined"]
METHODS: tuple[Method, ...] = ("paper", "refined")
Brackets = Literal["furigana", "all", "none"]


@dataclass(frozen=True)
class Kind:
    """The values that a setting accepts. `parse` raises ValueError or LookupError for others."""

    metavar: str
    expected: str
    parse: Callable[[str], Any]
    repeats: bool = False
    """The option may be given several times. `parse` then takes each value, and gives a tuple."""


def _require(value: Any, holds: bool) -> Any:
    """Return the value if a condition on it holds, and otherwise raise ValueError."""
    if not holds:
        raise ValueError(value)
    return value


def one_of(*choices: str) -> Kind:
    """Return the kind of setting that takes one of these words, in any letter case."""
    known = {choice: choice for choice in choices}
    return Kind(f"[{'|'.join(choices)}]", " or ".join(choices), lambda text: known[text.lower()])


_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
FLAG = Kind("", "true or false", lambda text: _TRUTH[text.lower()])
SCORE = Kind("X", "a number from 0 to 1", lambda text: _require(float(text), 0 <= float(text) <= 1))
DAYS = Kind("N", "0 to 3660 days", lambda text: _require(int(text), 0 <= int(text) <= 3660))
MINUTES = Kind("N", "a positive number", lambda text: _require(float(text), float(text) > 0))


def _file(text: str) -> Path:
    """Return the absolute path of an existing file."""
    path = Path(text).expanduser().absolute()
    if not path.is_file():
        raise ValueError(text)
    return path


def _dictionary(text: str) -> Path:
    """Return the absolute path of a folder that holds a MeCab dictionary."""
    return _file(str(Path(text, "sys.dic"))).parent


FILE = Kind("FILE", "an existing file", _file)
DICTIONARY = Kind("DIR", "a folder with a compiled MeCab dictionary (sys.dic)", _dictionary)


def _codec(name: str) -> str:
    """Return Python's name for an encoding. Shift_JIS in practice means Microsoft's cp932."""
    name = {"windows-31j": "cp932", "cp51932": "euc_jp"}.get(name.lower(), name)
    "a".encode(name)  # Refuses codecs that are not for text.
    name = codecs.lookup(name).name.replace("-", "_")
    return {"shift_jis": "cp932", "utf_8_sig": "utf_8"}.get(name, name)


ENCODING = Kind("NAME", "an encoding such as utf-8, cp932, euc-jp or utf-16-le", _codec)

_SIDE_FIELDS = ("", "_id", "_date", "_title")
_FIELDS = (
    *("id", "date", "title", "text", "crawled"),
    *(side + part for side in ("source", "target") for part in _SIDE_FIELDS),
)


def _columns(text: str) -> tuple[str, ...]:
    """Parse `id=news_id`, or several such choices with commas between them."""
    choices = [choice.split("=", 1) for choice in re.split(r",(?=\s*\w+\s*=)", text)]
    named = tuple(f"{field.strip().lower()}={name.strip()}" for field, name in choices)
    _require(text, all(choice.split("=")[0] in _FIELDS for choice in named))
    return named


COLUMNS = Kind("FIELD=NAME", f"FIELD=NAME, with one of {', '.join(_FIELDS)}", _columns, True)


def parse_value(name: str, value: object, kind: Kind) -> Any:
    """Convert a setting's value, given as text or not, or raise an error that names the setting."""
    if kind.repeats and isinstance(value, Mapping):
        value = [f"{key}={item}" for key, item in value.items()]
    if kind.repeats and isinstance(value, list | tuple):
        return tuple(part for item in value for part in parse_value(name, item, kind))
    try:
        return kind.parse(str(value).strip())
    except (ValueError, LookupError):
        raise UserError(f"{name} is {str(value)!r}", remedy=f"Give {kind.expected}.") from None


def parse_method(value: object) -> Method:
    """Return the method that a value names, in any letter case."""
    method: Method = parse_value("method", value, one_of(*METHODS))
    return method


def parse_methods(value: str | Iterable[str]) -> tuple[Method, ...]:
    """Return the methods in a list, or in a text with commas, each once."""
    names = (str(value) if isinstance(value, str | int | float) else ",".join(value)).split(",")
    return tuple(dict.fromkeys(map(parse_method, names)))


def refuse_unknown_keys(given: Iterable[str], known: Iterable[str]) -> None:
    """Raise an error that lists the known settings if any other is given."""
    if unknown := sorted(set(given) - set(known := list(known))):
        remedy = f"Use {', '.join(sorted(known))}."
        raise UserError(f"unknown setting {', '.join(unknown)}", remedy=remedy)


def _setting(default: Any, kind: Kind, help: str) -> Any:
    return field(default=default, metadata={"kind": kind, "help": help})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The choices that affect a result. Values may be given as text, and are checked at once."""

    brackets: Brackets = _setting(
        "furigana",
        one_of("furigana", "all", "none"),
        "Round brackets to remove from the kept text; the paper removes all.",
    )
    encoding: str | None = _setting(
        None, ENCODING, "Encoding of the input files, in place of detecting it."
    )
    column: tuple[str, ...] = _setting(
        (), COLUMNS, "The column that holds a field, as in id=news_id. May be repeated."
    )
    keep_newest: bool = _setting(False, FLAG, "Of articles with one id, keep the newest copy.")
    dictionary: Path | None = _setting(
        None, DICTIONARY, "MeCab dictionary in IPADIC's layout, such as NEologd, to pair articles."
    )
    user_words: Path | None = _setting(
        None, FILE, "Words that MeCab must not split when pairing articles, one per line."
    )
    window_days: int = _setting(7, DAYS, "Days before and after a target to look for its source.")
    ignore_dates: bool = _setting(False, FLAG, "Compare every target with every source.")
    known_pairs: Path | None = _setting(
        None, FILE, "Table of source_id and target_id: pairs that need no search."
    )
    threshold: float = _setting(0.75, SCORE, "Least similarity of an article pair (paper).")
    min_probability: float = _setting(0.5, SCORE, "Least probability of an article pair (refined).")
    complete_only: bool = _setting(False, FLAG, "Keep only pairs whose sentences all end in 。？！")
    link_threshold: float = _setting(0.20, SCORE, "Least similarity of a sentence link (paper).")
    insert_threshold: float = _setting(
        0.13, SCORE, "Greatest similarity of an inserted sentence to any source (paper)."
    )
    model: Path | None = _setting(None, FILE, "Model from `train`, in place of the shipped one.")

    def __post_init__(self) -> None:
        for setting in fields(self):
            value = getattr(self, setting.name)
            if value is not setting.default:
                parsed = parse_value(setting.name, value, setting.metadata["kind"])
                object.__setattr__(self, setting.name, parsed)

    @classmethod
    def from_mapping(cls, values: Mapping[str, Any]) -> "Settings":
        """Return the settings in options or a config file, where None stands for the default."""
        refuse_unknown_keys(values, SETTINGS)
        return cls(**{name: value for name, value in values.items() if value is not None})

    def to_record(self) -> dict[str, Any]:
        """Return the settings as JSON values."""
        paths = {name: str(value) for name, value in vars(self).items() if isinstance(value, Path)}
        return vars(self) | paths | {"column": list(self.column)}


def option_name(setting: str) -> str:
    """Return the command-line option of a setting, such as `--window-days`."""
    return "--" + setting.replace("_", "-")


SETTINGS = {setting.name: setting for setting in fields(Settings)}
DEFAULTS = Settings()

# The settings that each stage's result depends on.
READ_SETTINGS = ("brackets", "encoding", "column", "keep_newest")
TOKENISE_SETTINGS = (*READ_SETTINGS, "dictionary", "user_words")
PAIR_SETTINGS = ("window_days", "ignore_dates", "known_pairs")
SEARCH_SETTINGS = {"paper": PAIR_SETTINGS, "refined": (*PAIR_SETTINGS, "model")}
LABEL_SETTINGS = {"paper": ("link_threshold", "insert_threshold"), "refined": ("model",)}
