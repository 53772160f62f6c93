"""Examples to a trained model."""
