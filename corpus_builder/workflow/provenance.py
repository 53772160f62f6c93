"""What made a result: the code, the libraries and the content of every file that was read."""

import hashlib
import platform
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from corpus_builder import __version__
from corpus_builder.files.folders import fingerprint, list_files
from corpus_builder.workflow.config import INPUTS, PACKAGE, WorkflowConfig

_LIBRARIES = ("mecab-python3", "ipadic", "neologdn", "numpy", "scipy", "snakemake")
_CODE_SUFFIXES = (".py", ".json", ".html", ".css", ".jinja", ".svg")


def run_record(config: WorkflowConfig) -> dict[str, Any]:
    """The content of settings.json."""
    inputs = {name: list(map(str, getattr(config, name))) for name in INPUTS}
    known_pairs = config.settings.known_pairs
    return {
        "methods": list(config.methods),
        "settings": config.settings.to_record(),
        "inputs": inputs | {"known_pairs": [str(known_pairs)] if known_pairs else []},
        "pair_by": config.pair_by,
        "example": config.is_example,
        "versions": _versions(),
        "dictionary": str(config.settings.dictionary or f"ipadic {_versions()['ipadic']}"),
        "digests": {name: setting_digest(path) for name, path in config.setting_paths.items()},
    }


@cache
def software_digest() -> str:
    """Changes with the code and the shipped model, even under one version number."""
    files = sorted(path for path in PACKAGE.rglob("*") if path.suffix in _CODE_SUFFIXES)
    return digest((_content_digest(files), _versions()))


@cache
def setting_digest(path: Path) -> str:
    """Of a file, or of a dictionary's folder."""
    if path.is_file():
        return _content_digest([path])
    from corpus_builder.text.mecab import dictionary_files

    return _content_digest(dictionary_files(path))


def input_digest(paths: Iterable[Path]) -> str:
    """Changes with the files' names too, which messages and ids repeat."""
    return digest([(fingerprint(file.path), file.named) for file in list_files(paths)])


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]


def _content_digest(files: Iterable[Path]) -> str:
    return digest([fingerprint(file).rpartition(":")[2] for file in files])


@cache
def _versions() -> dict[str, str]:
    versions = {"corpus-builder": __version__, "python": platform.python_version()}
    return versions | {library: version(library) for library in _LIBRARIES}
