"""The built-in games, one in each folder. Like any other, they use only `arena.authoring`."""
