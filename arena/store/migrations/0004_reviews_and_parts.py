"""Add reviews and challenges, and stages that only some tables play."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("store", "0003_log_and_practice_uploads"),
    ]

    operations = [
        migrations.AddField(
            model_name="contest",
            name="allows_challenges",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="contest",
            name="allows_reviews",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="round",
            name="coach",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="round",
            name="kind",
            field=models.TextField(
                choices=[("", "Plain"), ("review", "Review"), ("challenge", "Challenge")],
                default="",
            ),
        ),
        migrations.AddField(
            model_name="round",
            name="review",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="tournament",
            name="parts_of_blocks",
            field=models.JSONField(default=list),
        ),
    ]
