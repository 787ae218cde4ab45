"""Read the committed files of a git clone.

Dulwich only reads objects here. The git program is never started, so no hook, filter or other
command that a repository configures can run.
"""

import io
import stat
from collections.abc import Container
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from dulwich.object_store import iter_tree_contents
from dulwich.objects import S_ISGITLINK, Commit, ObjectID
from dulwich.repo import Repo

from arena.bots.listing import (
    ENTRIES,
    TOO_MANY,
    ListedFile,
    list_folder,
    list_member,
    without_ignored,
)
from arena.bots.unpack import FILES, UNPACKED_MB
from arena.errors import Refused
from arena.protocol.limits import MEGABYTE
from arena.runtime.languages import CODE_SUFFIXES
from arena.text import listed


@dataclass(frozen=True)
class Clone:
    files: tuple[ListedFile, ...] = ()
    commit: str = ""
    # Its author can set this to anything.
    date: datetime | None = None
    notes: tuple[str, ...] = ()
    # Why it cannot be used.
    problem: str = ""


def is_clone(folder: Path) -> bool:
    """Not through a link or a .git file, which could lead to somebody else's repository."""
    return (folder / ".git").is_dir() and not (folder / ".git").is_symlink()


def read_clone(folder: Path) -> Clone:
    """What is committed on the branch that is checked out."""
    try:
        with Repo(folder) as repo:
            if b"HEAD" not in repo.refs.as_dict():
                return Clone(problem="The repository has no commits. Commit the bot, and push it.")
            commit = repo[repo.head()]
            assert isinstance(commit, Commit)
            files, notes = _files_of(repo, commit)
            date = datetime.fromtimestamp(min(max(commit.commit_time, 0), 2**33), UTC)
            return Clone(tuple(files), commit.id.decode(), date, tuple(notes))
    except Refused as error:
        return Clone(problem=str(error))
    # A damaged repository fails in many ways, and concerns only one student.
    except Exception as error:
        return Clone(problem=f"The clone cannot be read ({error!r}). Clone it again, in full.")


def _files_of(repo: Repo, commit: Commit) -> tuple[list[ListedFile], list[str]]:
    folder, members, submodules = Path(repo.path), [], []
    entries = iter_tree_contents(repo.object_store, commit.tree, include_trees=True)
    for number, (path, mode, sha) in enumerate(entries):
        if number > ENTRIES:
            raise Refused(TOO_MANY)
        name = path.decode(errors="replace")
        if S_ISGITLINK(mode):
            submodules.append(name)
        else:
            member = list_member(name, 0, mode, partial(_open, folder, sha))
            members.append((member, sha, stat.S_ISDIR(mode)))
    blobs = {member.path: sha for member, sha, _ in members}
    kept = without_ignored([(member, is_folder) for member, _, is_folder in members])
    if len(kept) > FILES:
        raise Refused(f"The commit has over {FILES:,} files. Remove some.")
    files, changed, total = [], [], 0
    for file in kept:
        content = repo[blobs[file.path]].as_raw_string()
        if (total := total + len(content)) > UNPACKED_MB * MEGABYTE:
            raise Refused(f"The commit's files are over {UNPACKED_MB} MB. Remove some.")
        files.append(replace(file, size=len(content)))
        if not file.problem and _differs(folder / file.path, content):
            changed.append(str(file.path))
    notes = {
        "Submodules are left out": submodules,
        "Changes that were not committed are left out": changed + _never_added(folder, blobs),
    }
    return files, [f"{text}: {listed(names)}." for text, names in notes.items() if names]


def _never_added(folder: Path, committed: Container[PurePosixPath]) -> list[str]:
    try:
        paths = [file.path for file in list_folder(folder)]
    except (Refused, OSError):  # What is not committed is no reason to refuse what is.
        return []
    return sorted(str(one) for one in paths if one.suffix in CODE_SUFFIXES and one not in committed)


def _open(folder: Path, sha: ObjectID) -> IO[bytes]:
    with Repo(folder) as repo:
        return io.BytesIO(repo[sha].as_raw_string())


def _differs(path: Path, committed: bytes) -> bool:
    """On Windows, git changes the ends of lines when it checks a file out."""
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        found = file.read(2 * len(committed) + 1)
    return found.replace(b"\r\n", b"\n") != committed.replace(b"\r\n", b"\n")
