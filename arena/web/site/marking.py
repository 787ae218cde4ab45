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
from arena.web.site.access import Visit
from arena.web.site.pages import download, download_zip, one_page_of, page
from arena.web.site.teams import incoming

_TEAMS_A_PAGE = 50


def create(visit: Visit) -> HttpResponseBase:
    given = forms.NewContest(visit.request.POST).values()
    contest = create_contest(given["name"], given["game"], SettingsChange())
    messages.success(
        visit.request, "Set its deadline here. Then take in a class list, under Class."
    )
    return redirect("settings", contest.pk)


def settings(visit: Visit) -> HttpResponseBase:
    request, contest = visit.request, visit.contest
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
        try:
            _save_settings(visit, form)
            return visit.back("settings", note="The settings are saved.")
        except ArenaError as error:
            contest.refresh_from_db()
            form.add_error(None, str(error))
    return page(visit, "settings", form=form, assistant_form=forms.Assistant())


def _save_settings(visit: Visit, form: forms.ContestSettings) -> None:
    given, contest = form.cleaned_data, visit.contest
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
    competitors = [
        sample_competitor(game, name, scratch) for name in samples.replace(",", " ").split()
    ]
    if isinstance(file, UploadedFile):
        token = inbox.put_in_inbox(incoming([file]))
        try:
            path = inbox.inbox_path(token)
            competitors.append(Competitor(as_name(path.stem), unpack_bot(path, scratch)))
        finally:
            inbox.discard(token)
    return competitors


def overview(visit: Visit) -> HttpResponseBase:
    contest = visit.contest
    teams = contest.teams.filter(students__left=False).distinct()
    paged = one_page_of(visit, teams.prefetch_related("students", "uploads"), _TEAMS_A_PAGE)  # type: ignore[arg-type]
    job = contest.jobs.last()
    # While a job runs, this page is asked for every few seconds, and the marks are changing.
    running = job and not job.finished
    found = [] if running else [(team, mark_of(team)) for team in paged]
    return page(
        visit,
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


def final(visit: Visit) -> HttpResponseBase:
    queue_job(visit.contest, "final", **forms.Final(visit.request.POST).values())
    return visit.back("marks")


def preview(visit: Visit) -> HttpResponseBase:
    also = forms.Preview(visit.request.POST).values()["also"]
    queue_job(visit.contest, "preview", also=also.split())
    return visit.back("marks")


def import_work(visit: Visit) -> HttpResponseBase:
    given = forms.Import(visit.request.POST, visit.request.FILES).values()
    pairs = [line.rpartition("=") for line in given["matches"].splitlines() if line.strip()]
    matches = {entry.strip(): student.strip() for entry, _, student in pairs}
    files = {
        name: inbox.put_in_inbox(incoming([given[name]]))
        for name in ("download", "worksheet")
        if given[name]
    }
    queue_job(visit.contest, "import", late=given["late"], matches=matches, **files)
    return visit.back("marks")


def regrade(visit: Visit, team: int) -> HttpResponseBase:
    fix = visit.request.FILES.getlist("fix")
    queue_job(
        visit.contest, "regrade", team=team, fix=inbox.put_in_inbox(incoming(fix)) if fix else ""
    )
    return visit.back("marks")


def extend(visit: Visit, team: int) -> HttpResponseBase:
    rulings.extend(visit.team(team), visit.request.POST.get("until", "").strip() or "none")
    return visit.back("team", team, note="The extension is saved.")


def disqualify(visit: Visit, team: int) -> HttpResponseBase:
    given = visit.request.POST
    rulings.disqualify(visit.team(team), None if "undo" in given else given.get("reason", ""))
    return visit.back("team", team, note="That is saved.")


def override(visit: Visit, team: int) -> HttpResponseBase:
    given = visit.request.POST
    try:
        mark = None if "undo" in given else float(given.get("mark", "").replace(",", "."))
    except ValueError:
        raise Refused("That is not a mark. Give a number.") from None
    rulings.override(visit.team(team), mark, given.get("reason", ""))
    return visit.back("team", team, note="That is saved.")


def release(visit: Visit) -> HttpResponseBase:
    rulings.release_marks(visit.contest, not visit.contest.marks_released)
    return visit.back("marks")


def unseal(visit: Visit) -> HttpResponseBase:
    rulings.unseal(visit.contest)
    return visit.back("marks", note="The marking games are open. Later regrades get other deals.")


def gradebook(visit: Visit) -> HttpResponseBase:
    request, contest = visit.request, visit.contest
    if request.method == "POST":
        given = forms.FillGradebook(request.POST, request.FILES).values()
        export = read_class_list(read_limited(given["file"]))
        book = fill_gradebook(contest, export, given["column"])
    else:
        book = new_gradebook(contest)
    for note in book.notes[:10]:
        messages.warning(request, note)
    return download(f"{contest.name} gradebook.csv", book.content)


def feedback(visit: Visit) -> HttpResponseBase:
    with temporary_folder() as scratch:
        write_feedback(visit.contest, scratch)
        return download_zip(f"{visit.contest.name} feedback", [("feedback", scratch)])


def report(visit: Visit) -> HttpResponseBase:
    with temporary_folder() as scratch:
        write_report(visit.contest.name, scratch)
        return download_zip(f"{visit.contest.name} report", [("report", scratch)])
