"""Scores of labels, article pairs, planners and simplifications against references."""
