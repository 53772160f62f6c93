"""The versions and the dictionary that made a corpus."""

import platform
from importlib.metadata import version
from typing import Any

from corpus_builder import __version__

_PACKAGES = ("mecab-python3", "ipadic", "neologdn", "numpy", "scipy", "snakemake")


def with_versions(record: dict[str, Any]) -> dict[str, Any]:
    versions = {"corpus-builder": __version__, "python": platform.python_version()}
    versions |= {package: version(package) for package in _PACKAGES}
    dictionary = record["settings"]["dictionary"] or f"ipadic {versions['ipadic']}"
    return record | {"versions": versions, "dictionary": dictionary}
