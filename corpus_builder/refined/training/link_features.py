"""The features that a new linker is fitted on. Each kind of term costs time in every run."""

from collections.abc import Iterable

from corpus_builder.refined.linking.features import LEFTOVERS, OF_LINKS, OF_TEXTS, OVERLAP

_FIRST_KINDS = (
    "kanji",
    "bigram",
    "bigram beyond title",
    "6-gram",
    "reading",
    "word",
    "paraphrase",
    "quantity",
)
_KINDS = *_FIRST_KINDS, "word pair", "name", "predicate"
_COVERING_KINDS = "kanji", "bigram", "word", "word pair", "paraphrase"
_ROLES = "first", "second"
_OF_TARGET = "target length", "target commas", "first target"
_OF_EACH_SOURCE = (
    "link",
    "score",
    "other targets",
    "source length",
    "source number",
    "first source",
    "crosses best links",
    "link at +0 -1",
    "link at +0 +1",
    "source continues",
    "source quotes",
    "paraphrase: left in source",
    "paraphrase: share of source",
    "bigram: share of source",
)


def _each(kinds: Iterable[str], measures: Iterable[str]) -> list[str]:
    return [f"{kind}: {measure}" for kind in kinds for measure in measures]


def _added(*amounts: str) -> list[str]:
    return [f"{amount} added by {role}" for amount in amounts for role in _ROLES]


OF_CELLS = [*OF_TEXTS, *_each(_FIRST_KINDS, OVERLAP)]
OF_SOURCES = [*OF_TEXTS, *OF_LINKS, *_each(_KINDS, OVERLAP), *_each(_KINDS, LEFTOVERS)]
OF_MERGES = [
    *(f"{role}'s {name}" for role in _ROLES for name in _OF_EACH_SOURCE),
    *(f"first's {name}" for name in OF_SOURCES if name.startswith("pair's") or name in _OF_TARGET),
    *_each(_KINDS, _added("weight", "share")),
    *_each(_COVERING_KINDS, _added("share of the rest", "rest not")),
    "comes next",
    "comes just before",
    "comes later",
    "distance",
]
