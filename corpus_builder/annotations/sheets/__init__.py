"""The layout of an annotation sheet, and its cells read back as pairs."""
