"""Stop starting a bot that times out in several matches in a row."""

from collections import Counter

from arena.protocol.envelope import FaultKind

HANGS_IN_A_ROW = 3


class Bench:
    """It sees matches in schedule order, so the result does not depend on how they were run."""

    def __init__(self) -> None:
        # By entrant: the kind of fault that its remaining games are lost to.
        self.benched: dict[int, FaultKind] = {}
        self._streaks: Counter[int] = Counter()

    def note(self, bot: int, hung: FaultKind | None) -> None:
        self._streaks[bot] = self._streaks[bot] + 1 if hung else 0
        if hung and self._streaks[bot] >= HANGS_IN_A_ROW:
            self.benched[bot] = hung
