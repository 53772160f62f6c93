"""Time the review page in headless browsers.

Each pair has three more candidates, all different articles. They are drawn from the example's
sentences, at the paper's mean article lengths. Opening runs from the start of the navigation to the
first frame after loading, and a reaction from the input event to the end of the next frame.
"""

import json
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import click
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver

from corpus_builder.files.pairs import implied_decision, pair_to_record, read_pairs
from corpus_builder.records import Alignment, Document, Pair
from corpus_builder.review.page import write_review_page
from tests.browsers import PROGRAMS, launch, missing_programs

REPEATS, OPENINGS, CANDIDATES = 10, 3, 4
STOPWATCH = """
const afterFrame = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
const timeFrom = start => window.elapsed = afterFrame().then(() => performance.now() - start);
for (const type of ["keydown", "click", "input"]) {
  addEventListener(type, event => timeFrom(event.timeStamp), true);
}
return timeFrom(0);
"""
SET_FILTER = """
const field = document.querySelector(`[name=${arguments[0]}]`);
field.value = arguments[1];
field.dispatchEvent(new Event("input", { bubbles: true }));
"""
LOADED = """
const notice = document.getElementById("notice");
const look = done => notice.firstChild ? done() : setTimeout(look, 50, done);
return new Promise(look);
"""


def make_candidates(count: int) -> list[list[Pair]]:
    example = read_pairs(Path(__file__).parents[2] / "annotations/example.jsonl")
    pool = [sentence for pair in example for sentence in pair.source.sentences]
    generator = random.Random(0)
    draw, score = generator.choice, lambda: round(generator.random(), 4)

    def document(id: str, size: int) -> Document:
        sentences = tuple(f"{draw(pool)[:-1]}、{draw(pool)}"[-52:] for _ in range(size))
        return Document(sentences, id, title=draw(example).target.title)

    def pair(source: Document, target: Document) -> Pair:
        links = tuple(sorted((generator.randint(1, 10), target) for target in range(1, 7)))
        doubt = tuple(round(score() ** 4, 4) for _ in links)
        alternatives = tuple((generator.randint(1, 10),) for _ in links)
        probabilities = tuple(score() for _ in links)
        alignment = Alignment(links, (), probabilities, score(), doubt, alternatives)
        name = f"{source.id}-{target.id}"
        return Pair(name, source, target, score(), score(), alignment=alignment)

    targets = (document(f"t{number}", 6) for number in range(count))
    return [
        [pair(document(f"s{rank}{target.id}", 10), target) for rank in range(CANDIDATES)]
        for target in targets
    ]


def time_opening(driver: WebDriver, page: Path, name: str) -> None:
    times = []
    for _ in range(OPENINGS):
        driver.get("about:blank")
        driver.get(page.as_uri())
        times.append(driver.execute_script(STOPWATCH))
    report(name, times)


def time_reactions(driver: WebDriver) -> None:
    def press(*keys: str) -> Callable[[int], None]:
        return lambda turn: ActionChains(driver).send_keys(keys[turn % len(keys)]).perform()

    def link(turn: int) -> None:
        for sentence in f"#source li:nth-child({turn % 3 + 1})", "#target li":
            driver.find_element(By.CSS_SELECTOR, sentence).click()

    def join(turn: int) -> None:
        ActionChains(driver).send_keys("n", Keys.ARROW_DOWN, "m").perform()

    def set_filter(name: str, *values: str) -> Callable[[int], None]:
        return lambda turn: driver.execute_script(SET_FILTER, name, values[turn % 2])

    actions = {
        "next pair": press("n"),
        "next doubt, or take its alternative": press(*"dt"),
        "other candidate": press(*"2341"),
        "link or unlink": link,
        "undo": press("u"),
        "join sentences": join,
        "accept": press("a"),
        "filter by operation": set_filter("operation", "merge", ""),
        "filter by disagreement": set_filter("disagreement", "corpus,links", ""),
        "filter by confidence": set_filter("most", "0.5", "1"),
        "change the order": set_filter("order", "random", "doubt"),
        "search": set_filter("text", "ラッコ", ""),
    }
    for name, act in actions.items():
        times = []
        for turn in range(REPEATS):
            act(turn)
            times.append(driver.execute_script("return window.elapsed"))
        report(name, times)


def report(name: str, times: list[float]) -> None:
    print(f"  {name}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


@click.command()
@click.option("--pairs", "count", default=5_000, show_default=True)
def main(count: int) -> None:
    """Time the review page's opening and reactions in headless browsers."""
    candidates = make_candidates(count)
    pairs = [ranking[0] for ranking in candidates]
    others = [replace(pair, alignment=Alignment(pair.links[1:])) for pair in pairs[::2]]
    print(f"{count:,} pairs, load average {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        page, decided = Path(folder, "review.html"), Path(folder, "decided.jsonl")
        start = time.perf_counter()
        write_review_page(page, pairs, compare=others, candidates=candidates)
        print(f"write: {time.perf_counter() - start:.2f} s, {page.stat().st_size / 1e6:.1f} MB")
        records = (
            pair_to_record(replace(pair, decisions=(implied_decision(pair),))) for pair in pairs
        )
        decided.write_text("".join(json.dumps(record) + "\n" for record in records))
        for browser in PROGRAMS:
            if missing := missing_programs(browser):
                print(f"{browser}: not on PATH: {', '.join(missing)}")
                continue
            with launch(browser) as driver:
                print(browser, driver.capabilities["browserVersion"])
                driver.set_window_size(1440, 900)
                time_opening(driver, page, "open")
                time_reactions(driver)
                driver.find_element(By.ID, "file").send_keys(str(decided))
                driver.execute_script(LOADED)
                time_opening(driver, page, "open with every pair decided")
