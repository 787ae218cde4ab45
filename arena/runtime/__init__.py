"""The programs that run inside a sandbox and call a bot, one folder for each language."""
