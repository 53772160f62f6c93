"""What tests import without needing Selenium."""

import re

import pytest

from tests.browsers import PROGRAMS

in_both_browsers = pytest.mark.parametrize("browser", PROGRAMS, indirect=True)
"""Marks a test of what differs between browsers: storage, files, focus and the pointer."""


def scriptable(page):
    """Take the content security policy out of a page, which forbids `eval`, and return the page."""
    page.write_text(re.sub("<meta http-equiv.*", "", page.read_text("utf-8"), count=1), "utf-8")
    return page
