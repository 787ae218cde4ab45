"""The games that people are playing. They are kept in memory, and end with the server."""

import contextlib
import logging
import secrets
import threading
from collections.abc import Iterator, Sequence

from arena.bots.human_game import HumanGame
from arena.core.game import State
from arena.errors import ArenaError, HostError, UsageError
from arena.referee.values import PlayedGame

_MOST_GAMES = 500
_IDLE_SECONDS = 3600
# For the bots' moves between two of the person's.
_WAIT_SECONDS = 120
_EXPIRED = "This game was left for too long, or the site was restarted."


class GameStopped(UsageError):
    """The page that shows it offers a new game."""


class BrowserGame:
    """A thread plays it, and waits whenever it is the person's turn."""

    def __init__(self, game: HumanGame) -> None:
        self.game = game
        # The moves so far, and how many had been made at the person's last one.
        self.moves: list[int] = []
        self.last_turn: int | None = None
        self.played: PlayedGame | None = None
        self._choices = 0
        self._chosen: int | None = None
        self._why_stopped = ""
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._play, daemon=True)
        self._thread.start()

    @contextlib.contextmanager
    def at_rest(self) -> Iterator[None]:
        """Waits for the person's turn or the end, and holds the game there."""
        with self._changed:
            if not self._changed.wait_for(
                lambda: self._choices or self.played or self._why_stopped, _WAIT_SECONDS
            ):
                raise HostError("The bots are still thinking. Reload this page.")
            if self._why_stopped and not self.played:
                raise GameStopped(self._why_stopped)
            yield

    def choose(self, at: str, index: str) -> None:
        """Does nothing for a form that was sent twice, or from an old page."""
        with self.at_rest():
            if at == str(len(self.moves)) and index in map(str, range(self._choices)):
                self.last_turn, self._chosen, self._choices = len(self.moves), int(index), 0
                self._changed.notify_all()

    def leave(self, wait: bool = False) -> None:
        self._stop(_EXPIRED)
        if wait:
            self._thread.join(_WAIT_SECONDS)

    def _play(self) -> None:
        try:
            played = self.game.play(self._ask)
        except GameStopped:
            self._stop(_EXPIRED)
        except Exception as error:
            logging.getLogger("arena.play").error(
                "%s", error, exc_info=not isinstance(error, ArenaError)
            )
            self._stop("This game could not go on. The server's log says why.")
        else:
            with self._changed:
                self.moves, self.played = list(played.moves), played
                self._changed.notify_all()

    def _ask(self, state: State, moves: Sequence[int]) -> int:
        with self._changed:
            self.moves, self._chosen, self._choices = list(moves), None, len(state.legal())
            self._changed.notify_all()
            self._changed.wait_for(
                lambda: self._chosen is not None or self._why_stopped, _IDLE_SECONDS
            )
            if self._chosen is None:
                raise GameStopped
            return self._chosen

    def _stop(self, why: str) -> None:
        with self._changed:
            self._why_stopped = why
            self._changed.notify_all()


class BrowserGames:
    """Each has a token that cannot be guessed, which is all that is needed to play it."""

    def __init__(self) -> None:
        # The one that was used longest ago is first.
        self._games: dict[str, BrowserGame] = {}
        self._lock = threading.Lock()

    def start(self, game: HumanGame) -> str:
        with self._lock:
            if len(self._games) >= _MOST_GAMES:
                self._games.pop(next(iter(self._games))).leave()
            self._games[token := secrets.token_hex(16)] = BrowserGame(game)
        return token

    def find(self, token: str) -> BrowserGame:
        with self._lock:
            if token not in self._games:
                raise GameStopped(_EXPIRED)
            self._games[token] = self._games.pop(token)
            return self._games[token]

    def close(self) -> None:
        for game in list(self._games.values()):
            game.leave(wait=True)
