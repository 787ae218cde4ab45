import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Entrant',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('name', models.TextField()),
                ('version', models.PositiveIntegerField(null=True)),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Match',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.PositiveIntegerField()),
                ('decisions', models.PositiveIntegerField()),
                ('results', models.BinaryField()),
                ('moves', models.BinaryField()),
            ],
            options={
                'ordering': ['key'],
            },
        ),
        migrations.CreateModel(
            name='Source',
            fields=[
                ('digest', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('entry', models.TextField()),
                ('command', models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name='Tournament',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField(unique=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('game', models.TextField()),
                ('rules_version', models.PositiveIntegerField()),
                ('options', models.JSONField()),
                ('limits', models.JSONField()),
                ('sandbox', models.TextField()),
                ('secret', models.BinaryField()),
                ('tables', models.JSONField()),
                ('blocks', models.JSONField()),
                ('shared_deals', models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name='Bot',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('game', models.TextField()),
                ('name', models.TextField()),
                ('owner', models.TextField(default='')),
                ('withdrawn', models.BooleanField(default=False)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('game', 'name'), name='bot_name')],
            },
        ),
        migrations.CreateModel(
            name='Part',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('cpu_seconds', models.FloatField()),
                ('peak_memory', models.BigIntegerField()),
                ('hung', models.TextField()),
                ('log', models.BinaryField()),
                ('entrant', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='store.entrant')),
                ('match', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='parts', to='store.match')),
            ],
        ),
        migrations.CreateModel(
            name='Fault',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.TextField()),
                ('text', models.TextField()),
                ('count', models.PositiveIntegerField()),
                ('games', models.JSONField()),
                ('part', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='faults', to='store.part')),
            ],
        ),
        migrations.AddField(
            model_name='entrant',
            name='source',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to='store.source'),
        ),
        migrations.AddField(
            model_name='match',
            name='tournament',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='matches', to='store.tournament'),
        ),
        migrations.CreateModel(
            name='Leaderboard',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('method', models.TextField()),
                ('basis', models.TextField()),
                ('content', models.JSONField()),
                ('tournament', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='leaderboards', to='store.tournament')),
            ],
        ),
        migrations.AddField(
            model_name='entrant',
            name='tournament',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entrants', to='store.tournament'),
        ),
        migrations.CreateModel(
            name='Version',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('bot', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='store.bot')),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to='store.source')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.AddConstraint(
            model_name='match',
            constraint=models.UniqueConstraint(fields=('tournament', 'key'), name='match'),
        ),
        migrations.AddConstraint(
            model_name='leaderboard',
            constraint=models.UniqueConstraint(fields=('tournament', 'method'), name='leaderboard'),
        ),
        migrations.AddConstraint(
            model_name='version',
            constraint=models.UniqueConstraint(fields=('bot', 'number'), name='version'),
        ),
    ]
