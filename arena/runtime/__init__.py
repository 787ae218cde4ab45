"""The programs that run inside a sandbox: one for each kind of bot, and one that builds them."""
