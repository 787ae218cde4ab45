"""An upload, from its arrival to its verdict."""
