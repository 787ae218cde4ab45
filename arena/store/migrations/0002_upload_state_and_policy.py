"""Add an upload's state and a tournament's policy. Renamed things keep their tables and columns."""

from django.db import migrations, models


def fill_in_states(apps, schema_editor):
    uploads = apps.get_model("store", "Upload").objects.using(schema_editor.connection.alias)
    uploads.filter(inbox_folder="").update(state="refused")
    uploads.filter(inbox_folder="").exclude(source=None).update(state="accepted")


def renamed(model, old, new, **options):
    field = models.TextField(db_column=old, **options)
    return [migrations.RenameField(model, old, new), migrations.AlterField(model, new, field)]


STATES = [(state, state.title()) for state in ("waiting", "accepted", "refused")]


class Migration(migrations.Migration):
    dependencies = [("store", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Part", "Participation"),
                migrations.AlterModelTable("participation", "store_part"),
                *renamed("leaderboard", "basis", "cache_key"),
                *renamed("marking", "basis", "settings_hash"),
                *renamed("round", "basis", "settings_hash", default=""),
                *renamed("upload", "waiting_in", "inbox_folder", default="", db_index=True),
            ]
        ),
        migrations.AddField("tournament", "policy", models.JSONField(null=True)),
        migrations.AddField(
            "upload", "state", models.TextField(choices=STATES, db_index=True, default="waiting")
        ),
        migrations.RunPython(fill_in_states),
    ]
