"""The shipped model: `python -m benchmarks.recipe DATA NHK -o MODEL`."""

import os
from dataclasses import dataclass
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import click

from corpus_builder.files.pairs import read_pairs
from corpus_builder.records import Pair
from corpus_builder.refined.model import SHIPPED, save_model
from corpus_builder.refined.training.lexicon import read_rewrites
from corpus_builder.refined.training.trainer import Trainer
from corpus_builder.settings import Settings

CREDIT = (
    "Model-labelled links on NHK News Web and News Web Easy (copyright NHK; pairs by NHK), on"
    " JADOS Wikipedia (Nagai, Oka and Komachi 2024, CC BY-SA 4.0) and on model-written rewrites of"
    " Japanese Wikinews (CC BY 2.5). Paraphrases also from SNOW T15 (Maruyama and Yamamoto 2018)"
    " and T23 (Katsuta and Yamamoto 2018), CC BY 4.0."
)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@dataclass(frozen=True)
class Data:
    annotated: dict[str, list[Pair]]
    """By the name of each set. MATCHA is only ever measured on."""
    trainer: Trainer

    @classmethod
    def load(cls, data: Path, nhk: Path) -> "Data":
        folders = {"nhk": nhk} | {name: data / name for name in ("news", "wikipedia", "matcha")}
        annotated = {name: read_pairs(folder / "pairs.jsonl") for name, folder in folders.items()}
        trainer = Trainer.prepare(
            [pair for name, pairs in annotated.items() if name != "matcha" for pair in pairs],
            Settings(known_pairs=nhk / "true_pairs.jsonl"),
            sources=[nhk / "source.jsonl", data / "news" / "source"],
            targets=[nhk / "target.jsonl", data / "news" / "target"],
            rewrites=[r for path in sorted(data.glob("snow/*.tsv")) for r in read_rewrites(path)],
            from_scratch=True,
        )
        return cls(annotated, trainer)


@click.command()
@click.argument("data", type=FOLDER)
@click.argument("nhk", type=FOLDER)
@click.option("-o", "--output", type=click.Path(path_type=Path), default=SHIPPED)
def main(data: Path, nhk: Path, output: Path) -> None:
    save_model(output, Data.load(data, nhk).trainer.fit(CREDIT))


if __name__ == "__main__":
    main()
