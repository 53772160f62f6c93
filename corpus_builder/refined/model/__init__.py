"""The refined method's fitted parameters."""
