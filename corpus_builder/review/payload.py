"""Items to the JSON that the page's scripts read."""

from collections.abc import Mapping
from typing import Any

import orjson

from corpus_builder.annotations.decisions import first_start, labelling_method
from corpus_builder.annotations.lookup import lined_up
from corpus_builder.digests import articles_digest, content_id
from corpus_builder.files.pairs import decision_to_record, pair_to_record
from corpus_builder.records import Decision, Document, Pair
from corpus_builder.review.differences import as_decided, difference, differences
from corpus_builder.review.items import Item, Option

Record = dict[str, Any]
_SHOWN = ("id", "similarity", "probability", "confidence", "link_probabilities")
_DESCRIBED = ("id", "verdict", "by", "annotator", "at", "started_from", "replaces")


class Payload:
    """Articles are stored apart, each once, so that the page parses only those that it shows."""

    def __init__(self, lenders: Mapping[str, Document], comparing: bool) -> None:
        self.articles: dict[bytes, int] = {}
        self._lenders, self._comparing = lenders, comparing

    def item(self, item: Item) -> Record:
        pairs = [self._pair(option) for option in item.options]
        kinds = differences(item, self._comparing)
        for kind in "absent", "other source":
            if ("corpus", kind) in kinds:
                pairs[0].setdefault("compared", {"kind": kind})
        # Records that name no decision are about pairs that were in a corpus.
        for option, pair in zip(item.options, pairs, strict=True):
            if pair is pairs[0] or option.earlier:
                pair["digest"] = articles_digest(option.pair.source, option.pair.target)
        earlier = [
            {"pair": pair["key"], **_decision(decision, option.pair)}
            for option, pair in zip(item.options, pairs, strict=True)
            for decision in option.earlier
        ]
        return {"place": item.place, "pairs": pairs, "earlier": earlier, "differences": kinds}

    def _pair(self, option: Option) -> Record:
        pair = option.pair
        record = pair_to_record(pair)
        annotated = option.earlier and pair.alignment and not option.automatic
        shown = {
            **{name: record[name] for name in _SHOWN if name in record},
            # 0.1.0's pages stored decisions under this key too.
            "key": content_id([pair.id, pair.source.sentences, pair.target.sentences]),
            "source": self._article(record["source"]),
            "target": self._article(record["target"]),
            "sizes": [len(pair.source.sentences), len(pair.target.sentences)],
            "links": pair.links,
            "inserted": pair.inserted,
            "started_from": first_start(option.earlier) if annotated else labelling_method(pair),
        }
        if option.automatic and option.earlier and pair.alignment:
            shown["automatic"] = True
        if pair.borrowed:
            shown["borrowed"] = [self._borrowed(*entry) for entry in pair.borrowed]
        if other := option.compared:
            if other.alignment and not other.rejected:
                shown["compared"] = _labelling(other, pair) | {
                    "started_from": labelling_method(other)
                }
            elif kind := difference(pair, other):
                shown["compared"] = {"kind": kind}
        return shown

    def _borrowed(self, number: int, article_id: str) -> Record:
        record: Record = {"number": number, "id": article_id}
        if lender := self._lenders.get(article_id):
            article = {"title": lender.title, "date": lender.date, "sentences": lender.sentences}
            record["article"] = self._article(article)
        return record

    def _article(self, record: Record) -> int:
        return self.articles.setdefault(orjson.dumps(record), len(self.articles))


def _decision(decision: Decision, pair: Pair) -> Record:
    record = decision_to_record(decision, pair)
    labelling = _labelling(as_decided(pair, decision), pair) if decision.alignment else {}
    return {name: record.get(name) for name in _DESCRIBED} | labelling


def _labelling(other: Pair, pair: Pair) -> Record:
    """The links of `other`, with its sentences if they do not count those of `pair`."""
    record: Record = {"links": other.links, "inserted": other.inserted}
    if not lined_up(other, pair):
        record["sentences"] = {"source": other.source.sentences, "target": other.target.sentences}
    return record
