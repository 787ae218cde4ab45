"""Tests for every game. They need the extra `game-tests`. See docs/contributors/games.md."""

try:
    import hypothesis  # noqa: F401
    import pytest
except ImportError as error:
    raise ImportError('arena.testing needs: pip install "arena-harness[game-tests]"') from error

# Before the import, so that a failed assertion shows its values.
pytest.register_assert_rewrite("arena.testing.suite")

from arena.testing.suite import GameSuite  # noqa: E402

__all__ = ["GameSuite"]
