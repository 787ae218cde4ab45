"""Create a contest, change its settings, and read its log."""

from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings as site_settings
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponseBase
from django.shortcuts import redirect

from arena.bots.competitors import Competitor
from arena.bots.samples import sample_competitor
from arena.bots.unpack import unpack_bot
from arena.contest.admin.configure import (
    SettingsChange,
    change_settings,
    parse_penalty,
    start_contest,
    what_was_not_copied,
)
from arena.contest.admin.next_term import FINALIST, finalist
from arena.contest.audit.log import read_log
from arena.contest.settings.contests import match_settings
from arena.contest.settings.staff_bots import check_staff
from arena.contest.settings.thresholds import describe_thresholds
from arena.contest.settings.times import editable_time, zone_name
from arena.contest.uploads import inbox
from arena.errors import ArenaError, Refused
from arena.files import temporary_folder
from arena.scheduler.runner import RunOptions
from arena.text import as_name
from arena.web.site import forms
from arena.web.site.access import Visitor
from arena.web.site.pages import one_page_of, page
from arena.web.site.teams import incoming

_ENTRIES_A_PAGE = 100


def create(visitor: Visitor) -> HttpResponseBase:
    given = forms.NewContest(visitor.request.POST).values()
    if given["with_class"] and not given["like"]:
        raise Refused("Choose the contest whose class you want to copy.")
    like = given["like"]
    contest = start_contest(
        given["name"], given["game"], SettingsChange(), visitor.author, like, given["with_class"]
    )
    notes = [what_was_not_copied(like, contest)] if like else []
    notes += ["Set the deadline here."]
    notes += ["Then import students under Class."] * (not given["with_class"])
    messages.success(visitor.request, " ".join(notes))
    return redirect("settings", contest.pk)


def settings(visitor: Visitor) -> HttpResponseBase:
    request, contest = visitor.request, visitor.contest
    initial = {
        **vars(contest),
        **contest.limits,
        "time_zone": zone_name(contest.time_zone),
        "opens": editable_time(contest.opens, contest.time_zone),
        "deadline": editable_time(contest.deadline, contest.time_zone),
        "options": " ".join(f"{key}={value}" for key, value in contest.options.items()),
        "thresholds": describe_thresholds(contest),
        "grace_days": contest.grace_days or None,
        "late_penalty": f"{contest.late_penalty:g}%" if contest.late_penalty else "",
        "no_reviews": not contest.allows_reviews,
    }
    form = forms.ContestSettings(request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid():
        with form.showing(ArenaError), temporary_folder() as scratch:
            wanted = _edited_settings(form, contest.game, scratch)
            where = RunOptions(site_settings.SANDBOX, partial(messages.info, request))
            check_staff(wanted.staff, wanted.applied_to(match_settings(contest)), where)
            notes = change_settings(contest, wanted, visitor.author)
            notes += [note for bot in wanted.staff for note in bot.unpacked.notes]
            return visitor.redirect("settings", note=" ".join(["The settings are saved.", *notes]))
    return page(visitor, "settings", form=form, assistant_form=forms.Assistant())


def _edited_settings(form: forms.ContestSettings, game: str, scratch: Path) -> SettingsChange:
    given, edited = form.cleaned_data, set(form.changed_data)
    if "time_zone" in edited:
        edited |= {"opens", "deadline"}
    # A script that does not send the field has not emptied it.
    edited -= {"options", "grace_days", "late_penalty"} - form.data.keys()
    options = [pair.partition("=") for pair in given["options"].replace(",", " ").split()]
    values: dict[str, Any] = given | {
        "options": {key: value for key, _, value in options},
        "opens": given["opens"] or "none",
        "deadline": given["deadline"] or "none",
        "uploads_per_day": given["uploads_per_day"] or 0,
        "grace_days": given["grace_days"] or 0,
        "late_penalty": parse_penalty(given["late_penalty"] or "0"),
        "team_size": given["team_size"] or 0,
    }
    return SettingsChange(
        **{name: values[name] for name in edited - {"staff", "staff_file", "reason", "no_reviews"}},
        allows_reviews=not given["no_reviews"] if "no_reviews" in edited else None,
        reset_options="options" in edited,
        staff=_staff(game, given["staff"], given["staff_file"], scratch),
    )


def _staff(game: str, samples: str, file: object, scratch: Path) -> list[Competitor]:
    # Only by name: a web form must not name a path on the server.
    competitors = [
        finalist(game, name)
        if name.startswith(FINALIST)
        else sample_competitor(game, name, scratch)
        for name in samples.replace(",", " ").split()
    ]
    if isinstance(file, UploadedFile):
        token = inbox.put_in_inbox(incoming([file]))
        try:
            path = inbox.inbox_path(token)
            competitors.append(Competitor(as_name(path.stem), unpack_bot(path, scratch)))
        finally:
            inbox.discard(token)
    return competitors


def log(visitor: Visitor) -> HttpResponseBase:
    entries = read_log(visitor.contest).reverse()
    return page(visitor, "log", paged=one_page_of(visitor, entries, _ENTRIES_A_PAGE))
