"""Set a class up without running any bot."""

import csv
import io
import textwrap
from pathlib import Path

from arena.bots.competitors import Competitor
from arena.bots.unpack import unpack_bot
from arena.contest.admin.class_lists import import_class_list
from arena.contest.admin.configure import SettingsChange, change_contest
from arena.contest.audit.questions import Author
from arena.contest.lms.class_list import read_class_list
from arena.contest.people.joining import allow_joining, join_with_code
from arena.contest.people.teams import find_students
from arena.contest.uploads.check import Verdict
from arena.contest.uploads.state import record_verdict
from arena.files import temporary_folder
from arena.store import models
from tests.support import FIRST_MOVE, write

# The bot.toml of a bot that exits at once. It costs far less than starting Python.
QUITTER = 'command = ["true"]'
NEVER_WINS = "def act(view):\n    return min(view.legal, key=lambda move: move.kind == 'play')\n"
NOTEBOOK = '{"cells": []}'


def class_list(text):
    return read_class_list(textwrap.dedent(text).strip().encode())


def teacher(reason="", *answers):
    """A script, which is stopped only by questions that have no default."""
    return Author("teacher", reason, answers)


def enrol(contest, text, *answers, **how):
    return import_class_list(contest, class_list(text), teacher("", *answers), **how)[0]


def join(contest, name, identifier):
    """Returns the new account."""
    allow_joining(contest, True)
    contest.refresh_from_db()
    return join_with_code(contest.join_code, name, identifier, "a long password")[0]


def hand_in(contest, who, source=None, name="bot.py", **fields):
    """An accepted upload, by default of a bot that is `who`'s alone."""
    student = find_students(contest, who)[0]
    upload = models.Upload(team=student.team, student=student, file_name=f"{who}.py", **fields)
    with temporary_folder() as scratch:
        bot = write(Path(scratch, name), source or f"# By {who}\n{FIRST_MOVE}")
        return record_verdict(upload, Verdict(unpack_bot(bot, scratch)))


def quitter(scratch, version):
    """A bot that differs from the others only by a comment."""
    return write(scratch / "quitter" / "bot.toml", f"{QUITTER} # {version}").parent


def hand_in_quitter(contest, who, version, **fields):
    student = find_students(contest, who)[0]
    upload = models.Upload(team=student.team, student=student, file_name=f"{version}.zip", **fields)
    with temporary_folder() as scratch:
        return record_verdict(upload, Verdict(unpack_bot(quitter(scratch, version), scratch)))


def use_staff(contest, source=NEVER_WINS):
    """With no trial."""
    with temporary_folder() as scratch:
        staff = [Competitor("loser", unpack_bot(write(scratch / "bot.py", source), scratch))]
        change_contest(contest, SettingsChange(staff=staff))


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def gradebook(arena, contest, *columns):
    """Those columns, by each student's ID."""
    rows = csv.DictReader(io.StringIO(arena("contest", "gradebook", contest).stdout))
    return {row["id"]: [row[column] for column in columns] for row in rows}
