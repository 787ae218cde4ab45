"""Sandboxed, rated tournaments for card-game bots."""
