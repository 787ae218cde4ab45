"""Find out why a bot loses, by asking a coach at each of its decisions. See docs/review.md."""
