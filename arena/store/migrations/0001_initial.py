import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Account',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('username', models.CharField(max_length=150, unique=True)),
                ('is_organiser', models.BooleanField(default=False)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Entrant',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('name', models.TextField(db_index=True)),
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
                ('params', models.JSONField(default=dict)),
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
            name='Contest',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField(unique=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('game', models.TextField()),
                ('seats', models.PositiveIntegerField()),
                ('options', models.JSONField()),
                ('limits', models.JSONField()),
                ('time_zone', models.TextField()),
                ('deadline', models.DateTimeField(null=True)),
                ('team_size', models.PositiveIntegerField(null=True)),
                ('real_names', models.BooleanField(default=False)),
                ('thresholds', models.JSONField(default=list)),
                ('marking_secret', models.BinaryField()),
                ('marking_deals', models.PositiveIntegerField()),
                ('opens', models.DateTimeField(null=True)),
                ('uploads_per_day', models.PositiveIntegerField(null=True)),
                ('join_code', models.TextField(default='')),
                ('public', models.BooleanField(default=False)),
                ('marks_released', models.BooleanField(default=False)),
                ('assistants', models.ManyToManyField(related_name='assists', to='store.account')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.TextField()),
                ('arguments', models.JSONField(default=dict)),
                ('finished', models.BooleanField(default=False)),
                ('unit', models.TextField(default='')),
                ('done', models.PositiveBigIntegerField(default=0)),
                ('total', models.PositiveBigIntegerField(default=0)),
                ('notes', models.JSONField(default=list)),
                ('error', models.TextField(default='')),
                ('result', models.JSONField(null=True)),
                ('contest', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='store.contest')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Ladder',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('content', models.JSONField()),
                ('contest', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to='store.contest')),
            ],
        ),
        migrations.CreateModel(
            name='Part',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('cpu_seconds', models.FloatField()),
                ('cost_seconds', models.FloatField()),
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
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddField(
            model_name='entrant',
            name='source',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to='store.source'),
        ),
        migrations.CreateModel(
            name='StaffBot',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('contest', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='staff_bots', to='store.contest')),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to='store.source')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Team',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField(default='')),
                ('alias', models.TextField()),
                ('extension', models.DateTimeField(null=True)),
                ('disqualified', models.TextField(default='')),
                ('override', models.FloatField(null=True)),
                ('override_reason', models.TextField(default='')),
                ('contest', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='teams', to='store.contest')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Student',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('student_id', models.TextField(default='')),
                ('name', models.TextField(default='')),
                ('email', models.TextField(default='')),
                ('other_ids', models.JSONField(default=list)),
                ('left', models.BooleanField(default=False)),
                ('self_enrolled', models.BooleanField(default=False)),
                ('account', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, to='store.account')),
                ('contest', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='students', to='store.contest')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='students', to='store.team')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='RatingPoint',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('time', models.DateTimeField()),
                ('version', models.PositiveIntegerField()),
                ('mu', models.FloatField()),
                ('sigma', models.FloatField()),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='ratings', to='store.team')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddField(
            model_name='entrant',
            name='team',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='entrants', to='store.team'),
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
                ('streams', models.JSONField()),
                ('sealed', models.BooleanField(default=False)),
                ('public', models.BooleanField(default=False)),
                ('contest', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='tournaments', to='store.contest')),
                ('revises', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='store.tournament')),
            ],
        ),
        migrations.AddField(
            model_name='match',
            name='tournament',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='matches', to='store.tournament'),
        ),
        migrations.CreateModel(
            name='Marking',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('basis', models.TextField()),
                ('contest', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='markings', to='store.contest')),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='store.source')),
                ('team', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='markings', to='store.team')),
                ('tournament', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to='store.tournament')),
            ],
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
        migrations.AddField(
            model_name='contest',
            name='final',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='store.tournament'),
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('file_name', models.TextField()),
                ('handed_in', models.DateTimeField(null=True)),
                ('marked_late', models.BooleanField(default=False)),
                ('by_teacher', models.BooleanField(default=False)),
                ('origin', models.TextField(default='')),
                ('refusal', models.TextField(default='')),
                ('warnings', models.JSONField(default=list)),
                ('log', models.TextField(default='')),
                ('game_seconds', models.FloatField(default=0)),
                ('waiting_in', models.TextField(db_index=True, default='')),
                ('wants_practice', models.BooleanField(db_index=True, default=False)),
                ('source', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to='store.source')),
                ('student', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='uploads', to='store.student')),
                ('team', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='store.team')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.AddField(
            model_name='team',
            name='chosen',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='store.upload'),
        ),
        migrations.CreateModel(
            name='Round',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('players', models.JSONField(default=list)),
                ('basis', models.TextField(default='')),
                ('finished', models.BooleanField(db_index=True, default=False)),
                ('contest', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rounds', to='store.contest')),
                ('tournament', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to='store.tournament')),
                ('practice_of', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='practices', to='store.upload')),
            ],
            options={
                'ordering': ['id'],
            },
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
