"""The page that asks before a change. Its form sends the same request again, with the answer."""

import base64
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme

from arena.contest.audit.questions import Question
from arena.errors import Refused

# A page cannot fill in a file field, so small files travel in a hidden one.
_CARRIED = "carried-file"
_MOST_CARRIED_BYTES = 10 * 2**20
# The page with the form, for Cancel. One question may lead to another.
_BACK = "back"


def question_context(request: HttpRequest, question: Question) -> dict[str, Any]:
    given = request.POST if request.method == "POST" else request.GET
    fields = [(name, value) for name in given for value in given.getlist(name)]
    fields = [field for field in fields if field[0] not in ("csrfmiddlewaretoken", _CARRIED, _BACK)]
    back = given.get(_BACK) or request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(back, request.get_host()):
        back = "/"
    fields.append((_BACK, back))
    files = [(name, file) for name in request.FILES for file in request.FILES.getlist(name)]
    fit = sum(file.size or 0 for _, file in files) <= _MOST_CARRIED_BYTES
    for name, file in files if fit else ():
        file.seek(0)
        fields.append((_CARRIED, f"{name}:{base64.b64encode(file.read()).decode()}:{file.name}"))
    return {
        "question": question,
        "back": back,
        "method": request.method,
        "fields": fields,
        "files_to_choose": [] if fit else files,
    }


def restore_files(request: HttpRequest) -> None:
    for carried in request.POST.getlist(_CARRIED):
        try:
            field, content, name = carried.split(":", 2)
            request.FILES.appendlist(field, SimpleUploadedFile(name, base64.b64decode(content)))
        except ValueError:
            raise Refused("The file was damaged during the upload. Upload it again.") from None
