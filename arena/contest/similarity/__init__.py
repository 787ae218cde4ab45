"""Find bots whose code is alike."""
