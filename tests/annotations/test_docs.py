import re
import shutil

from tests.samples import ROOT


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "tests/released/0.1.0/corpus.jsonl", tmp_path)
    [program] = re.findall(
        r"(?s)```python\n(.*?)```", (ROOT / "docs/annotation.md").read_text("utf-8")
    )
    exec(program, names := {})
    assert (names["annotations"], names["corrected"]) == ([], names["corpus"])
