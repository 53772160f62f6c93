"""Sizes past which input is refused. Each is far above anything a newspaper prints."""

MAX_ARTICLE_CHARACTERS = 100_000
MAX_SENTENCES = 1_000

LIMITS = f"{MAX_ARTICLE_CHARACTERS:,} characters or {MAX_SENTENCES:,} sentences"
