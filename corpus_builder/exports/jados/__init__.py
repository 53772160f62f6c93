"""JADOS's layout: a corpus as article numbers and offsets, without its text."""
