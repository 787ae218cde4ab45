"""Split a class's download into submissions: from Canvas, from Moodle, or one entry per student."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from arena.bots.archives import list_zip
from arena.bots.listing import ListedFile, list_folder
from arena.bots.unpack import UnpackedBot, unpack_archive, unpack_files
from arena.errors import Refused
from arena.files import require_path
from arena.runtime.languages import SOURCE_SUFFIXES

DOWNLOAD_MB = 50_000
_WRAPPERS = 3
_CODE = (*SOURCE_SUFFIXES, ".zip", ".toml")

# lastfirst[_LATE]_user_attachment_file, and [LATE_]anon_id_attachment_file.
_CANVAS = re.compile(
    r"(?P<early>LATE_)?(?P<who>[^ ]*?)_(?P<late>LATE_)?(?P<id>\d+|(?<=anon_)\w{5})_"
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
# Name_participant_assignsubmission_file, then a folder or the file's name.
_MOODLE = re.compile(r"(?P<who>.*?)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)")
_UPLOADED_AGAIN = re.compile(r"-\d{1,3}(?=\.\w+$)")


@dataclass(frozen=True)
class Submission:
    platform: str
    # The name that it carries, and the platform's number for its author.
    who: str
    id: str
    late: bool
    # Its entries at the top of the download.
    entries: tuple[str, ...]
    files: tuple[ListedFile, ...]
    # Larger for a later submission, where the platform tells.
    order: int

    @property
    def code(self) -> list[ListedFile]:
        return [file for file in self.files if file.path.suffix.lower() in _CODE]


@dataclass(frozen=True)
class _Piece:
    entry: str
    file: ListedFile | None
    late: bool = False
    attachment: int = 0


@contextlib.contextmanager
def open_download(path: Path, is_known: Callable[[str], bool]) -> Iterator[list[Submission]]:
    """`is_known` tells whether a name is a student's, or just a folder around the others."""
    require_path(path)
    listing = contextlib.nullcontext(list_folder(path)) if path.is_dir() else None
    with listing or list_zip(path, DOWNLOAD_MB) as files:
        for _ in range(_WRAPPERS):
            tops = {file.path.parts[0] for file in files}
            if len(tops) != 1 or len(files[0].path.parts) == 1:
                break
            if _MOODLE.fullmatch(top := tops.pop()) or is_known(top):
                break
            files = [_with_path(file, *file.path.parts[1:]) for file in files]
        if not files:
            raise Refused(f"{path} is empty. Download all the submissions again.")
        yield _submissions(files)


def _with_path(file: ListedFile, *parts: str) -> ListedFile:
    path = PurePosixPath(*parts)
    # What is cut from the front of a name may leave ".." behind.
    return replace(file, path=path if path.name.strip(". ") else PurePosixPath("unnamed"))


def _submissions(files: Sequence[ListedFile]) -> list[Submission]:
    grouped: dict[tuple[str, str, str], list[_Piece]] = defaultdict(list)
    for file in files:
        top, *inside = file.path.parts
        # The match that comes first is the platform's: a student names only the end.
        matches = filter(None, [_MOODLE.fullmatch(top), _CANVAS.fullmatch(top)])
        found = min(matches, key=lambda found: found.start("id"), default=None)
        if not found:
            grouped["folder", top, ""].append(_Piece(top, _with_path(file, *inside or [top])))
        elif found.re is _MOODLE:
            own = _with_path(file, *inside or [found["file"]]) if found["kind"] == "file" else None
            grouped["moodle", found["who"], found["id"]].append(_Piece(top, own))
        else:
            own = _with_path(file, *inside or [found["file"]]) if found["file"] else None
            late, attachment = bool(found["late"] or found["early"]), found["attachment"] or "0"
            piece = _Piece(top, own, late, int(attachment[:18]))
            grouped["canvas", found["who"], found["id"]].append(piece)

    submissions = []
    for author, pieces in sorted(grouped.items()):
        pieces.sort(key=lambda piece: piece.attachment)
        # The files that were on time are one submission. With the late files, they are another.
        if on_time := [piece for piece in pieces if not piece.late]:
            submissions.append(_submission(*author, on_time))
        if on_time != pieces:
            submissions.append(_submission(*author, pieces))
    return submissions


def _submission(platform: str, who: str, number: str, pieces: Sequence[_Piece]) -> Submission:
    late = any(piece.late for piece in pieces)
    entries = tuple(dict.fromkeys(piece.entry for piece in pieces))
    files = [piece.file for piece in pieces if piece.file]
    files = _with_original_names(files) if platform == "canvas" else files
    return Submission(platform, who, number, late, entries, tuple(files), pieces[-1].attachment)


def _with_original_names(files: Sequence[ListedFile]) -> list[ListedFile]:
    """Canvas calls a second helper.py helper-1.py, which the student's imports know nothing of."""
    latest: dict[PurePosixPath, ListedFile] = {}
    for file in files:
        # A data file may have been called weights-1.npy all along, so it goes by both names.
        if file.path.suffix.lower() not in _CODE:
            latest[file.path] = file
        renamed = _with_path(file, _UPLOADED_AGAIN.sub("", str(file.path)))
        latest.pop(renamed.path, None)
        latest[renamed.path] = renamed
    return list(latest.values())


def unpack_submission(submission: Submission, scratch: Path) -> UnpackedBot:
    if not submission.files:
        raise Refused("Only text or a link was submitted. Upload the bot as a file.")
    code = submission.code
    if code and code[-1].path.suffix.lower() == ".zip" and (submission.order or len(code) == 1):
        try:
            return unpack_archive(code[-1], scratch)
        except Refused:
            # Beside a loose bot, it is that bot's data.
            if all(file.path.suffix.lower() == ".zip" for file in code):
                raise
    return unpack_files(submission.files, scratch)
