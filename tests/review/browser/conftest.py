"""Every test here runs in Chromium and in Firefox, each started once."""

import pytest

from benchmarks.browser import PROGRAMS, launch, missing_programs


@pytest.fixture(scope="session", params=PROGRAMS)
def browser(request):
    pytest.importorskip("selenium")
    if missing := missing_programs(request.param):
        pytest.skip(f"not on PATH: {', '.join(missing)}")
    return request.param


@pytest.fixture(scope="session")
def window(browser, tmp_path_factory):
    """A driver, and the folder that it downloads to. The colour scheme is dark."""
    downloads = tmp_path_factory.mktemp("downloads")
    with launch(browser, downloads, dark=True) as driver:
        driver.set_window_size(1280, 900)
        yield driver, downloads


@pytest.fixture
def tab(window, tmp_path):
    """What it saves collects in `tab.folder`, as in an annotator's folder of corrections."""
    from tests.review.browser.tab import Tab

    tab = Tab(*window, tmp_path / "corrections")
    yield tab
    try:
        tab.check()
    finally:
        tab.run("window.faults = []")
        tab.forget()
