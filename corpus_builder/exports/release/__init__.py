"""A corpus to a versioned data set, with or without its text, and back."""
