"""Sentence simplification whose difficulty is the norm of a vector (Yanamoto et al.).

>>> model = train(read_examples("pairs.tsv"), "model", Recipe(minutes=20))
>>> model.simplify(["彼は故郷を去った。"], level=0.8)
"""

from importlib.util import find_spec

from corpus_builder.errors import UserError

if _missing := [name for name in ("torch", "tokenizers", "safetensors") if not find_spec(name)]:
    raise UserError(
        f"the simplifier needs {', '.join(_missing)}, from the extra corpus-builder[simplifier]",
        remedy='In a clone of corpus-builder, run: pip install ".[simplifier]"',
    )

from corpus_builder.simplifier.dataset import Example
from corpus_builder.simplifier.edits import Edit, Revision
from corpus_builder.simplifier.evaluation import Evaluation, evaluate
from corpus_builder.simplifier.model import Simplifier, load_model
from corpus_builder.simplifier.presets import PRESETS, Recipe
from corpus_builder.simplifier.reading import read_documents, read_examples, read_sentences
from corpus_builder.simplifier.training.trainer import train

__all__ = [
    "PRESETS",
    "Edit",
    "Evaluation",
    "Example",
    "Recipe",
    "Revision",
    "Simplifier",
    "evaluate",
    "load_model",
    "read_documents",
    "read_examples",
    "read_sentences",
    "train",
]
