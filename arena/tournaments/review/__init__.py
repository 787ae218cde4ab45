"""Find out why a bot loses, by asking a coach about its moves. See docs/students/review.md."""
