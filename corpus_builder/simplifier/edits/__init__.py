"""The edits that a sentence may be given. Nothing here needs the network."""
