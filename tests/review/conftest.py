import subprocess
import sys

import pytest

from tests.samples import EXAMPLE_OPTIONS, write_records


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
            {"links": [[1, 1], [2, 1]], "confidence": 0.3},
        ),
    ]
    return [
        {
            "id": f"s{n}-t{n}",
            "similarity": 0.8,
            "source": {"id": f"s{n}", "date": "2019-04-03", "title": "見出し", "sentences": source},
            "target": {"id": f"t{n}", "date": "2019-04-04", "title": f"題{n}", "sentences": target},
            "inserted": [],
            "checked": False,
            **labels,
        }
        for n, (source, target, labels) in enumerate(texts, 1)
    ]


@pytest.fixture
def write(tmp_path):
    return lambda name, records: write_records(tmp_path / name, records)


@pytest.fixture
def build(cli, write, tmp_path):
    """Make a review page of some records, and return its path."""

    def build(records, *options, name="review"):
        page = tmp_path / f"{name}.html"
        cli("review", write(f"{name}.jsonl", records), "-o", page, "--force", *options)
        return page

    return build


@pytest.fixture(scope="session")
def run_workflow():
    def run(out, *options):
        command = [sys.executable, "-m", "corpus_builder", "run", "--cores", "1", "--out", out]
        subprocess.run([*command, *options], check=True)

    return run


@pytest.fixture(scope="session")
def paper_options():
    """The example, with a cut-off that some of its pairs miss."""
    return *EXAMPLE_OPTIONS, "--methods", "paper"


@pytest.fixture(scope="session")
def paper_run(run_workflow, paper_options, tmp_path_factory):
    """A finished run's folder. Copy it to change it."""
    out = tmp_path_factory.mktemp("run") / "results"
    run_workflow(out, *paper_options)
    return out
