"""Build document-level Japanese text simplification corpora.

`__init__.pyi` lists the public names, for type checkers and for this module. Each name is imported
when it is first used, so that the command line starts quickly.
"""

import lazy_loader

__version__ = "0.3.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
