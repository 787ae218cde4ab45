"""Store a tournament's kind, and which entrants are unranked. Both used to be inferred."""

from django.db import migrations, models

KINDS = [
    ("tournament", "Plain"),
    ("compare", "Comparison"),
    ("tune", "Tuning"),
    ("review", "Review"),
    ("final", "Final"),
    ("marking", "Marking"),
    ("ladder", "Ladder"),
    ("practice", "Practice"),
    ("challenge", "Challenge"),
]


def store_kinds(apps, schema_editor):
    database = schema_editor.connection.alias
    tournaments = apps.get_model("store", "Tournament").objects.using(database)
    alone, in_contests = tournaments.filter(contest=None), tournaments.exclude(contest=None)
    alone.filter(name__regex=r"^review-[0-9]+$").update(kind="review")
    # Not in the query: on PostgreSQL, JSON is stored as text.
    for pk, policy in list(alone.values_list("pk", "policy")):
        for kind in {"compare", "tune"}.intersection(policy or ()):
            alone.filter(pk=pk).update(kind=kind)

    # The name tells the kind of one whose round or marking has been deleted.
    in_contests.update(kind="final")
    for kind in ("marking", "ladder", "practice", "review", "challenge"):
        in_contests.filter(name__regex=f"-{kind}-[0-9]+$").update(kind=kind)
    in_contests.filter(marking__isnull=False).update(kind="marking")
    in_contests.filter(round__isnull=False).update(kind="ladder")
    in_contests.filter(round__practice_of__isnull=False).update(kind="practice")
    for kind in ("review", "challenge"):
        in_contests.filter(round__kind=kind).update(kind=kind)


def store_unranked(apps, schema_editor):
    entrants = apps.get_model("store", "Entrant").objects.using(schema_editor.connection.alias)
    deleted = entrants.filter(source=None)
    deleted.filter(tournament__contest__archived=False).update(unranked=True)
    # Archiving deleted every team, and gave an alias to each that was ranked.
    deleted.filter(name__startswith="(").update(unranked=True)


class Migration(migrations.Migration):
    dependencies = [
        ("store", "0010_remove_practice_uploads"),
    ]

    operations = [
        migrations.AddField(
            model_name="tournament",
            name="kind",
            field=models.TextField(choices=KINDS, default="tournament"),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="entrant",
            name="unranked",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(store_kinds),
        migrations.RunPython(store_unranked),
    ]
