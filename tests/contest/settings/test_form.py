import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from arena.contest.settings import form
from arena.contest.settings.form import parse_penalty
from arena.errors import UsageError
from arena.web.site.forms import Final
from tests.contest.classes import change_contest


def test_uploads_open_when_a_day_starts_and_are_due_when_it_ends(contest):
    change_contest(contest, opens="2027-03-01", deadline="2027-03-01")
    assert [f"{moment:%d %T}" for moment in (contest.opens, contest.deadline)] == [
        "01 00:00:00",
        "01 23:59:59",
    ]
    with pytest.raises(UsageError, match="open before the deadline"):
        change_contest(contest, deadline="2027-02-01")


@pytest.mark.parametrize(("text", "percent"), [("10", 10), (" 12,5 %", 12.5), ("0.5%", 0.5)])
def test_a_penalty_is_read_as_people_write_it(text, percent):
    assert parse_penalty(text) == percent


@pytest.mark.parametrize("text", ["ten", "-1", "101", "nan", "0.1"])
def test_a_penalty_that_is_wrong_or_ambiguous_is_refused(text):
    with pytest.raises(UsageError, match=r"percentage|whichever"):
        parse_penalty(text)


USES_NEW_SETTING = """
from arena.store.database import configure_django
configure_django("arena.web.site.settings")
from django.core.management import call_command
from arena.cli.main import app
from arena.store.models import Contest
from arena.web.site.forms import ContestSettings

call_command("makemigrations", "store", verbosity=0)
for words in ("create a --game jungo", "set a --prizes 5", "create b --from a", "log a"):
    app(["contest", *words.split()], standalone_mode=False)
print(ContestSettings(Contest.objects.get(name="b"))["prizes"])
"""


def test_a_new_setting_needs_only_a_column_and_a_declaration(arena):
    source = Path(form.__file__).parents[2]
    copy = Path(shutil.copytree(source, arena.folder / "arena"))
    (arena.folder / "sample_bots").symlink_to(source.parent / "sample_bots")

    def insert(file, before, line):
        text = (copy / file).read_text()
        (copy / file).write_text(text.replace(before, line + before, 1))

    column = "prizes = models.PositiveIntegerField(default=3)\n    "
    insert("store/models/contests.py", "real_names = ", column)
    field = 'prizes = number_field("Prizes", "How many there are.", 0, 9)\n    '
    insert("contest/settings/form.py", "real_names = ", field)
    insert("contest/settings/form.py", '"real_names", "public"', '"prizes", ')

    environment = os.environ | arena.environment | {"ARENA_DATABASE_URL": ""}
    command = [sys.executable, "-c", USES_NEW_SETTING]
    shown = subprocess.check_output(command, cwd=arena.folder, env=environment, text=True)
    assert re.findall(r"^Prizes +(\d)", shown, re.MULTILINE) == ["3", "5", "5"]
    assert "Changed Prizes from 3 to 5." in shown and 'name="prizes" value="5"' in shown


@pytest.mark.parametrize(
    ("command", "field", "flag"),
    [
        ("tournament", form.SettingsForm.base_fields["move_ms"], "--move-ms"),
        ("tournament", form.SettingsForm.base_fields["memory_mb"], "--memory-mb"),
        ("contest final", Final.base_fields["deals"], "--deals"),
        ("contest final", Final.base_fields["tables"], "--tables"),
        ("contest final", Final.base_fields["settle"], "--settle"),
        ("contest final", Final.base_fields["most_games"], "--max-games"),
    ],
)
def test_a_field_has_the_limits_of_its_flag(arena, command, field, flag):
    refused = arena(*command.split(), "name", flag, 0, status=2).stderr
    assert f"{field.min_value}<=x<={field.max_value}." in refused
