"""A contest's settings, and how each is written."""
