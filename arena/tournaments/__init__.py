"""Create, play and resume tournaments, and read their results."""
