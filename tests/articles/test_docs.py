import re

from tests.samples import BUS, ROOT, WHALE, write


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "hard" / "a.txt", WHALE + BUS)
    write(tmp_path / "easy" / "a.txt", BUS)
    write(tmp_path / "pairs.csv", f"hard,easy\n{WHALE}{BUS},{BUS}")
    page = (ROOT / "docs/input.md").read_text("utf-8")
    exec(re.findall(r"(?s)```python\n(.*?)```", page)[0], names := {})
    assert [pair.id for pair in names["by_name"]] == ["a"]
    assert names["corpus"][0].links == ((3, 1), (4, 2))
