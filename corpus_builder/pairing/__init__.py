"""Articles to article pairs."""
