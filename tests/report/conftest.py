from collections import Counter

import pytest

from corpus_builder.files.jsonl import write_json
from corpus_builder.files.pairs import write_pairs
from corpus_builder.settings import DEFAULTS
from corpus_builder.summary import Summary
from tests.report.pairs import PAIRS

HOME = "/home/山田 太郎/毎日 (2019)"


@pytest.fixture
def folder(tmp_path):
    """A workflow folder in which the paper's method found nothing and the refined one two pairs."""
    run = {
        "methods": ["paper", "refined"],
        "settings": DEFAULTS.to_record() | {"user_words": f"{HOME}/<b>words.txt"},
        "inputs": {
            "source": [f"{HOME}/mai2019.txt"],
            "target": [f"{HOME}/sho/"],
            "annotations": [],
            "reference": [],
        },
        "pair_by": None,
        "digests": {},
        "example": False,
        "versions": {"corpus-builder": "0.1.0"},
        "dictionary": f"custom, {HOME}/neologd",
    }
    write_json(tmp_path / "settings.json", run)
    notes = [f"warning: {HOME}/mai2019.txt:7: 秘"]
    summaries = {
        "source": Summary("source", "articles", 1200, Counter({"body withheld": 3}), notes),
        "target": Summary("target", "articles", 8, details={"readings_removed": 1234}),
        "measured_on": Summary("annotations", "pairs", 2),
    }
    for method, pairs in ("paper", []), ("refined", PAIRS):
        write_pairs(tmp_path / method / "corpus.jsonl", pairs)
        curve = [[step / 20, 8 if step < 5 else len(pairs)] for step in range(21)]
        details = {"score": "similarity", "threshold": 0.75, "yield": curve}
        dropped = Counter({"below the threshold": 8 - len(pairs)})
        summaries[f"{method}-pairs"] = Summary("pairs", "targets", len(pairs), dropped, [], details)
        for stage in "labels", "corrections":
            summaries[f"{method}-{stage}"] = Summary(stage, "pairs", len(pairs))
    for name, summary in summaries.items():
        write_json(tmp_path / f"summaries/{name}.json", summary.to_record())
    return tmp_path
