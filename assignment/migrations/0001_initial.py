import assignment.models.links
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('projects', '0001_initial'),
        ('surveys', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Enrolment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('external_id', models.CharField(max_length=200)),
                ('origin', models.CharField(choices=[('platform', 'Platform'), ('anonymous', 'Anonymous'), ('invitation', 'Invitation'), ('account', 'Account'), ('import', 'Import')], default='import', max_length=12)),
                ('consent_digest', models.CharField(blank=True, max_length=64)),
                ('secret', models.CharField(default=assignment.models.links.new_token, max_length=40)),
                ('platform_ids', models.JSONField(default=dict)),
                ('address', models.CharField(blank=True, max_length=32)),
                ('status', models.CharField(choices=[('active', 'Active'), ('paused', 'Paused'), ('removed', 'Removed'), ('screened_out', 'Screened Out'), ('failed_checks', 'Failed Checks'), ('withdrawn', 'Withdrawn')], default='active', max_length=14)),
                ('stage', models.CharField(choices=[('consent', 'Consent'), ('prestudy', 'Prestudy'), ('instructions', 'Instructions'), ('training', 'Training'), ('calibration', 'Calibration'), ('annotation', 'Annotation'), ('poststudy', 'Poststudy'), ('done', 'Done')], default='consent', max_length=14)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('last_seen_at', models.DateTimeField(null=True)),
                ('finished_at', models.DateTimeField(null=True)),
                ('answered', models.PositiveIntegerField(default=0)),
                ('seconds', models.FloatField(default=0)),
                ('saves', models.PositiveIntegerField(default=0)),
                ('checks', models.JSONField(default=dict)),
                ('held_until', models.DateTimeField(null=True)),
                ('sweep', models.PositiveSmallIntegerField(default=0)),
                ('next_rank', models.BigIntegerField(default=0)),
                ('held_item', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='holders', to='projects.item')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='enrolments', to='projects.project')),
                ('respondent', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='enrolment', to='surveys.respondent')),
                ('user', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='enrolments', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('data', 'Data'), ('gold', 'Gold'), ('attention', 'Attention'), ('training', 'Training'), ('calibration', 'Calibration')], default='data', max_length=12)),
                ('state', models.CharField(choices=[('counted', 'Counted'), ('surplus', 'Surplus'), ('skipped', 'Skipped'), ('reported', 'Reported')], default='counted', max_length=10)),
                ('excluded', models.BooleanField(default=False)),
                ('values', models.JSONField(default=dict)),
                ('shown_order', models.JSONField(null=True)),
                ('reason', models.TextField(blank=True)),
                ('version', models.PositiveIntegerField(default=1)),
                ('seconds', models.FloatField(null=True)),
                ('answered_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='projects.item')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='projects.project')),
                ('enrolment', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='answers', to='assignment.enrolment')),
            ],
        ),
        migrations.CreateModel(
            name='JoinLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.CharField(default=assignment.models.links.new_token, max_length=40, unique=True)),
                ('label', models.CharField(blank=True, max_length=200)),
                ('personal', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('revoked_at', models.DateTimeField(null=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='join_links', to='projects.project')),
            ],
        ),
        migrations.AddField(
            model_name='enrolment',
            name='link',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='enrolments', to='assignment.joinlink'),
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('values', models.JSONField()),
                ('version', models.PositiveIntegerField()),
                ('answered_at', models.DateTimeField()),
                ('answer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='assignment.answer')),
            ],
        ),
        migrations.CreateModel(
            name='Demand',
            fields=[
                ('item', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='demand', serialize=False, to='projects.item')),
                ('wanted', models.IntegerField()),
                ('taken', models.IntegerField(default=0)),
                ('judged', models.IntegerField(db_default=0)),
                ('rank', models.BigIntegerField()),
                ('place', models.IntegerField()),
                ('draw', models.FloatField()),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='demands', to='projects.project')),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('taken__lt', models.F('wanted'))), fields=['project', 'rank'], name='open_items')],
            },
        ),
        migrations.AddIndex(
            model_name='answer',
            index=models.Index(fields=['project', 'id'], name='answers_in_order'),
        ),
        migrations.AddIndex(
            model_name='answer',
            index=models.Index(condition=models.Q(('state', 'counted'), _negated=True), fields=['project', 'state', 'id'], name='rare_answers'),
        ),
        migrations.AddConstraint(
            model_name='answer',
            constraint=models.UniqueConstraint(fields=('enrolment', 'item'), name='one_answer_a_person_and_item'),
        ),
        migrations.AddIndex(
            model_name='enrolment',
            index=models.Index(condition=models.Q(('held_item__isnull', False)), fields=['held_item'], name='leases'),
        ),
        migrations.AddIndex(
            model_name='enrolment',
            index=models.Index(condition=models.Q(('address', ''), _negated=True), fields=['address'], name='recent_joins'),
        ),
        migrations.AddConstraint(
            model_name='enrolment',
            constraint=models.UniqueConstraint(fields=('project', 'external_id'), name='one_enrolment_an_id'),
        ),
    ]
