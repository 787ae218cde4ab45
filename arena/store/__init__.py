"""The database, and the files of stored bots."""
