"""Start, limit, measure and end one untrusted program."""
