"""A model measured beside its baselines."""
