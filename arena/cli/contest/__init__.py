"""The commands under `arena contest`."""
