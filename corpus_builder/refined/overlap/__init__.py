"""What texts share, term by term. The refined features are built on it."""
