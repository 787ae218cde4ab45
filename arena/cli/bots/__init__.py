"""Commands for writing, checking and handing in a bot."""
