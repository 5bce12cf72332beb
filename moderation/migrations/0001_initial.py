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
            name='Review',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='review', serialize=False, to='projects.project')),
                ('verdicts', models.JSONField(default=dict)),
                ('reasons', models.JSONField(default=dict)),
                ('sensitive', models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name='Action',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('dismiss', 'Flag dismissed'), ('warn', 'Warned'), ('retrain', 'Sent back to training'), ('pause', 'Paused'), ('remove', 'Removed'), ('exclude', 'Labels excluded')], max_length=10)),
                ('reason', models.TextField()),
                ('message', models.TextField(blank=True)),
                ('automatic', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('evidence', models.JSONField(default=list)),
                ('answered', models.PositiveIntegerField(default=0)),
                ('before', models.JSONField(default=dict)),
                ('since', models.DateTimeField(null=True)),
                ('labels', models.PositiveIntegerField(default=0)),
                ('undone_at', models.DateTimeField(null=True)),
                ('undo_reason', models.TextField(blank=True)),
                ('by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('enrolment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='actions', to='assignment.enrolment')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='actions', to='projects.project')),
                ('undone_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Case',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('verdict', models.CharField(choices=[('suspect', 'Flagged'), ('dissenting', 'Disagrees consistently, and is not spam'), ('unclear', 'Too few labels to tell'), ('sound', 'Reads the items')], default='unclear', max_length=12)),
                ('reasons', models.JSONField(default=list)),
                ('strength', models.FloatField(default=0)),
                ('state', models.CharField(choices=[('none', 'None'), ('queued', 'Queued'), ('dismissed', 'Dismissed'), ('handled', 'Handled')], default='none', max_length=10)),
                ('enrolment', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='case', to='assignment.enrolment')),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='cases', to='projects.project')),
                ('twin', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='assignment.enrolment')),
            ],
        ),
        migrations.CreateModel(
            name='Exclusion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='exclusions', to='moderation.action')),
                ('answer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='exclusions', to='assignment.answer')),
            ],
        ),
        migrations.CreateModel(
            name='Reply',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('enrolment', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='replies', to='assignment.enrolment')),
            ],
        ),
        migrations.AddIndex(
            model_name='action',
            index=models.Index(fields=['project', 'id'], name='actions_in_order'),
        ),
        migrations.AddIndex(
            model_name='case',
            index=models.Index(fields=['project', 'state', '-strength'], name='cases_by_evidence'),
        ),
        migrations.AddIndex(
            model_name='case',
            index=models.Index(fields=['project', 'verdict', '-strength'], name='cases_by_verdict'),
        ),
    ]
