"""The site's forms. What a value means is checked by the functions that the commands use too."""

from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password

from arena.errors import Refused
from arena.plugins import installed_games


def _text(
    label: str, hint: str = "", *, required: bool = False, most: int = 200
) -> forms.CharField:
    return forms.CharField(label=label, help_text=hint, required=required, max_length=most)


def _number(label: str, least: int, most: int, hint: str = "") -> forms.IntegerField:
    return forms.IntegerField(
        label=label, help_text=hint, required=False, min_value=least, max_value=most
    )


def _flag(label: str) -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False)


def _password(label: str, autocomplete: str, hint: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, help_text=hint, strip=False, max_length=200, widget=widget)


def _new_password() -> forms.CharField:
    field = _password(
        "New password", "new-password", "At least 8 characters, and not a common one."
    )
    field.validators.append(validate_password)
    return field


class Form(forms.Form):
    def __init__(self, *arguments: Any, **more: Any) -> None:
        super().__init__(*arguments, **more)
        self.label_suffix = ""

    def values(self) -> dict[str, Any]:
        """For a form with no page of its own to show errors on."""
        for name, errors in self.errors.items():
            raise Refused(f"{self[name].label}: {errors[0]}")
        return self.cleaned_data


class SignIn(Form):
    username = _text("User name", required=True)
    password = _password("Password", "current-password")


class Welcome(Form):
    username = _text("User name", "You will sign in with this.", required=True, most=80)
    password = _new_password()


class Join(Form):
    code = _text("Join code", required=True)
    name = _text("Your full name", required=True, most=80)
    identifier = _text(
        "Your student ID or email", "As your teacher has it.", required=True, most=80
    )
    password = _new_password()


class ChangePassword(Form):
    old = _password("Present password", "current-password")
    password = _new_password()


class NewContest(Form):
    name = _text("Name", required=True, most=50)
    game = forms.ChoiceField(choices=lambda: [(game, game) for game in installed_games()])


class ContestSettings(Form):
    time_zone = _text("Time zone", "Such as Asia/Bangkok.", required=True)
    opens = _text("Uploads open", "Such as 2027-02-01 09:00. Empty for at once.")
    deadline = _text("Deadline", "Such as 2027-03-01 17:00. Empty for none.")
    uploads_per_day = _number(
        "Uploads a day", 1, 1000, "For a team, refused ones aside. Empty for any."
    )
    team_size = _number("Team size", 1, 1000, "Empty for any.")
    real_names = _flag("Publish real names, and not aliases")
    public = _flag("Anyone may see the standings and replays, with no sign-in")
    seats = _number("Seats", 1, 100)
    options = _text("Game options", "KEY=VALUE, with spaces between.", most=1000)
    move_ms = _number("CPU time for a move, in ms", 1, 3_600_000)
    memory_mb = _number("Memory, in MB", 32, 2**20)
    thresholds = _text(
        "Thresholds", "Shares and their marks: 0%=50, 30%=100.", required=True, most=1000
    )
    marking_deals = _number("Deals for a mark", 1, 10**6)
    staff = _text(
        "Replace the staff bots", "Such as sample:NAME, with spaces between. Empty to keep them."
    )
    staff_file = forms.FileField(label="Or with your own (.py, .js or .zip)", required=False)


class Roster(Form):
    file = forms.FileField(label="Class list (CSV or XLSX)")
    add = _flag("Only add: keep those who are not in this file")
    encoding = _text("Encoding", "Only if asked for, such as cp874.", most=30)


class Import(Form):
    download = forms.FileField(label="Download from Canvas or Moodle (.zip)")
    worksheet = forms.FileField(label="Moodle's grading worksheet, if you have it", required=False)
    late = _flag("All of this came after the deadline")
    matches = forms.CharField(
        label="Whose unmatched entries are",
        help_text="One ENTRY=STUDENT on each line.",
        required=False,
        widget=forms.Textarea({"rows": 2}),
    )


class Preview(Form):
    also = _text("Slow samples to score too", "Such as sample:search:playouts=50")


class Final(Form):
    deals = _number("Deals at each table", 1, 100_000, "Empty to suit the class.")
    tables = _number("Tables", 1, 100_000, "Empty for enough that every pair meets.")


class FillGradebook(Form):
    file = forms.FileField(label="Your Canvas or Moodle export (CSV)")
    column = _text("Heading of the column to fill in", required=True)


class Assistant(Form):
    username = _text("Assistant's user name", required=True, most=80)
