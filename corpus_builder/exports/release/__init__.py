"""A corpus as a versioned data set that is ready to publish."""
