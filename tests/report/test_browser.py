"""The page as Chromium lays it out, with the numbers of eight years of newspapers."""

import json
import re
from dataclasses import replace

import pytest

from corpus_builder.evaluation.comparing import evaluate
from corpus_builder.evaluation.quality import corpus_quality
from corpus_builder.files.jsonl import write_json
from corpus_builder.report.page import write_report
from tests.browsers import launch, missing_programs
from tests.report.pairs import PAIRS, pair, replace_corpus

pytestmark = pytest.mark.skipif(
    bool(missing := missing_programs("chromium")), reason=f"not installed: {missing}"
)

A4_WITHIN_MARGINS = round((210 - 2 * 14) / 25.4 * 96)
FAULTS = """
const page = document.documentElement, faults = [];
if (page.scrollWidth > page.clientWidth) faults.push("the page scrolls sideways");
for (const element of document.querySelectorAll("table, svg")) {
  const box = element.getBoundingClientRect(), name = element.textContent.trim().slice(0, 60);
  const tracks = getComputedStyle(element.parentElement).gridTemplateColumns;
  const room = parseFloat(tracks) || element.parentElement.clientWidth;
  if (box.width > room + 1 || box.right > page.clientWidth) faults.push(`too wide: ${name}`);
}
for (const heading of document.querySelectorAll("thead th")) {
  for (const word of heading.firstChild.textContent.matchAll(/\\w+/g)) {
    const range = new Range();
    range.setStart(heading.firstChild, word.index);
    range.setEnd(heading.firstChild, word.index + word[0].length);
    if (range.getClientRects().length > 1) faults.push(`broken: ${word[0]}`);
  }
}
for (const text of document.querySelectorAll("th, td, small, svg text")) {
  const size = parseFloat(getComputedStyle(text).fontSize) * (text.getCTM?.().a ?? 1);
  if (size < 11) faults.push(`too small: ${text.textContent}`);
}
return faults;
"""
COLOURS = "const s = getComputedStyle(document.body); return [s.backgroundColor, s.color]"


@pytest.fixture(scope="module")
def chromium():
    with launch("chromium") as driver:
        yield driver


@pytest.fixture
def show(chromium, folder):
    harder = replace(pair(f"https://example.com/{'x' * 90}", [3], [5], 1, [], [1]), borrowed=())
    for method in "paper", "refined":
        replace_corpus(folder, method, [*PAIRS, harder])
        write_json(folder / method / "agreement.json", evaluate(PAIRS).to_record())
        doubtful = [replace(p, alignment=replace(p.alignment, doubt=(0.3, 0.1))) for p in PAIRS[1:]]
        write_json(folder / method / "quality.json", corpus_quality(doubtful).to_record())
    run = json.loads((folder / "settings.json").read_text("utf-8"))
    run["inputs"]["annotations"] = ["a" * 80]
    write_json(folder / "settings.json", run)
    page = write_report(folder)
    page.write_text(re.sub(r">[\d,]+</td>", ">888,888</td>", page.read_text("utf-8")), "utf-8")

    def show(width, media="screen", scheme="light"):
        metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": True}
        chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        chromium.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"media": media, "features": features}
        )
        chromium.get(page.as_uri())
        return chromium

    return show


@pytest.mark.parametrize(
    "width, media",
    [(320, "screen"), (700, "screen"), (1280, "screen"), (A4_WITHIN_MARGINS, "print")],
)
def test_no_table_is_cut_or_too_small_to_read(show, width, media):
    page = show(width, media)
    assert page.execute_script("return document.querySelectorAll('table').length") > 20
    assert page.execute_script(FAULTS) == []


@pytest.mark.parametrize(
    "media, scheme, dark",
    [("screen", "light", False), ("screen", "dark", True), ("print", "dark", False)],
)
def test_only_a_dark_screen_is_dark(show, media, scheme, dark):
    colours = show(800, media, scheme).execute_script(COLOURS)
    page, ink = (int(re.search(r"\d+", colour)[0]) for colour in colours)
    assert (ink - page if dark else page - ink) > 150
