"""Pair each simple article with its source, from tokenising to the cut-off."""
