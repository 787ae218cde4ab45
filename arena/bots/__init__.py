"""A bot, from a path to a stored version: unpack it, find its entry point, and check it."""
