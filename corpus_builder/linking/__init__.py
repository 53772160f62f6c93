"""Sentence links: how the paper's method finds them, and what they show about wording."""
