"""Every command and the Python API on some dumps."""

import contextlib
import shlex
import sys
import tempfile
from itertools import islice
from pathlib import Path

import click

from benchmarks.speed.timing import CLI, EXISTING, measure
from corpus_builder.files.jsonl import read_jsonl, write_jsonl

SIDES = "--source source --target target"
COMMANDS = {
    "--help": "--help",
    "run": f"run {SIDES} --out out",
    "run, nothing to do": f"run {SIDES} --out out",
    "load": "load source -o articles.jsonl",
    "align-articles": f"align-articles {SIDES} -o paper.jsonl",
    "align-articles, refined": f"align-articles {SIDES} -o pairs.jsonl --method refined",
    "select-pairs": "select-pairs pairs.candidates.jsonl --threshold 0.9 -o fewer.jsonl",
    "align-sentences": "align-sentences pairs.jsonl -o aligned.jsonl",
    "label-ops": "label-ops aligned.jsonl -o labelled.jsonl",
    "label-ops, refined": "label-ops pairs.jsonl -o corpus.jsonl --method refined",
    "evaluate": "evaluate annotated.jsonl --predicted labelled.jsonl",
    "sample": "sample corpus.jsonl --strategy random --size 200 -o sample.jsonl",
    "train": "train annotated.jsonl -o model.json",
    "export xlsx": "export corpus.jsonl -o sheet.xlsx",
    "export from xlsx": "export sheet.xlsx -o back.jsonl",
    "export parquet": "export corpus.jsonl -o corpus.parquet",
    "export parallel": "export corpus.jsonl --format parallel -o parallel",
    "export jados": "export corpus.jsonl --format jados -o jados.json",
    "import-jados": f"import-jados jados.json {SIDES} -o restored.jsonl",
    "export lexicon": "export corpus.jsonl --format lexicon -o lexicon.tsv",
    "export examples": "export corpus.jsonl --format examples -o examples.jsonl",
    "sari": "sari --split examples.jsonl",
    "show": "show corpus.jsonl --search 日本",
    "review": "review out -o review.html",
    "report": "report out",
    "stats": "stats corpus.jsonl -o statistics",
    "release": "release corpus.jsonl -o v1 --without-text",
    "restore": f"restore v1 {SIDES} -o restored",
}
LIBRARY = """
import corpus_builder as cb
selection = cb.align_articles("source", "target", "refined", cores=None)
cb.label_pairs(selection.pairs, "refined", cores=None)
"""


def annotate(corpus: Path, annotations: Path) -> None:
    """Write the first 200 pairs as annotations, marked as the model-labelled pairs they are."""
    records = (record for _, record in islice(read_jsonl(corpus), 200))
    keys = "id", "source", "target", "links", "inserted"
    write_jsonl(
        annotations, ({key: r[key] for key in keys} | {"labelled_by": "model"} for r in records)
    )


@click.command()
@click.argument("dumps", type=EXISTING)
def main(dumps: Path) -> None:
    """Time every command and the Python API. DUMPS holds the folders source and target."""
    commands = {name: [*CLI, *shlex.split(arguments)] for name, arguments in COMMANDS.items()}
    commands["Python API, refined"] = [sys.executable, "-c", LIBRARY]
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for side in "source", "target":
            Path(side).symlink_to(dumps / side)
        for name, command in commands.items():
            if name == "evaluate":
                annotate(Path("corpus.jsonl"), Path("annotated.jsonl"))
            cost = measure(*command)
            print(f"{name:28}{cost.seconds:8.2f} s{cost.megabytes:7} MB", flush=True)
