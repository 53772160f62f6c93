"""Hard sentences with their simple versions, such as SNOW's, ready to be trained on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.files.decoding import read_lines
from corpus_builder.records import Pair
from corpus_builder.refined.training.lexicon import WordChange, word_changes
from corpus_builder.refined.training.variations import assembled

_ASSEMBLED_DOCUMENTS = 300


@dataclass(frozen=True)
class Rewrites:
    changes: Sequence[WordChange]
    documents: Sequence[Pair]
    """Made up from the sentences. They are fitted on but never scored."""

    @classmethod
    def prepare(cls, sentences: Sequence[tuple[str, str]]) -> "Rewrites":
        return cls(word_changes(sentences), assembled(sentences, _ASSEMBLED_DOCUMENTS))


def read_rewrites(path: Path) -> list[tuple[str, str]]:
    """Lines of hard<TAB>simple. Further columns, blank lines and # comments are ignored."""
    rewrites = []
    for number, line in enumerate(read_lines(path), 1):
        if line.strip() and not line.startswith("#"):
            if len(cells := line.split("\t")) < 2:
                raise UserError("no tab", f"{path}:{number}", "Write hard<TAB>simple on each line.")
            rewrites.append((cells[0], cells[1]))
    return rewrites
