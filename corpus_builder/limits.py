"""Sizes past which input is refused. Each is far above anything a newspaper prints."""

MAX_ARTICLE_CHARACTERS = 100_000
MAX_SENTENCES = 2_000
