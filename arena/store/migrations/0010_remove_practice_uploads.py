"""A late upload is judged by its time alone."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("store", "0009_keep_earlier_marks")]

    operations = [migrations.RemoveField("upload", "for_practice")]
