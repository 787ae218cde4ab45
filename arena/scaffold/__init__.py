"""Files for people to start from: a first bot, a new game, a test, an example class."""
