"""A bot's files on their way to another machine."""

from collections.abc import Iterator
from pathlib import Path

from arena.files import files_in, hash_folder

_PARCEL_BYTES = 8 * 2**20
# The sandbox's user must be able to read and run them.
_MODE = 0o755

# Pieces of files, each with its path in the bot's folder.
Parcel = list[tuple[str, bytes]]


def pack(folder: Path) -> Iterator[Parcel]:
    """In parts, so that no machine on the way holds a large bot in memory."""
    parcel: Parcel = []
    room = _PARCEL_BYTES
    for name, path in files_in(folder):
        with path.open("rb") as file:
            while True:
                parcel.append((name, piece := file.read(room)))
                if room := room - len(piece):
                    break
                yield parcel
                parcel, room = [], _PARCEL_BYTES
    yield parcel


def unpack(parcel: Parcel, folder: Path) -> None:
    for name, piece in parcel:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("ab") as file:
            file.write(piece)


def seal(folder: Path, target: Path) -> None:
    """Move what was unpacked to `target`, whose name is the hash that it must have."""
    if hash_folder(folder) != target.name:
        raise OSError("a bot's files changed on the way")
    for path in [folder, *folder.rglob("*")]:
        path.chmod(_MODE)
    try:
        folder.rename(target)
    except OSError:
        # Another command may have sent the same bot meanwhile.
        if not target.exists():
            raise
