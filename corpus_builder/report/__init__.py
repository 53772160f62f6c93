"""The report on a run and the statistics of a corpus, neither of which holds article text."""
