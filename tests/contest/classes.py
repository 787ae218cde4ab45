"""Set a class up without running any bot."""

import textwrap
from pathlib import Path

from arena.contest.class_list import read_class_list
from arena.contest.roster import take_roster
from arena.contest.teams import find_students
from arena.contest.uploads import Checked, record_upload
from arena.store import models
from arena.store.uploads import stage, staging_area
from tests.support import FIRST_MOVE, write

NOTEBOOK = '{"cells": []}'


def class_list(text):
    return read_class_list(textwrap.dedent(text).strip().encode())


def enrol(contest, text, **how):
    return take_roster(contest, class_list(text), **how)


def hand_in(contest, who, source=None, **fields):
    """An accepted upload, by default of a bot that is `who`'s alone."""
    student = find_students(contest, who)[0]
    upload = models.Upload(team=student.team, student=student, file_name=f"{who}.py", **fields)
    with staging_area() as area:
        bot = write(Path(area, "bot.py"), source or f"# By {who}\n{FIRST_MOVE}")
        return record_upload(upload, Checked(stage(bot, area)))


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
