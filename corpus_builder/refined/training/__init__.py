"""The fitting of a refined model to annotations and known pairs."""
