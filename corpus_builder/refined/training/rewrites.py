"""Hard sentences with their simple versions, such as SNOW's, ready to be trained on."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.files.tables import tab_separated_rows
from corpus_builder.records import Pair
from corpus_builder.refined.training.lexicon import WordChange, word_changes
from corpus_builder.refined.training.variations import joined, made_up_pair

_ASSEMBLED_DOCUMENTS = 300


@dataclass(frozen=True)
class Rewrites:
    changes: Sequence[WordChange]
    documents: Sequence[Pair]
    """Made up from the sentences. They are fitted on but never scored."""

    @classmethod
    def prepare(cls, sentences: Sequence[tuple[str, str]]) -> "Rewrites":
        return cls(word_changes(sentences), _assembled(sentences, _ASSEMBLED_DOCUMENTS))


def read_rewrites(path: Path, encoding: str | None = None) -> list[tuple[str, str]]:
    """Lines of hard<TAB>simple. Further columns, blank lines and # comments are ignored."""
    rewrites = []
    for number, cells in tab_separated_rows(path, encoding):
        hard, *others = map(str, cells)
        if not hard.startswith("#"):
            if not others:
                raise UserError("no tab", f"{path}:{number}", "Write hard<TAB>simple on each line.")
            rewrites.append((hard, others[0]))
    return rewrites


def _assembled(rewrites: Sequence[tuple[str, str]], count: int) -> list[Pair]:
    """Documents put together from sentence pairs, which teach rewording without merging."""
    chance = random.Random(0)
    usable = [(hard, simple) for hard, simple in rewrites if hard != simple and len(hard) >= 15]
    return [_assemble(usable, chance) for _ in range(min(count, len(usable) // 20))]


def _assemble(rewrites: list[tuple[str, str]], chance: random.Random) -> Pair:
    sources: list[str] = []
    targets: list[str] = []
    links = []
    for _ in range(chance.randint(5, 9)):
        clauses = chance.sample(rewrites, chance.choices([1, 2, 3], [3, 5, 2])[0])
        hard, simple = zip(*clauses, strict=True)
        fate = chance.choices(["insert", "delete", "split", "edit"], [6, 29, 20, 45])[0]
        if fate != "insert":
            sources.append(joined(hard))
        if fate != "delete":
            for sentence in simple if fate == "split" else [joined(simple)]:
                targets.append(sentence)
                if fate != "insert":
                    links.append((len(sources), len(targets)))
    return made_up_pair(sources, targets, links)
