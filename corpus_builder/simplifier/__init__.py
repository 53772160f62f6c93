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

from corpus_builder.simplifier.dataset import Example as Example
from corpus_builder.simplifier.edits import Edit as Edit
from corpus_builder.simplifier.edits import Revision as Revision
from corpus_builder.simplifier.evaluation import Evaluation as Evaluation
from corpus_builder.simplifier.evaluation import evaluate as evaluate
from corpus_builder.simplifier.model import Simplifier as Simplifier
from corpus_builder.simplifier.model import load_model as load_model
from corpus_builder.simplifier.presets import PRESETS as PRESETS
from corpus_builder.simplifier.presets import Recipe as Recipe
from corpus_builder.simplifier.reading import read_documents as read_documents
from corpus_builder.simplifier.reading import read_examples as read_examples
from corpus_builder.simplifier.reading import read_sentences as read_sentences
from corpus_builder.simplifier.training.trainer import train as train
