"""Commands that show stored games and their standings."""
