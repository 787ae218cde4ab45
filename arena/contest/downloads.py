"""Split a class's download into hand-ins: from Canvas, from Moodle, or one entry per student."""

import contextlib
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from arena.errors import Refused, UsageError
from arena.protocol.limits import MEGABYTE
from arena.store.listing import ARCHIVE_MB, Listed, list_folder, list_zip
from arena.store.uploads import Staged, read_chunks, stage, stage_files

DOWNLOAD_MB = 50_000
_WRAPPERS = 3

# lastfirst[_LATE]_user_attachment_file, and [LATE_]anon_id_attachment_file.
_CANVAS = re.compile(
    r"(?P<early>LATE_)?(?P<who>[^_ ]*)_(?P<late>LATE_)?(?P<id>\d+|(?<=anon_)\w{5})_"
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
# Name_participant_assignsubmission_file, then a folder or the file's name.
_MOODLE = re.compile(r"(?P<who>.*)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)")
_UPLOADED_AGAIN = re.compile(r"-\d{1,3}(?=\.\w+$)")


@dataclass(frozen=True)
class HandIn:
    platform: str
    # The name that it carries, and the platform's number for its author.
    who: str
    id: str
    late: bool
    # Its entries at the top of the download.
    entries: tuple[str, ...]
    files: tuple[Listed, ...]
    # Larger for a later hand-in, where the platform tells.
    order: int


@dataclass(frozen=True)
class _Piece:
    entry: str
    file: Listed | None
    late: bool = False
    attachment: int = 0


@contextlib.contextmanager
def open_download(path: Path, is_known: Callable[[str], bool]) -> Iterator[list[HandIn]]:
    """`is_known` tells whether a name is a student's, and so no mere folder round the others."""
    if not path.exists():
        raise UsageError(f"There is no file or folder {path}. Check the spelling.")
    listing = contextlib.nullcontext(list_folder(path)) if path.is_dir() else None
    with listing or list_zip(path, DOWNLOAD_MB) as files:
        for _ in range(_WRAPPERS):
            tops = {file.path.parts[0] for file in files}
            if len(tops) != 1 or len(files[0].path.parts) == 1:
                break
            if _MOODLE.fullmatch(top := tops.pop()) or is_known(top):
                break
            files = [_moved(file, *file.path.parts[1:]) for file in files]
        if not files:
            raise Refused(f"{path} is empty. Give the download of all submissions.")
        yield _hand_ins(files)


def _moved(file: Listed, *parts: str) -> Listed:
    path = PurePosixPath(*parts)
    # What is cut from the front of a name may leave ".." behind.
    return replace(file, path=path if path.name.strip(". ") else PurePosixPath("unnamed"))


def _hand_ins(files: Sequence[Listed]) -> list[HandIn]:
    grouped: dict[tuple[str, str, str], list[_Piece]] = defaultdict(list)
    for file in files:
        top, *inside = file.path.parts
        if found := _MOODLE.fullmatch(top):
            own = _moved(file, *inside or [found["file"]]) if found["kind"] == "file" else None
            grouped["moodle", found["who"], found["id"]].append(_Piece(top, own))
        elif found := _CANVAS.fullmatch(top):
            own = _moved(file, *inside or [found["file"]]) if found["file"] else None
            piece = _Piece(top, own, bool(found["late"] or found["early"]))
            piece = replace(piece, attachment=int((found["attachment"] or "0")[:18]))
            grouped["canvas", found["who"], found["id"]].append(piece)
        else:
            grouped["folder", top, ""].append(_Piece(top, _moved(file, *inside or [top])))

    hand_ins = []
    for (platform, who, number), pieces in sorted(grouped.items()):
        pieces.sort(key=lambda piece: piece.attachment)
        on_time = [piece for piece in pieces if not piece.late]
        # What was in by the deadline is one hand-in, and that with what came later is another.
        for chosen in filter(None, [on_time, pieces * (len(on_time) < len(pieces))]):
            late = any(piece.late for piece in chosen)
            entries = tuple(dict.fromkeys(piece.entry for piece in chosen))
            own_files = _latest_files(chosen, platform == "canvas")
            hand_ins.append(
                HandIn(platform, who, number, late, entries, own_files, chosen[-1].attachment)
            )
    return hand_ins


def _latest_files(pieces: Sequence[_Piece], renames: bool) -> tuple[Listed, ...]:
    """Canvas calls a second bot.py bot-1.py, which the student's imports know nothing of."""
    files = [piece.file for piece in pieces if piece.file]
    if renames:
        named = [
            _moved(file, _UPLOADED_AGAIN.sub("", file.path.name))
            if len(file.path.parts) == 1 and file.path.suffix in (".py", ".zip", ".toml")
            else file
            for file in files
        ]
        # A data file may have been called weights-1.npy all along, so it goes by both names.
        copies = [_moved(file, _UPLOADED_AGAIN.sub("", str(file.path))) for file in files]
        both = [file for pair in zip(named, copies, strict=True) for file in pair]
        latest = {file.path: file for file in both}
        files = [file for file in both if latest[file.path] is file]
    code = [file for file in files if file.path.suffix.lower() in (".py", ".zip", ".toml")]
    is_zip = [file.path.suffix.lower() == ".zip" for file in code]
    if code and is_zip[-1] and (renames or len(code) == 1):
        return (code[-1],)
    return tuple(files)


def stage_hand_in(hand_in: HandIn, area: Path) -> Staged:
    files = hand_in.files
    if not files:
        raise Refused("Only text or a link was handed in. Upload the bot as a file.")
    if len(files) > 1 or files[0].path.suffix.lower() != ".zip" or files[0].problem:
        return stage_files(files, area)
    if files[0].size > ARCHIVE_MB * MEGABYTE:
        raise Refused(f"The zip is larger than {ARCHIVE_MB} MB. Leave out what is not needed.")
    inner = Path(tempfile.mkdtemp(dir=area), "upload.zip")
    with inner.open("wb") as copy:
        copy.writelines(read_chunks(files[0]))
    return stage(inner, area)
