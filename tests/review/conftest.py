import json
import shutil

import pytest

from benchmarks.browser import CHROMIUM_FLAGS


@pytest.fixture
def records():
    """Three labelled pairs. The first has a wrong link: source 3 belongs with target 2."""
    texts = [
        (
            [
                "青波市で３日、花火大会が開催された。",
                "来場者は五万人だった。",
                "翌日は清掃を実施した。",
            ],
            ["青波市で3日、花火大会がありました。", "次の日は、そうじをしました。"],
            {"links": [[1, 1], [2, 2]], "link_probabilities": [0.99, 0.55], "confidence": 0.55},
        ),
        (
            ["雨が降り、川があふれた。"],
            ["雨が降りました。", "川があふれました。", "気をつけましょう。"],
            {"links": [[1, 1], [1, 2]], "inserted": [3], "confidence": 0.95},
        ),
        (
            ["駅ができた。", "名前は霧野駅。"],
            ["霧野駅ができました。"],
            {"links": [[1, 1], [2, 1]], "confidence": 0.3, "labelled_by": "model"},
        ),
    ]
    return [
        {
            "id": f"s{n}-t{n}",
            "similarity": 0.8,
            "source": {"id": f"s{n}", "date": "2019-04-03", "title": "見出し", "sentences": source},
            "target": {"id": f"t{n}", "date": "2019-04-04", "title": f"題{n}", "sentences": target},
            "inserted": [],
            **labels,
        }
        for n, (source, target, labels) in enumerate(texts, 1)
    ]


@pytest.fixture
def write(tmp_path):
    def write(name, records):
        lines = [json.dumps(record, ensure_ascii=False) + "\n" for record in records]
        (tmp_path / name).write_text("".join(lines), "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def build(cli, write, tmp_path):
    """Make a review page of some records, and return its path."""

    def build(records, *options, name="review"):
        page = tmp_path / f"{name}.html"
        cli("review", write(f"{name}.jsonl", records), "-o", page, *options)
        return page

    return build


@pytest.fixture(scope="module")
def browser():
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if not executable:
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def open_tab(browser):
    """Open pages in tabs of one fresh profile. Any error or network request fails the test."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, offline=True)
    context.set_default_timeout(15_000)
    faults = []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("request", lambda it: it.url.startswith("file:") or faults.append(it.url))

    def open_tab(path, first_script=None):
        tab = context.new_page()
        if first_script:
            tab.add_init_script(first_script)
        tab.goto(path.as_uri())
        return tab

    yield open_tab
    context.close()
    assert not faults
