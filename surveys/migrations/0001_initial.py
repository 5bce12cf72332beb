import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('projects', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='SurveyState',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='survey_state', serialize=False, to='projects.project')),
                ('revision', models.PositiveBigIntegerField(default=0)),
                ('digest', models.CharField(blank=True, max_length=64)),
                ('refused', models.PositiveIntegerField(default=0)),
                ('screened_out', models.PositiveIntegerField(default=0)),
                ('over_quota', models.PositiveIntegerField(default=0)),
                ('erased_at', models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Barred',
            fields=[
                ('mark', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('may_rejoin', models.BooleanField(default=False)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='projects.project')),
            ],
        ),
        migrations.CreateModel(
            name='ConsentText',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.PositiveIntegerField()),
                ('digest', models.CharField(blank=True, max_length=64)),
                ('language', models.CharField(max_length=10)),
                ('html', models.TextField()),
                ('fingerprint', models.CharField(max_length=64)),
                ('on_withdrawal', models.CharField(max_length=10)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='consent_texts', to='projects.project')),
            ],
        ),
        migrations.CreateModel(
            name='Respondent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('group', models.CharField(blank=True, max_length=500)),
                ('resume_stage', models.CharField(blank=True, max_length=14)),
                ('erased', models.BooleanField(default=False)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='respondents', to='projects.project')),
            ],
        ),
        migrations.CreateModel(
            name='Place',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('quota', models.CharField(max_length=32)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='quota_places', to='projects.project')),
                ('respondent', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='places', to='surveys.respondent')),
            ],
        ),
        migrations.CreateModel(
            name='Consent',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('answers', models.JSONField(default=dict)),
                ('at', models.DateTimeField(default=django.utils.timezone.now)),
                ('text', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='consents', to='surveys.consenttext')),
                ('respondent', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='consents', to='surveys.respondent')),
            ],
        ),
        migrations.CreateModel(
            name='Response',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('part', models.CharField(choices=[('prestudy', 'Prestudy'), ('poststudy', 'Poststudy'), ('imported', 'Imported')], max_length=10)),
                ('answers', models.JSONField(default=dict)),
                ('pages', models.JSONField(default=list)),
                ('complete', models.BooleanField(default=False)),
                ('batch', models.BigIntegerField(default=0)),
                ('project', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='survey_responses', to='projects.project')),
                ('respondent', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='responses', to='surveys.respondent')),
            ],
        ),
        migrations.CreateModel(
            name='SavedSurvey',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('pages', models.JSONField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('institution', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='saved_surveys', to='accounts.institution')),
            ],
        ),
        migrations.CreateModel(
            name='Sweep',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('enrolment_id', models.BigIntegerField(null=True)),
                ('labels_removed', models.BooleanField(default=False)),
                ('waits_for', models.JSONField(default=list)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('project', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='projects.project')),
            ],
        ),
        migrations.AddConstraint(
            model_name='consenttext',
            constraint=models.UniqueConstraint(fields=('project', 'fingerprint'), name='one_row_a_consent_text'),
        ),
        migrations.AddIndex(
            model_name='place',
            index=models.Index(fields=['project', 'quota'], name='places_by_quota'),
        ),
        migrations.AddConstraint(
            model_name='place',
            constraint=models.UniqueConstraint(fields=('respondent', 'quota'), name='one_place_a_quota'),
        ),
        migrations.AddIndex(
            model_name='response',
            index=models.Index(fields=['project', 'part', 'batch'], name='responses_by_batch'),
        ),
        migrations.AddConstraint(
            model_name='response',
            constraint=models.UniqueConstraint(fields=('respondent', 'part'), name='one_response_a_part'),
        ),
        migrations.AddConstraint(
            model_name='savedsurvey',
            constraint=models.UniqueConstraint(fields=('institution', 'name'), name='one_saved_survey_a_name'),
        ),
    ]
