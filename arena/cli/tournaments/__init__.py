"""Commands that play many games, and store them."""
