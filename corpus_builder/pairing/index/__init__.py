"""Articles to word counts on disk, read back a few weeks at a time."""
