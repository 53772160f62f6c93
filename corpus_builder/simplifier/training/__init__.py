"""The training of a simplifier."""
