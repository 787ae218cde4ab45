"""What a decision costs in each language, and how much of that is the bridge."""

import tempfile
import time
from pathlib import Path

from arena.bots.unpack import unpack_bot
from arena.core.deal import Deal
from arena.files import write_files
from arena.protocol.limits import Limits
from arena.referee.match import play_match
from arena.referee.settings import MatchSettings
from arena.referee.values import Match, MatchBot, Outcome
from arena.sandbox.choose import choose_sandbox
from arena.scaffold.starter import starter_files

BRIDGE = "the bridge"
# It parses nothing, so nearly all the CPU time of its sandbox is the bridge's.
_IDLE = r"""
#include <cstdio>
#include <cstring>
int main() {
    static char line[1 << 20];
    while (fgets(line, sizeof line, stdin)) {
        if (strncmp(line, "{\"type\":\"turn\"", 14)) continue;
        // So that games are about as long as real ones: a play if there is one, or the first move.
        const char* legal = strstr(line, "\"legal\":");
        const char* play = strstr(legal, "{\"kind\":\"play\"");
        unsigned index = 0;
        while (play && (legal = strstr(legal + 1, "{\"kind\"")) != play) index++;
        printf("%u\n", index);
        fflush(stdout);
    }
}
"""


def measure(game: str, language: str, deals: int, rounds: int) -> tuple[list[float], float]:
    """The CPU µs a decision in each round, and how much longer the first took, to build the bot."""
    files = {"bot.cpp": _IDLE} if language == BRIDGE else starter_files(game, language=language)
    with tempfile.TemporaryDirectory() as folder:
        # A comment makes it a bot that has never been built.
        name, comment = next(iter(files)), "#" if language == "python" else "//"
        write_files(Path(folder, "bot"), {name: f"{files[name]}\n{comment} {time.time()}\n"})
        bots = (MatchBot(unpack_bot(Path(folder, "bot"), Path(folder)).files, bytes(16)),) * 4
        settings, sandbox = MatchSettings(game, 4, {}, Limits()), choose_sandbox("bubblewrap", ())

        def play(count: int) -> tuple[Outcome, float]:
            began, dealt = time.monotonic(), tuple(map(Deal.numbered, range(count)))
            return play_match(Match(settings, sandbox, bots, dealt, 0)), time.monotonic() - began

        build_seconds = play(1)[1] - play(1)[1]
        return [_cost(play(deals)[0]) for _ in range(rounds)], build_seconds


def _cost(outcome: Outcome) -> float:
    if any(game.faults for game in outcome.games):
        raise SystemExit("A bot faulted, so these figures would mean nothing.")
    seconds = sum(usage.play_seconds for usage in outcome.usage)
    return 1e6 * seconds / sum(usage.decisions for usage in outcome.usage)
