"""The mark for tests of what differs between browsers: storage, files, focus and the pointer."""

import pytest

from tests.browsers import PROGRAMS

in_both_browsers = pytest.mark.parametrize("browser", PROGRAMS, indirect=True)
