"""Annotations to a fitted model."""
