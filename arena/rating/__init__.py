"""Results in, standings out."""
