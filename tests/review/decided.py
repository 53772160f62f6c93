"""Annotation records, as a review page saves them."""

from itertools import count

_numbers = count(1)


def decided(record, annotator, verdict="accept", replaces=(), by="person", **changes):
    """A new decision on the pair `record`, on top of the annotation records in `replaces`."""
    decision = {
        "format": 1,
        "id": f"{next(_numbers):016x}",
        "verdict": verdict,
        "by": by,
        "annotator": annotator,
        "at": "2026-04-02T06:30:00Z",
        "started_from": "refined",
        "replaces": [earlier["decisions"][0]["id"] for earlier in replaces],
    }
    said = {"accept": ("links", "inserted")}.get(verdict, ())
    pair = {key: (record | changes)[key] for key in ("id", "source", "target", *said)}
    return pair | {"decisions": [decision]} | ({"rejected": True} if verdict == "reject" else {})


def unnamed(record, **changes):
    """A decision as 0.1.0 saved it."""
    return {key: record[key] for key in ("id", "source", "target", "links", "inserted")} | changes


def with_other_source(record):
    sentences = ["青波市の花火大会は３日にあった。", "清掃は翌日に行われた。"]
    source = {"id": "s9", "title": "続報", "sentences": sentences}
    return record | {"id": f"s9-{record['target']['id']}", "source": source, "links": [[1, 1]]}
