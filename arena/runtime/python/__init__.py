"""Runs a Python bot inside its sandbox."""
