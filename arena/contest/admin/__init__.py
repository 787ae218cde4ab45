"""What the staff do to a whole contest."""
