"""The health check, for a monitor, and the status page, for the teacher."""

import shutil

from django.conf import settings
from django.http import HttpResponseBase, JsonResponse
from django.utils.timesince import timesince

from arena.contest.uploads.waiting import waiting_uploads
from arena.contest.worker.health import find_problems
from arena.home import home
from arena.store import models
from arena.store.backup import last_backup
from arena.web.site.access import Visitor
from arena.web.site.pages import page


def health(visitor: Visitor) -> HttpResponseBase:
    """Anybody may ask, so it says which part failed, and not why."""
    works = {part: not problem for part, problem in find_problems().items()}
    is_ok = all(works.values())
    headers = {"Cache-Control": "no-store"}
    return JsonResponse({"ok": is_ok, **works}, status=200 if is_ok else 503, headers=headers)


def overview(visitor: Visitor) -> HttpResponseBase:
    oldest, backup = waiting_uploads().order_by("id").first(), last_backup()
    disk = shutil.disk_usage(home())
    return page(
        visitor,
        "status",
        problems=find_problems(),
        queue={
            "Uploads to check": waiting_uploads().count(),
            "Versions that wait for practice": models.Upload.objects.filter(
                wants_practice=True
            ).count(),
            "Rounds, reviews and challenges": models.Round.objects.filter(finished=False).count(),
            "Finals, imports and other tasks": models.Job.objects.filter(finished=False).count(),
        },
        longest_wait=oldest and timesince(oldest.created),
        free=f"{disk.free / 2**30:,.1f} GB of {disk.total / 2**30:,.1f} GB",
        sandbox=settings.SANDBOX,
        weaker_guarantees=settings.WEAKER_GUARANTEES,
        backup=backup and timesince(backup),
    )
