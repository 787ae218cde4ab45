from django.db import migrations, models


def complete_arguments(apps, schema_editor):
    """Earlier releases stored `late` as a boolean, and the first did not store who asked."""
    jobs = apps.get_model("store", "Job").objects.using(schema_editor.connection.alias)
    for job in jobs.filter(finished=False, kind__in=["import", "regrade"]):
        job.arguments.setdefault("who", "the organiser")
        if isinstance(job.arguments.get("late"), bool):
            job.arguments["late"] = "late" if job.arguments["late"] else ""
        job.save()


class Migration(migrations.Migration):
    dependencies = [("store", "0011_tournament_kinds")]

    operations = [
        migrations.AlterField(
            model_name="contest",
            name="marking_deals",
            field=models.PositiveIntegerField(default=256),
        ),
        migrations.RunPython(complete_arguments),
    ]
