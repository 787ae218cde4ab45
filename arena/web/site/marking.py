"""A contest's settings, its final and its marks: what `arena contest` does."""

from pathlib import Path
from zoneinfo import ZoneInfo

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponseBase
from django.shortcuts import redirect

from arena.bots.competitors import Competitor
from arena.bots.samples import sample_competitor
from arena.bots.unpack import unpack_bot
from arena.contest.jobs import queue_job
from arena.contest.lms.class_list import read_class_list
from arena.contest.lms.sheets import read_limited
from arena.contest.marks import rulings
from arena.contest.marks.gradebook import fill_gradebook, new_gradebook
from arena.contest.marks.status import is_close, mark_of
from arena.contest.people.teams import team_label
from arena.contest.settings import SettingsChange, change_contest, create_contest
from arena.contest.thresholds import describe_thresholds
from arena.contest.uploads import inbox
from arena.errors import ArenaError, Refused
from arena.files import temporary_folder
from arena.text import as_name
from arena.web.feedback import write_feedback
from arena.web.report import write_report
from arena.web.site import forms
from arena.web.site.access import Visitor
from arena.web.site.pages import download, download_zip, one_page_of, page
from arena.web.site.teams import incoming

_TEAMS_A_PAGE = 50


def create(visitor: Visitor) -> HttpResponseBase:
    given = forms.NewContest(visitor.request.POST).values()
    contest = create_contest(given["name"], given["game"], SettingsChange())
    messages.success(visitor.request, "Set the deadline here. Then import students under Class.")
    return redirect("settings", contest.pk)


