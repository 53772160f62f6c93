"""What texts share, term by term. Both refined stages build their features on it."""
