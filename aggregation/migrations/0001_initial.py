import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('assignment', '0001_initial'),
        ('projects', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Result',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.TextField()),
                ('question', models.TextField()),
                ('title', models.TextField()),
                ('kind', models.CharField(max_length=20)),
                ('nature', models.CharField(max_length=20)),
                ('method', models.CharField(blank=True, max_length=200)),
                ('labels', models.JSONField(default=list)),
                ('waiting', models.TextField(blank=True)),
                ('summary', models.JSONField(default=dict)),
                ('groups', models.JSONField(default=dict)),
                ('sensitive', models.JSONField(default=dict)),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Fit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('started_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('finished_at', models.DateTimeField(null=True)),
                ('held_until', models.DateTimeField(null=True)),
                ('version', models.PositiveIntegerField()),
                ('seed', models.PositiveIntegerField()),
                ('settings', models.JSONField()),
                ('warm', models.BooleanField(default=False)),
                ('answers', models.PositiveIntegerField()),
                ('annotators', models.PositiveIntegerField()),
                ('outline', models.JSONField(default=list)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='fits', to='projects.project')),
                ('requested_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Start',
            fields=[
                ('result', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='start', serialize=False, to='aggregation.result')),
                ('state', models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name='result',
            name='fit',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='results', to='aggregation.fit'),
        ),
        migrations.CreateModel(
            name='Tracker',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='tracker', serialize=False, to='projects.project')),
                ('fitted_stamp', models.CharField(blank=True, max_length=200)),
                ('fitted_saves', models.BigIntegerField(default=0)),
                ('fit_after', models.DateTimeField(default=django.utils.timezone.now)),
                ('progress', models.JSONField(default=dict)),
                ('counted_stamp', models.CharField(blank=True, max_length=200)),
                ('counted_at', models.DateTimeField(null=True)),
                ('count_after', models.DateTimeField(default=django.utils.timezone.now)),
                ('fit', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='current', to='aggregation.fit')),
            ],
        ),
        migrations.CreateModel(
            name='Decision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('measure', models.TextField()),
                ('part', models.TextField(blank=True)),
                ('label', models.TextField()),
                ('note', models.TextField(blank=True)),
                ('gold', models.BooleanField(default=False)),
                ('decided_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('decided_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('item', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='projects.item')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='decisions', to='projects.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('item', 'measure', 'part'), name='one_decision_an_item')],
            },
        ),
        migrations.CreateModel(
            name='ItemResult',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('part', models.TextField(blank=True)),
                ('rank', models.IntegerField()),
                ('status', models.CharField(choices=[('settled', 'Settled'), ('ambiguous', 'Ambiguous for everyone'), ('divided', 'Divided between groups')], max_length=10)),
                ('label', models.TextField()),
                ('confidence', models.FloatField()),
                ('entropy', models.FloatField()),
                ('n', models.IntegerField()),
                ('divisive', models.FloatField(null=True)),
                ('detail', models.JSONField()),
                ('groups', models.JSONField(null=True)),
                ('item', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='projects.item')),
                ('result', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='items', to='aggregation.result')),
            ],
            options={
                'indexes': [models.Index(fields=['result', 'item'], name='results_by_item'), models.Index(fields=['result', 'rank'], name='results_by_entropy'), models.Index(fields=['result', 'status', 'rank'], name='results_by_status'), models.Index(fields=['result', 'status', 'item'], name='results_by_status_and_item')],
            },
        ),
        migrations.CreateModel(
            name='Score',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('rank', models.IntegerField()),
                ('name', models.TextField()),
                ('score', models.FloatField()),
                ('low', models.FloatField(null=True)),
                ('high', models.FloatField(null=True)),
                ('n', models.IntegerField()),
                ('result', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='scores', to='aggregation.result')),
            ],
            options={
                'indexes': [models.Index(fields=['result', 'rank'], name='scores_in_order')],
            },
        ),
        migrations.CreateModel(
            name='Standing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('rank', models.IntegerField()),
                ('n', models.IntegerField()),
                ('competence', models.FloatField()),
                ('low', models.FloatField()),
                ('high', models.FloatField()),
                ('plain_competence', models.FloatField()),
                ('spam_probability', models.FloatField()),
                ('evidence', models.FloatField()),
                ('verdict', models.CharField(choices=[('spam', 'Spam'), ('unclear', 'Unclear'), ('dissenting', 'Dissenting'), ('sound', 'Sound')], max_length=12)),
                ('kind', models.CharField(max_length=12)),
                ('questions', models.JSONField(default=dict)),
                ('enrolment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='standings', to='assignment.enrolment')),
                ('fit', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='standings', to='aggregation.fit')),
            ],
            options={
                'indexes': [models.Index(fields=['fit', 'rank'], name='standings_in_order')],
            },
        ),
    ]
