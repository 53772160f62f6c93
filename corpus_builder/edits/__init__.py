"""What changed inside linked sentences: the word aligner, its typed edits, and the lexicon."""
