"""A class contest: rosters, deadlines, the final and marks."""
