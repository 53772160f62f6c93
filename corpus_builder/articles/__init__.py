"""Dumps and tables to articles."""
