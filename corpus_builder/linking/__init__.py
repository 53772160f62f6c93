"""Article pairs to sentence links."""
