"""Requests to join a contest, which the staff approve."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("store", "0006_late_work_and_tokens"),
    ]

    operations = [
        migrations.CreateModel(
            name="Claim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.TextField()),
                ("account", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="store.account")),
                ("student", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="store.student")),
            ],
            options={"ordering": ["id"]},
        ),
    ]
