"""The recipe of the shipped refined model: `python -m recipes.shipped_model DATA NHK`.

docs/accuracy.md lists the files that the two folders must hold.
"""

from pathlib import Path

import click

import corpus_builder as cb
from corpus_builder.refined.model import SHIPPED
from corpus_builder.refined.training.lexicon import read_rewrites

TRAINING_SETS = "nhk", "news", "wikipedia"
CREDIT = (
    "Model-labelled links on NHK News Web and News Web Easy (copyright NHK; pairs by NHK), on"
    " JADOS Wikipedia (Nagai, Oka and Komachi 2024, CC BY-SA 4.0) and on model-written rewrites of"
    " Japanese Wikinews (CC BY 2.5). Paraphrases also from SNOW T15 (Maruyama and Yamamoto 2018)"
    " and T23 (Katsuta and Yamamoto 2018), CC BY 4.0."
)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


def read_set(name: str, data: Path, nhk: Path) -> list[cb.Pair]:
    """Return the annotated pairs of one data set."""
    return cb.read_pairs((nhk if name == "nhk" else data / name) / "pairs.jsonl")


def prepare_trainer(data: Path, nhk: Path) -> cb.Trainer:
    """Return a trainer with everything that the shipped model is fitted on."""
    return cb.Trainer.prepare(
        [pair for name in TRAINING_SETS for pair in read_set(name, data, nhk)],
        cb.Settings(known_pairs=nhk / "true_pairs.jsonl"),
        sources=[nhk / "source.jsonl", data / "news" / "source"],
        targets=[nhk / "target.jsonl", data / "news" / "target"],
        rewrites=[pair for path in sorted(data.glob("snow/*.tsv")) for pair in read_rewrites(path)],
        from_scratch=True,
    )


@click.command()
@click.argument("data", type=FOLDER)
@click.argument("nhk", type=FOLDER)
@click.option("-o", "--output", type=click.Path(path_type=Path), default=SHIPPED)
def main(data: Path, nhk: Path, output: Path) -> None:
    """Fit the shipped model, and write it into the package."""
    cb.save_model(output, prepare_trainer(data, nhk).fit(CREDIT))


if __name__ == "__main__":
    main()
