"""The manual's Python examples run, and its links lead somewhere."""

import re
import shutil
from pathlib import Path

import pytest

from tests.samples import ANNOTATIONS, BUS, ROOT, SOURCE, TARGET, WHALE, read_records, write

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.fixture
def run_examples(tmp_path, monkeypatch):
    """Run a page's examples among the files that they name, and return their variables."""
    monkeypatch.chdir(tmp_path)
    for name, path in {"mainichi": SOURCE, "maisho": TARGET, "checked.jsonl": ANNOTATIONS}.items():
        Path(name).symlink_to(path)
    shutil.copy(ROOT / "tests/released/0.1.0/corpus.jsonl", tmp_path)
    write(Path("hard/a.txt"), WHALE + BUS)
    write(Path("easy/a.txt"), BUS)
    write(Path("pairs.csv"), f"hard,easy\n{WHALE}{BUS},{BUS}")

    def run(page):
        examples = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"))
        exec("\n".join(examples), names := {})
        return names

    return run


def test_the_python_guide(run_examples):
    names = run_examples("python.md")
    assert len(names["adapted"]) == len(read_records(Path("corpus.jsonl"))) == 13


def test_input(run_examples):
    names = run_examples("input.md")
    assert [pair.id for pair in names["by_name"]] == ["a"]
    assert names["corpus"][0].links == ((3, 1), (4, 2))


def test_annotation(run_examples):
    names = run_examples("annotation.md")
    assert (names["annotations"], names["corrected"]) == ([], names["corpus"])


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("statistics.md", "Readability"),
        ("edits.md", "substitution およそ ぐらい"),
        ("sari.md", "first 3 sentences"),
        ("exports.md", "restore: read 13 pairs, kept 13"),
    ],
)
def test_what_examples_print(run_examples, capsys, page, printed):
    run_examples(page)
    assert printed in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
