"""Play one match: a value in, a value out."""
