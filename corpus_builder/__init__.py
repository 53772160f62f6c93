"""Build document-level Japanese text simplification corpora."""

__version__ = "0.1.0"
