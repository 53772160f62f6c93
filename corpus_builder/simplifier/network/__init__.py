"""The encoder, the decoder and the search through it."""
