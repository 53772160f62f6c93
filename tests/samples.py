"""Small model-written inputs for the tests of the pipeline."""

import json
import re
from dataclasses import replace
from pathlib import Path

from corpus_builder.files.pairs import implied_decision
from corpus_builder.workflow.config import EXAMPLE, EXAMPLE_ANNOTATIONS

ROOT = Path(__file__).parents[1]
SOURCE, TARGET, ANNOTATIONS = EXAMPLE / "source", EXAMPLE / "target", EXAMPLE_ANNOTATIONS
EXAMPLE_OPTIONS = "--source", SOURCE, "--target", TARGET

WHALE = "港の近くで大きなクジラの化石が見つかった。博物館が発掘を進め、来年の春に展示する。"
BUS = "山あいの町で自動運転のバスが走り始めた。運賃は無料で、役場と病院を結ぶ。"

_WIDE = str.maketrans("0123456789S", "０１２３４５６７８９Ｓ")


def record(number, *paragraphs, title="見出し", extra=""):
    """One record in the discs' format."""
    head = f"＼ＩＤ＼０００１\n＼Ｃ０＼{number.translate(_WIDE)}\n＼ＡＤ＼４１\n"
    head += f"{extra}＼Ｔ１＼{title}\n"
    return head + "".join(f"＼Ｔ２＼　{paragraph}\n" for paragraph in paragraphs)


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding) if isinstance(text, str) else text)
    return path


def write_records(path, records):
    return write(path, "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records))


def read_records(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def pair_record(sources, targets, **others):
    return {"source": {"sentences": sources}, "target": {"sentences": targets}, **others}


def with_verdict(pair, verdict="accept", by="person"):
    """The pair as a record that says "checked", "rejected" or "labelled_by" gives it."""
    return replace(pair, decisions=(implied_decision(pair, verdict, by),) if verdict else ())


def without_doubt(path):
    """Return a corpus's text without the keys that releases before 0.3.0 did not write."""
    added = r'"doubt":\[[^]]*],"alternatives":\[[][0-9,]*],'
    return re.sub(added, "", Path(path).read_text("utf-8"))
