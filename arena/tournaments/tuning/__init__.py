"""How `arena tune` chooses what to play. See docs/students/review.md."""
