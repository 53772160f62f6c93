"""The text that the corpus keeps."""

from typing import NamedTuple

from corpus_builder.settings import Brackets
from corpus_builder.text.brackets import remove_round_brackets
from corpus_builder.text.furigana import remove_furigana
from corpus_builder.text.lines import join_wrapped_lines, tidy_lines, unescape_breaks
from corpus_builder.text.markup import strip_markup


class Cleaned(NamedTuple):
    text: str
    readings_removed: int


def clean_text(text: str, brackets: Brackets = "furigana") -> str:
    """Remove markup, furigana, control characters, indents, blank lines and wrapping.

    Other round brackets hold ages and glosses, and stay unless `brackets` is "all". With "none",
    the readings stay too.
    """
    return clean(text, brackets).text


def clean(text: str, brackets: Brackets = "furigana", *, from_discs: bool = False) -> Cleaned:
    """`clean_text` with its count. The discs have no markup, and a paragraph to each line."""
    rubies = readings = 0
    if not from_discs:
        text, rubies = strip_markup(unescape_breaks(text), keep_readings=brackets == "none")
        text = join_wrapped_lines(text)
    tidy = text = tidy_lines(text)
    if brackets != "none" and ("（" in text or "(" in text or "《" in text):
        text, readings = remove_furigana(text, from_discs)
    if brackets == "all":
        text = remove_round_brackets(text)
    return Cleaned(text if len(text) == len(tidy) else tidy_lines(text), rubies + readings)
