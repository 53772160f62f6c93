"""Time the review page in headless Chromium: `python -m benchmarks.review_page [PAIRS]`.

The pairs are drawn from the example's sentences, at the paper's mean article lengths. A reaction
runs from the input event to the end of the next frame.
"""

import os
import random
import shutil
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.browser import CHROMIUM_FLAGS
from corpus_builder.files.pairs import read_pairs
from corpus_builder.records import Alignment, Document, Pair
from corpus_builder.review.page import write_review_page

REPEATS = 10
STOPWATCH = """
const afterFrame = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
const timeFrom = start => window.elapsed = afterFrame().then(() => performance.now() - start);
addEventListener("load", () => timeFrom(0));
for (const type of ["keydown", "click", "input"]) {
  addEventListener(type, event => timeFrom(event.timeStamp), true);
}
"""


def make_pairs(count: int) -> list[Pair]:
    example = read_pairs(Path(__file__).parents[1] / "annotations/example.jsonl")
    pool = [sentence for pair in example for sentence in pair.source.sentences]
    generator = random.Random(0)

    def document(id: str, size: int) -> Document:
        draw = generator.choice
        sentences = tuple(f"{draw(pool)[:-1]}、{draw(pool)}"[-52:] for _ in range(size))
        return Document(sentences, id, title=draw(example).target.title)

    def pair(number: int) -> Pair:
        links = tuple(sorted((generator.randint(1, 10), target) for target in range(1, 7)))
        alignment = Alignment(links, confidence=generator.random())
        sides = document(f"s{number}", 10), document(f"t{number}", 6)
        return Pair(f"s{number}-t{number}", *sides, generator.random(), alignment=alignment)

    return [pair(number) for number in range(count)]


def time_reactions(tab: Page) -> None:
    def link(turn: int) -> None:
        tab.locator("#source li").nth(turn % 3).click()
        tab.locator("#target li").first.click()

    def choose(name: str, *values: str):
        return lambda turn: tab.select_option(f"[name={name}]", values[turn % 2])

    actions = {
        "next pair": lambda turn: tab.keyboard.press("n"),
        "link or unlink": link,
        "undo": lambda turn: tab.keyboard.press("u"),
        "accept": lambda turn: tab.keyboard.press("a"),
        "filter by operation": choose("operation", "merge", ""),
        "filter by disagreement": choose("disagreement", "any", ""),
        "filter by confidence": lambda turn: tab.fill("[name=most]", ["0.5", "1"][turn % 2]),
        "search": lambda turn: tab.fill("[name=text]", ["ラッコ", ""][turn % 2]),
    }
    for name, act in actions.items():
        times = []
        for turn in range(REPEATS):
            act(turn)
            times.append(tab.evaluate("window.elapsed"))
        print(f"{name}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


def main(count: int) -> None:
    pairs = make_pairs(count)
    others = [replace(pair, alignment=Alignment(pair.links[1:])) for pair in pairs[::2]]
    print(f"{count:,} pairs, load average {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page, start = Path(folder, "review.html"), time.perf_counter()
        write_review_page(page, pairs, others)
        print(f"write: {time.perf_counter() - start:.2f} s, {page.stat().st_size / 1e6:.1f} MB")
        chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        tab = browser.new_page(viewport={"width": 1440, "height": 900})
        tab.add_init_script(STOPWATCH)
        tab.goto(page.as_uri())
        print(f"open: {tab.evaluate('window.elapsed'):.0f} ms")
        time_reactions(tab)
        tab.evaluate(
            "decisions.change(PAIRS.map(pair => [pair, {...undecided(pair), verdict: 'accepted'}]))"
        )
        tab.reload()
        print(f"open with every pair decided: {tab.evaluate('window.elapsed'):.0f} ms")
        browser.close()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5_000)
