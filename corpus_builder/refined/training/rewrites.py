"""Hard sentences with their simple versions, such as SNOW's, ready to be trained on."""

from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.files.tables import tab_separated_rows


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
