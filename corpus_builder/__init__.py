"""Build document-level Japanese text simplification corpora.

The public names are those of `corpus_builder.api`. They are imported on first use, so that the
command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

if TYPE_CHECKING:
    from corpus_builder.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name.startswith("_") and name != "__all__":
            raise AttributeError(name)
        return getattr(import_module("corpus_builder.api"), name)

    def __dir__() -> list[str]:
        return ["__version__", *import_module("corpus_builder.api").__all__]
