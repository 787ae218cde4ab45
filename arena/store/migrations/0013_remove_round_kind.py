"""A round's kind is its tournament's."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("store", "0012_typed_jobs")]

    operations = [migrations.RemoveField("round", "kind")]
