"""Notice the placeholder that Git LFS leaves in place of a large file."""

from collections.abc import Sequence

from arena.bots.listing import ListedFile, read_start
from arena.errors import Refused
from arena.protocol.limits import MEGABYTE
from arena.runtime.languages import SOURCE_SUFFIXES
from arena.text import listed

_START = b"version https://git-lfs.github.com/spec/"
_MOST_BYTES = 1024
_EXPLANATION = (
    "Git LFS left a small pointer file in place of the real content of {}. "
    "Run `git lfs pull` in your repository, and submit the real files."
)


def check_lfs_pointers(files: Sequence[ListedFile]) -> list[str]:
    """Refuses one that the code names, since a bot may hide the error. Warns of any others."""
    small = [file for file in files if file.size < _MOST_BYTES]
    pointers = [file.path for file in small if read_start(file, len(_START)) == _START]
    if not pointers:
        return []
    text = _EXPLANATION.format(listed(list(map(str, pointers))))
    for file in files:
        if file.path.suffix.lower() in SOURCE_SUFFIXES:
            code = read_start(file, MEGABYTE)
            if any(path.name.encode() in code for path in pointers[:20]):
                raise Refused(text)
    return [text]
