"""Let the teacher hold back the results of the final."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("store", "0004_reviews_and_parts"),
    ]

    operations = [
        migrations.AddField(
            model_name="contest",
            name="holds_final",
            field=models.BooleanField(default=False),
        ),
    ]
