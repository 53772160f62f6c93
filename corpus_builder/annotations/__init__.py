"""Annotations: sheets out, and sheets and JSON Lines back in."""
