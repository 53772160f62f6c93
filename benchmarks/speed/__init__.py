"""Measurements of time and memory, which docs/speed.md reports."""
