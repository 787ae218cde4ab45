"""How Arena's runtimes play several matches in one sandbox. Other programs need none of this.

A runtime does its imports once, and plays each match in a fork. After a match that left nothing
behind, it prints `ending_of(token)`. Then it reads the next match's address and token, as one line,
from a named pipe.
"""

# The path of that pipe. Without it, the sandbox plays only one match.
PIPE_VARIABLE = "ARENA_NEXT_MATCH"
# The first match's Welcome.random_seed, in hexadecimal. The bot is imported before it connects.
SEED_VARIABLE = "ARENA_IMPORT_SEED"
# A fork copies each page that it changes, and the runtime keeps the original for the next match.
# The sandbox has this much room for those originals, and a larger runtime does not fork.
FORK_ROOM_MB = 64


def ending_of(token: str) -> bytes:
    return f"\0{token}\0".encode()
