import re
import shutil

import pytest

from tests.samples import ROOT


@pytest.mark.parametrize(
    "page, printed", [("report.md", "Readability"), ("sari.md", "first 3 sentences")]
)
def test_the_python_example_runs(tmp_path, monkeypatch, capsys, page, printed):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "tests/released/0.1.0/corpus.jsonl", tmp_path)
    [program] = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"))
    exec(program, {})
    assert printed in capsys.readouterr().out
