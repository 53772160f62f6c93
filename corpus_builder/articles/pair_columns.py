"""Which columns of a table of pairs hold the two sides."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from corpus_builder.articles.columns import (
    ARTICLE_NAMES,
    Names,
    chosen_columns,
    match_columns,
    missing_column,
    with_choices,
)
from corpus_builder.errors import UserError
from corpus_builder.files.tables import column_key

# Best first: beside `original`, a column called `source` more likely names a newspaper.
_SIDE_WORDS = {
    "source": "complex hard original difficult source src normal regular standard 原文 日本語原文"
    " 難解 難しい 難しい日本語 元 元の 通常 一般 平易化前 書き換え前 変換前 ソース",
    "target": "simple easy simplified target tgt simplification rewritten やさしい日本語 やさしい"
    " 易しい日本語 易しい 平易 平易な 簡単 簡単な 平易化 平易化後 書き換え 書き換え後 変換後"
    " ターゲット",
}
# These stand before or after a side's word, as in easy_title. A hyphen stands for the word alone.
_PART_WORDS = {
    "": "text body content article document doc version 本文 文 文章 文書 記事 版 テキスト -"
    " sentence sentences s texts versions",
    "_id": "id articleid 記事id 番号",
    "_date": "date 日付 掲載日",
    "_title": "title headline タイトル 見出し",
}
_PAIR_NAMES: Names = {
    "id": ("pairid", "ペアid", *ARTICLE_NAMES["id"]),
    "date": ARTICLE_NAMES["date"],
    "title": ARTICLE_NAMES["title"],
    **{
        side + part: [
            name.strip("-")
            for word, part_word in product(words.split(), part_words.split())
            for name in (word + part_word, part_word + word)
        ]
        for side, words in _SIDE_WORDS.items()
        for part, part_words in _PART_WORDS.items()
    },
}
_VERSION_MARK = re.compile(r"(?:v|level)?\d\d?$|(?<=..)[a-e]$")


@dataclass(frozen=True)
class PairColumns:
    fields: dict[str, str]
    """The column of each field but the simple text."""
    targets: tuple[str, ...]
    """One column for each simple version."""


@lru_cache(maxsize=16)
def pair_names(column: tuple[str, ...]) -> Names:
    return with_choices(_PAIR_NAMES, column)


def has_pair_columns(column: tuple[str, ...], keys: list[str]) -> bool:
    names = pair_names(column)
    has_source = any(key in names["source"] or key in ARTICLE_NAMES["text"] for key in keys)
    return has_source and any({key, _unmarked(key)} & {*names["target"]} for key in keys)


@lru_cache(maxsize=1 << 10)
def pair_columns(column: tuple[str, ...], header: tuple[str, ...]) -> PairColumns:
    names, keys = pair_names(column), {name: column_key(name) for name in header}
    for field in names:
        for chosen in filter(None, chosen_columns(column, field)):
            if column_key(chosen) not in keys.values():
                raise missing_column(field, header, chosen)
    fields = match_columns(names, header)
    fields.pop("target", None)
    plain_text = match_columns({"text": ARTICLE_NAMES["text"]}, header).get("text")
    if plain_text and plain_text not in chosen_columns(column, "target"):
        source = fields.setdefault("source", plain_text)
        if keys[source] in ("source", "ソース") and not chosen_columns(column, "source"):
            raise UserError(
                f"either {source} or {plain_text} may be the hard text",
                remedy="Name it with --column source=NAME.",
            )
    if "source" not in fields:
        raise missing_column("source", header)
    if not (targets := _target_columns(column, keys)):
        raise missing_column("target", header)
    return PairColumns(fields, targets)


def _target_columns(column: tuple[str, ...], keys: dict[str, str]) -> tuple[str, ...]:
    """Those that the user names, or else the best name with its versions: simple_1, simple_2."""
    if chosen := set(map(column_key, chosen_columns(column, "target"))):
        return tuple(name for name, key in keys.items() if key in chosen)
    stems = {*keys.values(), *map(_unmarked, keys.values())}
    best = next((stem for stem in pair_names(column)["target"] if stem in stems), None)
    return tuple(name for name, key in keys.items() if best in (key, _unmarked(key)))


def _unmarked(key: str) -> str:
    return _VERSION_MARK.sub("", key)
