"""Store a new tournament, with all that is needed to play it."""

import secrets
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import count
from typing import Any, NoReturn

from django.db import transaction

from arena.bots.arguments import with_params, without_params
from arena.bots.competitors import Competitor
from arena.bots.versions import store_source, stored_bot
from arena.core.deal import derive
from arena.errors import UsageError
from arena.home import store_exists
from arena.plugins import find_plugin
from arena.referee.settings import MatchSettings
from arena.scheduler.schedule import Schedule
from arena.store import models
from arena.store.database import open_store
from arena.text import as_name
from arena.tournaments.policies import Policy, SoFar
from arena.tournaments.stored_policies import policy_as_json

_SECRET_BYTES = 32


def make_secret(seed: int | None = None) -> bytes:
    if seed is None:
        return secrets.token_bytes(_SECRET_BYTES)
    return derive(b"", "seed", seed, size=_SECRET_BYTES)


def check_name(name: str) -> None:
    if not name or name != as_name(name) or name.startswith("-"):
        raise UsageError(
            f"A tournament cannot be called {name!r}. Use up to 80 printable characters."
        )
    if not store_exists():
        return
    open_store()
    if models.Contest.objects.filter(name=name).exists():
        raise UsageError(f"A contest called {name} already exists. Choose another name.")
    if models.Tournament.objects.filter(name=name).exists():
        raise UsageError(
            f"A tournament called {name} already exists. Choose another name.",
            hint=f"Give it with --name, or continue with `arena resume {shlex.quote(name)}`.",
        )


def create_tournament(
    settings: MatchSettings,
    competitors: Sequence[Competitor],
    schedule: Schedule,
    policy: Policy,
    name: str | None = None,
    stem: str = "",
    **fields: object,
) -> models.Tournament:
    """Store it with its first stage. With no `name`, it is `stem` or the game, and a number."""
    if not schedule.deals and (first := policy.next_stage(SoFar(schedule, _no_results))):
        schedule = schedule.with_more_deals(first.deals)
    open_store()
    sources = [store_source(one.unpacked) for one in competitors]
    with transaction.atomic():
        if name is None:
            name = _free_name(stem or settings.game)
        check_name(name)
        tournament = models.Tournament.objects.create(
            name=name,
            game=settings.game,
            rules_version=find_plugin(settings.game).game.rules_version,
            options=dict(settings.options),
            limits=asdict(settings.limits),
            policy=policy_as_json(policy),
            secret=schedule.secret,
            tables=schedule.tables,
            blocks=schedule.blocks,
            streams=schedule.streams,
            parts_of_blocks=schedule.parts,
            **fields,
        )
        models.Entrant.objects.bulk_create(
            models.Entrant(
                tournament=tournament,
                number=number,
                name=one.name,
                source=source,
                version=one.version,
                team_id=one.team,
            )
            for number, (one, source) in enumerate(zip(competitors, sources, strict=True))
        )
    return tournament


def add_variants(tournament: models.Tournament, variants: Sequence[Mapping[str, Any]]) -> None:
    """Enter the first entrant again, with each of these sets of parameters."""
    for params in variants:
        first, number = tournament.entrants.get(number=0), tournament.entrants.count()
        assert first.source
        unpacked = stored_bot(first.source).with_params(params)
        name = as_name(with_params(without_params(first.name), unpacked.files.params))
        name += f"-{number}" * tournament.entrants.filter(name=name).exists()
        tournament.entrants.create(number=number, name=name, source=store_source(unpacked))


def _no_results() -> NoReturn:
    raise AssertionError("A policy cannot look at results before the first stage.")


def _free_name(stem: str) -> str:
    alike = models.Tournament.objects.filter(name__startswith=f"{stem}-")
    taken = {*alike.values_list("name", flat=True)}
    taken |= {*models.Contest.objects.values_list("name", flat=True)}
    return next(name for n in count(alike.count() + 1) if (name := f"{stem}-{n}") not in taken)
