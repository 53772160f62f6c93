"""The features that a new linker is fitted on. Each kind of term costs time in every run."""

from corpus_builder.refined.linking import features

_KINDS = "kanji", "bigram", "paraphrase", "reading", "quantity", "predicate", "name", "word"
_OF_BOTH = (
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
_OF_TARGET = ("target length", "target commas", "first target")

OF_CELLS = (*features.OF_TEXTS, *(f"{k}: {m}" for k in _KINDS for m in features.OVERLAP))
OF_SOURCES = (
    *OF_CELLS,
    *features.OF_LINKS,
    *(f"{kind}: {measure}" for kind in _KINDS for measure in features.LEFTOVERS),
)
OF_MERGES = (
    *(f"{role}'s {name}" for role in ("first", "second") for name in _OF_BOTH),
    *(f"first's {name}" for name in OF_SOURCES if name.startswith("pair's") or name in _OF_TARGET),
    *(
        f"{kind}: {measure} added by {role}"
        for kind in _KINDS
        for measure in ("weight", "share")
        for role in ("first", "second")
    ),
    "comes next",
    "comes just before",
    "comes later",
    "distance",
)
