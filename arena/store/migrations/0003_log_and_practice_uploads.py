"""Add the log of changes, and remember which uploads were only for practice."""

from django.db import migrations, models
from django.db.models import F, Q


def find_practice_uploads(apps, schema_editor):
    """Those that came through the site and are late. What counts now goes on counting."""
    uploads = apps.get_model("store", "Upload").objects.using(schema_editor.connection.alias)
    uploads.filter(
        Q(team__extension=None) | Q(handed_in__gt=F("team__extension")),
        handed_in__gt=F("team__contest__deadline"),
        origin="",
    ).update(for_practice=True)


def choose_fixes(apps, schema_editor):
    """A teacher's later fix used to outrank a team's choice. Now it replaces the choice."""
    teams = apps.get_model("store", "Team").objects.using(schema_editor.connection.alias)
    for team in teams.exclude(chosen=None):
        fixes = team.uploads.filter(by_teacher=True, state="accepted")
        if fix := fixes.filter(number__gt=team.chosen.number).last():
            teams.filter(pk=team.pk).update(chosen=fix)


def owner(model, **options):
    return models.ForeignKey(f"store.{model}", models.CASCADE, related_name="log", **options)


class Migration(migrations.Migration):
    dependencies = [("store", "0002_upload_state_and_policy")]

    operations = [
        migrations.CreateModel(
            "LogEntry",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("contest", owner("contest")),
                ("team", owner("team", null=True)),
                ("time", models.DateTimeField(auto_now_add=True)),
                ("who", models.TextField()),
                ("what", models.TextField()),
                ("why", models.TextField(default="")),
            ],
            options={"ordering": ["id"]},
        ),
        migrations.RemoveField("round", "settings_hash"),
        migrations.AddField("upload", "for_practice", models.BooleanField(default=False)),
        migrations.AddField("upload", "was_brought", models.BooleanField(default=False)),
        migrations.RunPython(find_practice_uploads),
        migrations.RunPython(choose_fixes),
    ]
