"""The tutorial's commands run from an installed package, and print what the page shows."""

import os
import re
import shlex
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.samples import ROOT


def steps(page):
    """Return each command of a page with the output that is shown below it."""
    text = (ROOT / page).read_text("utf-8")
    return re.findall(r"(?ms)^\$ corpus-builder ([^\n]*)\n(.*?)(?=^```|^\$ )", text)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment of a process that imports the package from its wheel, not the checkout."""
    folder = tmp_path_factory.mktemp("site-packages")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    environment = os.environ | {"PYTHONPATH": str(folder)}
    code = "from corpus_builder.workflow import config; print(config.WORKFLOW_FOLDER)"
    assert python("-c", code, cwd=folder.parent, env=environment).startswith(str(folder))
    return environment


def python(*arguments, **options):
    """Run Python, and return both of its outputs in the order in which they came."""
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    result = subprocess.run([sys.executable, "-u", *arguments], **streams, **options)
    assert result.returncode == 0, result.stdout
    return result.stdout


def test_each_step_prints_what_the_tutorial_shows(installed, tmp_path):
    tutorial = steps("docs/tutorial.md")
    assert 5 < len(tutorial) <= 10
    tutorial[2:2] = steps("README.md")  # The README shows the corpus before any correction.
    for command, shown in tutorial:
        printed = python("-m", "corpus_builder", *shlex.split(command), cwd=tmp_path, env=installed)
        position = 0
        for piece in map(str.strip, shown.split("…")):
            assert piece in printed[position:], f"{command} printed:\n{printed}"
            position = printed.index(piece, position) + len(piece)


def test_the_japanese_quick_start_takes_the_same_path():
    page = (ROOT / "docs/quickstart.ja.md").read_text("utf-8")
    commands = re.findall(r"(?m)^corpus-builder ([a-z].*)", page)
    tutorial = [command for command, _ in steps("docs/tutorial.md")]
    assert commands[: len(tutorial)] == tutorial
