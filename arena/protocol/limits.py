"""What a bot may use in one match."""

from dataclasses import dataclass

MEGABYTE = 2**20
# The largest message that a bot may send.
MESSAGE_BYTES = 4 * MEGABYTE
# More would make batches little cheaper, and strain a bot's memory.
GAMES_AT_ONCE = 1024
# For the garbage collector. A batch makes thousands of objects that die with it.
YOUNG_OBJECTS = 20_000
# What is kept of a fault's text.
FAULT_CHARACTERS = 4000


@dataclass(frozen=True)
class Limits:
    """Times are CPU time."""

    move_ms: int = 100
    reserve_ms: int = 5000
    startup_ms: int = 20_000
    memory_mb: int = 512
    # Threads count too, and the Python kit needs about twenty.
    processes: int = 128
    disk_mb: int = 64
    output_mb: int = 256

    @property
    def move_seconds(self) -> float:
        return self.move_ms / 1000

    @property
    def reserve_seconds(self) -> float:
        return self.reserve_ms / 1000


def idle_seconds(waited: float, cpu: float) -> float:
    """The part of a wait that a busy host cannot explain.

    A bot that wants the CPU gets a tenth of one even on a host that is loaded far past its cores.
    """
    return waited - 10 * cpu
