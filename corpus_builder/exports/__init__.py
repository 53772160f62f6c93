"""A corpus in the formats in which others use it, and releases of it."""
