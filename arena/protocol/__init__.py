"""The wire format, and each game's views, moves and events to and from it."""
