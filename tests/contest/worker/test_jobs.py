from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from arena.contest.worker import jobs
from arena.scheduler.runner import RunOptions


def test_a_job_of_an_unknown_kind_stops_with_an_error_and_plays_nothing(contest):
    jobs.run_job(contest.jobs.create(kind="party"), RunOptions("none", print).runner())
    job = contest.jobs.get()
    assert job.finished and "no task called 'party'" in job.error
    assert not contest.tournaments.exists()


@pytest.mark.parametrize(
    ("arguments", "task"),
    [
        ({"deals": 2, "tables": None}, jobs.Final(deals=2)),
        ({}, jobs.Preview()),
        ({"team": 1, "fix": ""}, jobs.Regrade(1, "the organiser")),
        (
            {"download": "a", "matches": {}, "late": True},
            jobs.Import("the organiser", "a", {}, "late"),
        ),
        (
            {"download": "a", "matches": {}, "late": False, "who": "vole"},
            jobs.Import("vole", "a", {}),
        ),
    ],
)
def test_a_job_that_an_earlier_release_left_unfinished_can_be_read(contest, arguments, task):
    contest.jobs.create(kind=task.kind, arguments=arguments)
    migration = import_module("arena.store.migrations.0012_typed_jobs")
    migration.complete_arguments(apps, SimpleNamespace(connection=connection))
    assert jobs.read_task(contest.jobs.get()) == task
