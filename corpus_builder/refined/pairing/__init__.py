"""Retrieve a few sources for each target, then choose among them."""
