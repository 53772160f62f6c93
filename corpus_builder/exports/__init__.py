"""A corpus to the formats in which others use it."""
