"""Tests run in Chromium, and those marked `in_both_browsers` in Firefox too. Each starts once."""

from contextlib import ExitStack
from functools import cache

import pytest

import corpus_builder as cb
from corpus_builder.files.pairs import pair_from_record
from tests.browsers import launch, missing_programs
from tests.samples import write_records


@pytest.fixture
def browser(request):
    pytest.importorskip("selenium")
    name = getattr(request, "param", "chromium")
    if missing := missing_programs(name):
        pytest.skip(f"not on PATH: {', '.join(missing)}")
    return name


@pytest.fixture(scope="session")
def window_of(tmp_path_factory):
    """Return a browser's driver and the folder that it downloads to. The colour scheme is dark."""
    with ExitStack() as drivers:

        @cache
        def window_of(browser):
            downloads = tmp_path_factory.mktemp("downloads")
            driver = drivers.enter_context(launch(browser, downloads, dark=True))
            driver.set_window_size(1280, 900)
            return driver, downloads

        yield window_of


@pytest.fixture
def tab(window_of, browser, tmp_path):
    """A tab whose saved files collect in `tab.folder`, as in an annotator's corrections."""
    from tests.review.browser.tab import Tab

    tab = Tab(*window_of(browser), tmp_path / "corrections")
    yield tab
    try:
        tab.check()
    finally:
        tab.run("window.faults = []")
        tab.forget()


@pytest.fixture
def outcome(tab, records):
    """Return, by id, the pairs that a rerun with everything in the folder would give."""

    def outcome():
        annotations = cb.read_annotations(tab.folder)
        pairs = cb.apply_corrections(map(pair_from_record, records), annotations)
        return {pair.id: pair for pair in pairs}

    return outcome


@pytest.fixture
def next_round(build, tab, records):
    """Add annotations to the folder, and open a page of it."""

    def next_round(*annotations):
        if annotations:
            write_records(tab.folder / "earlier.jsonl", annotations)
        tab.open(build(records, "--annotations", tab.folder))

    return next_round