def settings(visitor: Visitor) -> HttpResponseBase:
    request, contest = visitor.request, visitor.contest
    zone = ZoneInfo(contest.time_zone)
    times = {
        name: f"{moment.astimezone(zone):%Y-%m-%d %H:%M:%S}".removesuffix(":00")
        for name in ("opens", "deadline")
        if (moment := getattr(contest, name))
    }
    initial = {**vars(contest), **contest.limits, **times}
    initial["options"] = " ".join(f"{key}={value}" for key, value in contest.options.items())
    initial["thresholds"] = describe_thresholds(contest)
    form = forms.ContestSettings(request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid():
        with form.showing(ArenaError):
            _save_settings(visitor, form)
            return visitor.redirect("settings", note="The settings are saved.")
        contest.refresh_from_db()
    return page(visitor, "settings", form=form, assistant_form=forms.Assistant())


def _save_settings(visitor: Visitor, form: forms.ContestSettings) -> None:
    given, contest = form.cleaned_data, visitor.contest
    same = "time_zone", "seats", "move_ms", "memory_mb", "real_names", "public", "marking_deals"
    options = [pair.partition("=") for pair in given["options"].replace(",", " ").split()]
    with temporary_folder() as scratch:
        changes = SettingsChange(
            **{name: given[name] for name in same},
            options={key: value for key, _, value in options},
            opens=given["opens"] or "none",
            uploads_per_day=given["uploads_per_day"] or 0,
            deadline=given["deadline"] or "none",
            team_size=given["team_size"] or 0,
            # Left alone, the defaults go on following the number of seats.
            thresholds=given["thresholds"] if "thresholds" in form.changed_data else None,
            staff=_staff(contest.game, given["staff"], given["staff_file"], scratch),
        )
        change_contest(contest, changes)


def _staff(game: str, samples: str, file: object, scratch: Path) -> list[Competitor]:
    # Only samples by name: a web form must not name a path on the server.
    names = samples.replace(",", " ").split()
    competitors = [sample_competitor(game, name, scratch) for name in names]
    if isinstance(file, UploadedFile):
        token = inbox.put_in_inbox(incoming([file]))
        try:
            path = inbox.inbox_path(token)
            competitors.append(Competitor(as_name(path.stem), unpack_bot(path, scratch)))
        finally:
            inbox.discard(token)
    return competitors


def overview(visitor: Visitor) -> HttpResponseBase:
    contest = visitor.contest
    teams = contest.teams.filter(students__left=False).distinct()
    paged = one_page_of(visitor, teams.prefetch_related("students", "uploads"), _TEAMS_A_PAGE)
    job = contest.jobs.last()
    # While a job runs, this page is asked for every few seconds, and the marks are changing.
    running = job and not job.finished
    found = [] if running else [(team, mark_of(team)) for team in paged]
    return page(
        visitor,
        "marks",
        paged=paged,
        rows=[(team, team_label(team), mark, is_close(mark)) for team, mark in found],
        job=job,
        running=running,
        thresholds=describe_thresholds(contest),
        is_sealed=contest.tournaments.filter(sealed=True).exists(),
        preview_form=forms.Preview(),
        final_form=forms.Final(),
        import_form=forms.Import(),
        fill_form=forms.FillGradebook(),
    )


def final(visitor: Visitor) -> HttpResponseBase:
    queue_job(visitor.contest, "final", **forms.Final(visitor.request.POST).values())
    return visitor.redirect("marks")


def preview(visitor: Visitor) -> HttpResponseBase:
    also = forms.Preview(visitor.request.POST).values()["also"]
    queue_job(visitor.contest, "preview", also=also.split())
    return visitor.redirect("marks")


def import_submissions(visitor: Visitor) -> HttpResponseBase:
    given = forms.Import(visitor.request.POST, visitor.request.FILES).values()
    pairs = [line.rpartition("=") for line in given["matches"].splitlines() if line.strip()]
    matches = {entry.strip(): student.strip() for entry, _, student in pairs}
    files = {
        name: inbox.put_in_inbox(incoming([given[name]]))
        for name in ("download", "worksheet")
        if given[name]
    }
    queue_job(visitor.contest, "import", late=given["late"], matches=matches, **files)
    return visitor.redirect("marks")


def regrade(visitor: Visitor, team: int) -> HttpResponseBase:
    fix = visitor.request.FILES.getlist("fix")
    folder = inbox.put_in_inbox(incoming(fix)) if fix else ""
    queue_job(visitor.contest, "regrade", team=team, fix=folder)
    return visitor.redirect("marks")


def extend(visitor: Visitor, team: int) -> HttpResponseBase:
    rulings.extend(visitor.team(team), visitor.request.POST.get("until", "").strip() or "none")
    return visitor.redirect("team", team, note="The extension is saved.")


def disqualify(visitor: Visitor, team: int) -> HttpResponseBase:
    given = visitor.request.POST
    rulings.disqualify(visitor.team(team), None if "undo" in given else given.get("reason", ""))
    return visitor.redirect("team", team, note="Your change is saved.")


def override(visitor: Visitor, team: int) -> HttpResponseBase:
    given = visitor.request.POST
    try:
        mark = None if "undo" in given else float(given.get("mark", "").replace(",", "."))
    except ValueError:
        raise Refused("The mark must be a number, such as 72.5.") from None
    rulings.override(visitor.team(team), mark, given.get("reason", ""))
    return visitor.redirect("team", team, note="Your change is saved.")


def release(visitor: Visitor) -> HttpResponseBase:
    rulings.release_marks(visitor.contest, not visitor.contest.marks_released)
    return visitor.redirect("marks")


def unseal(visitor: Visitor) -> HttpResponseBase:
    rulings.unseal(visitor.contest)
    return visitor.redirect(
        "marks", note="Marking games are unsealed. Regrades will use new deals."
    )


def gradebook(visitor: Visitor) -> HttpResponseBase:
    request, contest = visitor.request, visitor.contest
    if request.method == "POST":
        given = forms.FillGradebook(request.POST, request.FILES).values()
        export = read_class_list(read_limited(given["file"]))
        book = fill_gradebook(contest, export, given["column"])
    else:
        book = new_gradebook(contest)
    for note in book.notes[:10]:
        messages.warning(request, note)
    return download(f"{contest.name} gradebook.csv", book.content)


def feedback(visitor: Visitor) -> HttpResponseBase:
    with temporary_folder() as scratch:
        write_feedback(visitor.contest, scratch)
        return download_zip(f"{visitor.contest.name} feedback", [("feedback", scratch)])


def report(visitor: Visitor) -> HttpResponseBase:
    with temporary_folder() as scratch:
        write_report(visitor.contest.name, scratch)
        return download_zip(f"{visitor.contest.name} report", [("report", scratch)])
