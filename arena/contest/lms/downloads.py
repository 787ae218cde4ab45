"""Split a class's download into submissions: from a course platform, or one entry per student."""

import contextlib
import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path, PurePosixPath

from arena.bots.archives import is_named_as_archive, list_zip
from arena.bots.listing import ListedFile, list_folder
from arena.bots.main_file import NoBot
from arena.bots.unpack import UNPACKED_MB, UnpackedBot, read_chunks, unpack_archive, unpack_files
from arena.contest.lms.clones import is_clone, read_clone
from arena.contest.lms.entry_names import MOODLE, EntryName, Fit, read_entry_names
from arena.contest.lms.gradescope import METADATA, read_receipts
from arena.contest.lms.identity import Person
from arena.errors import Refused
from arena.files import require_path
from arena.protocol.limits import MEGABYTE
from arena.runtime.languages import CODE_SUFFIXES
from arena.text import as_name, listed

DOWNLOAD_MB = 50_000
_WRAPPERS = 3
# The year 2001. Some programs date every file in an archive 1980.
_REAL_DATES_BEGIN = 10**9
# Canvas adds a number or a UUID to a repeated name, before all of its extensions.
_UPLOADED_AGAIN = re.compile(
    r"-(\d{1,3}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.[A-Za-z]\w*)*\.\w+$)"
)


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
    # When it was handed in, where the platform tells. It may have no time zone.
    time: datetime | None = None
    # Why it is not clear whose it is.
    doubt: str = ""
    # Tell of files that took the place of others.
    notes: tuple[str, ...] = ()
    # For Gradescope.
    submitters: tuple[Person, ...] = ()
    # For a git clone.
    commit: str = ""
    commit_date: datetime | None = None
    # Why it is refused without a trial.
    problem: str = ""

    @property
    def sequence(self) -> int:
        """Larger for later work from the same platform. Where it does not tell, files' dates do."""
        if self.commit_date:
            return int(self.commit_date.timestamp())
        dates = (file.modified for file in self.files if file.modified > _REAL_DATES_BEGIN)
        # A zip file keeps only even seconds.
        return self.order or max(dates, default=0) // 2

    @cached_property
    def origin(self) -> str:
        """A hash that recognises the same files when they are imported again."""
        # With its place in time, so that going back to an earlier bot makes a new version.
        digest = hashlib.sha256(f"{self.order}{self.commit}".encode())
        # What is damaged or too large is refused when it is checked.
        fits = sum(file.size for file in self.files) <= UNPACKED_MB * MEGABYTE
        for file in sorted(self.files, key=lambda file: file.path):
            digest.update(f"{file.path}\0{file.size}\0".encode())
            with contextlib.suppress(Refused):
                for chunk in read_chunks(file) if fits and not file.problem else ():
                    digest.update(chunk)
        return digest.hexdigest()

    @property
    def code(self) -> list[ListedFile]:
        return list(filter(_is_code, self.files))


def _is_code(file: ListedFile) -> bool:
    return file.path.suffix.lower() in (*CODE_SUFFIXES, ".toml") or is_named_as_archive(file.path)


@dataclass(frozen=True)
class _Piece:
    entry: str
    name: EntryName
    file: ListedFile | None


@contextlib.contextmanager
def open_download(
    path: Path,
    is_known: Callable[[str], bool],
    fit: Fit = lambda who, number: 0,
    expects_clones: bool = False,
) -> Iterator[list[Submission]]:
    """`is_known` tells whether a name is a student's, or just a folder around the others."""
    require_path(path)
    if path.is_dir() and (clones := _clones_in(path, expects_clones)):
        others = list_folder(clones[0].parent, skip=clones)
        yield [*map(_from_clone, clones), *_submissions(others, fit)]
        return
    listing = contextlib.nullcontext(list_folder(path)) if path.is_dir() else None
    with listing or list_zip(path, DOWNLOAD_MB) as files:
        for _ in range(_WRAPPERS):
            tops = {file.path.parts[0] for file in files}
            if len(tops) != 1 or len(files[0].path.parts) == 1:
                break
            if MOODLE.fullmatch(top := tops.pop()) or is_known(top):
                break
            files = [_with_path(file, *file.path.parts[1:]) for file in files]
        if not files:
            raise Refused(f"{path} is empty. Download all the submissions again.")
        metadata = next((file for file in files if str(file.path) == METADATA), None)
        yield _from_gradescope(metadata, files) if metadata else _submissions(files, fit)


def _clones_in(folder: Path, are_expected: bool) -> list[Path]:
    """Among ordinary folders, one with a .git is a student's project, and its files are meant."""
    inside = sorted(one for one in folder.iterdir() if one.is_dir() and one.name[0] != ".")
    clones = list(filter(is_clone, inside))
    if len(inside) == 1 and not clones and not inside[0].is_symlink():
        return _clones_in(inside[0], are_expected) if len([*folder.iterdir()]) == 1 else []
    return clones if are_expected or clones == inside else []


