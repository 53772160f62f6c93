"""Run MeCab with a chosen dictionary and the user's own words."""

import csv
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

import ipadic
import MeCab

from corpus_builder.errors import UserError

BUILT_IN_WORDS = ("令和",)
# MeCab is quadratic in a run of like characters, so very long lines are cut, at a 。 if possible.
_LONGEST_LINE = 4_000
_LINE = re.compile(f"(?m).{{1,{_LONGEST_LINE}}}(?:$|(?<=。))|.{{1,{_LONGEST_LINE}}}")
_USER_DICTIONARIES = re.compile(rb"(?m)^userdic[ \t]*=[ \t]*(\S.*)")
_PROPER_NOUN = "{word},1288,1288,{cost},名詞,固有名詞,一般,*,*,*,{word},{word},{word}\n"
# mecab-python3 has no dictionary compiler. fugashi's exits on errors, so it gets its own process.
_COMPILE = (
    "import fugashi; fugashi.build_dictionary('_ -f utf8 -t utf8 -d .. -u words.dic words.csv')"
)


class Tagger:
    """A MeCab tagger that prints known words in one node format and unknown words in another.

    If given, `rewrite` makes a changed copy of each compiled dictionary file, which is then used.
    """

    def __init__(
        self,
        word_format: str,
        unknown_format: str,
        dictionary: Path | None = None,
        words: Sequence[str] = (),
        rewrite: Callable[[Path, Path], None] | None = None,
        options: Sequence[str] = (),
    ) -> None:
        dictionary = dictionary or Path(ipadic.DICDIR)
        # MeCab maps its files into memory, so they need to exist only while it starts.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch)
            for file in dictionary.iterdir():
                (folder / file.name).symlink_to(file)
            arguments = ["-r", str(Path(ipadic.DICDIR, "mecabrc")), "-d", scratch]
            arguments += ["-O", "", "-F", word_format, "-U", unknown_format, "-E", "", *options]
            try:
                user_files = [_link(file, folder) for file in _user_dictionaries(dictionary)]
                user_files += [_compile(words, folder)] if words else []
                if user_files:
                    arguments += ["-u", ",".join(map(str, user_files))]
                if rewrite:
                    for file in folder / "sys.dic", *user_files:
                        rewrite(file, copy := Path(tempfile.mkdtemp(dir=folder), file.name))
                        copy.replace(file)  # Replaces the link, never the user's dictionary.
                self._tagger = MeCab.Tagger(shlex.join(arguments))
                if self._tagger.dictionary_info().charset.lower().replace("-", "") != "utf8":
                    raise ValueError("not UTF-8")
            except (RuntimeError, ValueError, FileNotFoundError, subprocess.CalledProcessError):
                raise UserError(
                    "MeCab cannot use this dictionary",
                    dictionary,
                    "Give a compiled UTF-8 dictionary in IPADIC's layout, such as NEologd.",
                ) from None

    def parse(self, text: str) -> str:
        """Return MeCab's output for a text, analysed line by line as the `mecab` command does."""
        text = text.replace("\0", "")  # MeCab would silently stop there.
        lines = text.split("\n") if len(text) <= _LONGEST_LINE else _LINE.findall(text)
        return "".join(map(self._tagger.parse, lines))


shared_tagger = cache(Tagger)
"""Returns this process's one `Tagger` for the given arguments, since starting one is slow."""


def split_words(text: str) -> list[str]:
    """Return the words of a text as they are written, by plain IPADIC."""
    return shared_tagger(r"%m\n", r"%m\n").parse(text).split()


def dictionary_files(dictionary: Path) -> list[Path]:
    """Return every file that affects how a dictionary analyses text."""
    compiled = sorted(file for file in dictionary.iterdir() if file.suffix in (".dic", ".bin"))
    files = [*compiled, dictionary / "dicrc", *_user_dictionaries(dictionary)]
    return [file for file in files if file.is_file()]


def _user_dictionaries(dictionary: Path) -> list[Path]:
    """Return the user dictionaries that dicrc names, which `-u` would otherwise override."""
    dicrc = dictionary / "dicrc"
    listed = _USER_DICTIONARIES.findall(dicrc.read_bytes()) if dicrc.is_file() else []
    names = next(csv.reader(map(os.fsdecode, listed[-1:]), skipinitialspace=True), [])
    return [dictionary / name.strip() for name in names]


def _link(file: Path, folder: Path) -> Path:
    """Link a file into `folder`, so that `rewrite` can replace the link and leave the file."""
    (link := Path(tempfile.mkdtemp(dir=folder), "user.dic")).symlink_to(file)
    return link


def _compile(words: Iterable[str], dictionary: Path) -> Path:
    """Compile words into a user dictionary in a new folder inside `dictionary`, and return it."""
    folder = Path(tempfile.mkdtemp(dir=dictionary))
    usable = sorted({word for word in words if word and "," not in word and '"' not in word})
    rows = (_PROPER_NOUN.format(word=word, cost=_cost(word)) for word in usable)
    (folder / "words.csv").write_text("".join(rows), "utf-8")
    subprocess.run([sys.executable, "-c", _COMPILE], cwd=folder, capture_output=True, check=True)
    return folder / "words.dic"


def _cost(word: str) -> int:
    """Return a cost that beats the word's parts, but lets no short word break up a longer one."""
    return max(-30_000, 7_000 - 2_000 * len(word))
