"""Bytes on disk to text, rows and records, and back."""
