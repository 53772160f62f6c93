"""Files to examples, and examples to tokens."""
