"""Measurements of accuracy. `python -m benchmarks.accuracy --help` lists them."""
