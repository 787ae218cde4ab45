"""Tests, laid out like the arena package."""