def _from_clone(folder: Path) -> Submission:
    clone, name = read_clone(folder), as_name(folder.name)
    return Submission(
        "git",
        name,
        id="",
        late=False,
        entries=(name,),
        files=clone.files,
        order=0,
        notes=clone.notes,
        commit=clone.commit,
        commit_date=clone.date,
        problem=clone.problem,
    )


def _from_gradescope(metadata: ListedFile, files: Sequence[ListedFile]) -> list[Submission]:
    receipts, folders = read_receipts(metadata), defaultdict(list)
    for file in files:
        if len(file.path.parts) > 1:
            folders[file.path.parts[0]].append(_with_path(file, *file.path.parts[1:]))
    submissions = []
    for folder in sorted(folders.keys() | receipts.keys()):
        receipt, number = receipts.get(folder), re.sub(r"\D", "", folder)[:18]
        own = tuple(folders[folder])
        order = int(receipt.time.timestamp()) if receipt and receipt.time else int(number or 0)
        one = Submission("gradescope", folder, number, False, (folder,), own, order)
        if receipt:
            submissions.append(replace(one, time=receipt.time, submitters=receipt.submitters))
        else:
            submissions.append(replace(one, doubt=f"It is not in {METADATA}."))
    return submissions


def _with_path(file: ListedFile, *parts: str) -> ListedFile:
    path = PurePosixPath(*parts)
    # What is cut from the front of a name may leave ".." behind.
    return replace(file, path=path if path.name.strip(". ") else PurePosixPath("unnamed"))


def _submissions(files: Sequence[ListedFile], fit: Fit) -> list[Submission]:
    names = read_entry_names({file.path.parts[0] for file in files}, fit)
    grouped: dict[tuple[str, ...], list[_Piece]] = defaultdict(list)
    for file in files:
        top, *inside = file.path.parts
        name = names[top]
        own = None if name.file is None else _with_path(file, *inside or [name.file])
        grouped[name.platform, name.who, name.id, str(name.time)].append(_Piece(top, name, own))

    submissions = []
    for _, pieces in sorted(grouped.items()):
        pieces.sort(key=lambda piece: piece.name.attachment)
        # The files that were on time are one submission. With the late files, they are another.
        if on_time := [piece for piece in pieces if not piece.name.late]:
            submissions.append(_submission(on_time))
        if on_time != pieces:
            submissions.append(_submission(pieces))
    return submissions


def _submission(pieces: Sequence[_Piece]) -> Submission:
    last, files = pieces[-1].name, [piece.file for piece in pieces if piece.file]
    files, notes = _with_original_names(files) if last.platform == "canvas" else (files, [])
    return Submission(
        last.platform,
        last.who,
        last.id,
        late=any(piece.name.late for piece in pieces),
        entries=tuple(dict.fromkeys(piece.entry for piece in pieces)),
        files=tuple(files),
        order=int(f"{last.time:%Y%m%d%H%M%S}") if last.time else last.attachment,
        time=last.time,
        doubt=max(piece.name.doubt for piece in pieces),
        notes=tuple(notes),
    )


def _with_original_names(files: Sequence[ListedFile]) -> tuple[list[ListedFile], list[str]]:
    """Canvas calls a second helper.py helper-1.py, which the student's imports know nothing of."""
    latest: dict[PurePosixPath, ListedFile] = {}
    notes = {}
    for file in files:
        renamed = _with_path(file, _UPLOADED_AGAIN.sub("", str(file.path)))
        if latest.pop(renamed.path, None) and renamed.path != file.path:
            notes[renamed.path] = f"{file.path} was uploaded last, so it is used as {renamed.path}."
        # A data file may have been called weights-1.npy all along, so it goes by both names.
        if not _is_code(file):
            latest[file.path] = file
        latest[renamed.path] = renamed
    return list(latest.values()), list(notes.values())


def unpack_submission(submission: Submission, scratch: Path) -> UnpackedBot:
    if submission.problem:
        raise Refused(submission.problem)
    if not submission.files:
        raise Refused("Only text or a link was submitted. Upload the bot as a file.")
    try:
        bot = _from_last_archive(submission, scratch) or unpack_files(submission.files, scratch)
    except NoBot as error:
        raise NoBot(" ".join([str(error), *submission.notes])) from None
    return replace(bot, notes=(*submission.notes, *bot.notes))


def _from_last_archive(submission: Submission, scratch: Path) -> UnpackedBot | None:
    """Only Canvas tells which file came last."""
    *earlier, last = submission.code or submission.files
    if submission.platform != "canvas" or not earlier or not is_named_as_archive(last.path):
        return None
    try:
        bot = unpack_archive(last, scratch)
    except NoBot:
        # Then it is data for an earlier file.
        return None
    unused = listed([str(file.path) for file in earlier])
    note = f"{last.path} was uploaded last, so it plays, and not {unused}."
    return replace(bot, notes=(note, *bot.notes))
