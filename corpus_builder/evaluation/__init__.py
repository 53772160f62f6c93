"""Measures against references."""
