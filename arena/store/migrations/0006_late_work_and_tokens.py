"""Late work, git clones, upload tokens, archiving, and one account in several contests."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("store", "0005_hold_final"),
    ]

    operations = [
        migrations.AddField(
            model_name="contest",
            name="archived",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="contest",
            name="grace_days",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="contest",
            name="late_penalty",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="student",
            name="github",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="student",
            name="token_hash",
            field=models.TextField(db_index=True, default=""),
        ),
        migrations.AddField(
            model_name="upload",
            name="commit",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="upload",
            name="days_late",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="student",
            name="account",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="enrolments", to="store.account"),
        ),
    ]
