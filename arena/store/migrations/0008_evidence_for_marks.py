"""Store the evidence that marks follow from: times, choices, moved deadlines and scores."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("store", "0007_claims")]

    operations = [
        migrations.AddField("contest", "moved_deadlines", models.JSONField(default=list)),
        migrations.AddField("team", "moved_deadlines", models.JSONField(default=list)),
        migrations.AddField("team", "choices", models.JSONField(default=list)),
        migrations.AddField("team", "disqualification_applies", models.BooleanField(default=False)),
        migrations.AddField("team", "fix", models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="store.upload")),
        migrations.AlterField("upload", "created", models.DateTimeField(default=django.utils.timezone.now)),
        migrations.AddField("upload", "imported_against", models.DateTimeField(null=True)),
        migrations.AddField("upload", "stated_against", models.DateTimeField(null=True)),
        migrations.AddField("upload", "committed", models.DateTimeField(null=True)),
        migrations.AddField("upload", "platform", models.TextField(default="")),
        migrations.AddField("upload", "sequence", models.BigIntegerField(null=True)),
        migrations.AddField("upload", "is_marked", models.BooleanField(default=False)),
        migrations.AddField("marking", "score", models.JSONField(null=True)),
        migrations.CreateModel(
            "UnmatchedSubmission",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("contest", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="unmatched", to="store.contest")),
                ("sender", models.TextField()),
                ("origin", models.TextField()),
                ("team", models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="store.team")),
                ("was_called_late", models.BooleanField(default=False)),
                ("is_nobodys", models.BooleanField(default=False)),
            ],
        ),
    ]
