"""Build document-level Japanese text simplification corpora.

`__init__.pyi` lists the public names, for type checkers and for this module. Each name is imported
when it is first used, so that the command line starts quickly.
"""

from inspect import isfunction

import lazy_loader

from corpus_builder.errors import with_checked_arguments

__version__ = "0.3.0"

_import_name, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    value = _import_name(name)
    globals()[name] = with_checked_arguments(value) if isfunction(value) else value
    return globals()[name]
