"""Turn a visit into a page or a download, and say what comes next when that cannot be."""

import io
import tempfile
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from django.contrib import messages
from django.core.exceptions import TooManyFilesSent
from django.core.paginator import Page, Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.urls import reverse

from arena.errors import ArenaError, HostError
from arena.files import safe_file_name
from arena.web.rendering import render
from arena.web.site.access import Role, Visit, visit_of
from arena.web.site.throttle import TooOften

_ASSETS = "/assets/"


def page(visit: Visit, template: str, status: int = 200, **context: Any) -> HttpResponse:
    request, contest = visit.request, visit.named_contest
    links = [("Home", reverse("home")), *_contest_links(visit)]
    shared = {
        "title": contest.name if contest else "Arena",
        "assets": _ASSETS,
        "home_url": visit.url("ladder") if contest else reverse("home"),
        "navigation": [(text, url, url == request.path) for text, url in links],
        "account": visit.account,
        "contest": contest,
        "is_staff": visit.role >= Role.ASSISTANT,
        "is_teacher": visit.role is Role.TEACHER,
        "csrf_token": get_token(request),
        "messages": messages.get_messages(request),
    }
    return HttpResponse(render(f"arena/site/{template}.html", shared | context), status=status)


def _contest_links(visit: Visit) -> list[tuple[str, str]]:
    if not (contest := visit.named_contest):
        return []
    links = [("My bot", visit.url("team", visit.student.team_id))] if visit.student else []
    links.append(("Ladder", visit.url("ladder")))
    if contest.final_id:
        links.append(("Final", reverse("tournament", args=[contest.final_id])))
    links.append(("Rules", visit.url("rules")))
    if visit.role >= Role.ASSISTANT:
        links += [("Class", visit.url("class")), ("Marks", visit.url("marks"))]
    if visit.role is Role.TEACHER:
        links.append(("Settings", visit.url("settings")))
    return links


def one_page_of(visit: Visit, items: Sequence[Any], size: int) -> Page[Any]:
    return Paginator(items, size).get_page(visit.request.GET.get("page"))


def download(name: str, content: bytes) -> FileResponse:
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=safe_file_name(name))


def download_zip(name: str, files: Iterable[tuple[str, Path | str]]) -> FileResponse:
    """Each is a text, or a file or folder to copy."""
    spool = tempfile.TemporaryFile()  # noqa: SIM115  The response closes it.
    with zipfile.ZipFile(spool, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for inside, content in files:
            if isinstance(content, str):
                archive.writestr(inside, content)
                continue
            for path in filter(Path.is_file, sorted(content.rglob("*"))):
                archive.write(path, f"{inside}/{path.relative_to(content).as_posix()}")
    spool.seek(0)
    return FileResponse(spool, as_attachment=True, filename=safe_file_name(f"{name}.zip"))


def refusal(visit: Visit, error: ArenaError) -> HttpResponse:
    status = 429 if isinstance(error, TooOften) else 503 if isinstance(error, HostError) else 400
    return page(visit, "problem", status, heading="That did not work", text=str(error))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = "This page does not exist, or is not open to your account."
    return page(visit_of(request), "problem", 404, heading="Not found", text=text)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    text = "That form is out of date, or cookies are off. Reload its page, and send it again."
    return page(visit_of(request), "problem", 403, heading="Please try again", text=text)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, TooManyFilesSent):
        return _bare_problem(400, "That is more than 100 files. Put them in a zip, and upload it.")
    return _bare_problem(
        400,
        "That request is too large or malformed, or names an address that this site does not "
        "have. If you run the site, give `arena serve` its address with --url.",
    )


def server_error(request: HttpRequest) -> HttpResponse:
    return _bare_problem(500, "Arena failed. Try again, and if it stays so, tell your teacher.")


def _bare_problem(status: int, text: str) -> HttpResponse:
    """Needs neither the store nor a session."""
    context = {"assets": _ASSETS, "heading": "That did not work", "text": text}
    return HttpResponse(render("arena/site/problem.html", context), status=status)
