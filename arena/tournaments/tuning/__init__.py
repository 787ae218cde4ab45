"""How `arena tune` chooses what to play. See docs/review.md."""
