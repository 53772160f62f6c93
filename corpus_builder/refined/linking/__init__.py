"""Judge every (source, target) cell of a pair."""
