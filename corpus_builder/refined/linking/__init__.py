"""Give every pair of a source and a target sentence a probability of being linked."""
