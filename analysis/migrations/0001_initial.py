import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('jobs', '0001_initial'),
        ('projects', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Analysis',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('comparison', 'Comparison'), ('diagnostics', 'Diagnostics'), ('pilot', 'Pilot'), ('report', 'Report')], max_length=12)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('title', models.TextField(blank=True)),
                ('request', models.JSONField(default=dict)),
                ('result', models.JSONField(null=True)),
                ('refusal', models.TextField(blank=True)),
                ('finished_at', models.DateTimeField(null=True)),
                ('answers', models.PositiveIntegerField(null=True)),
                ('planned', models.BooleanField(default=False)),
                ('standing', models.TextField(blank=True)),
                ('uses_groups', models.BooleanField(default=False)),
                ('job', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='analyses', to='projects.project')),
                ('requested_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name_plural': 'analyses',
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='Plan',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('answers_before', models.PositiveIntegerField(help_text='Answers that the project held when it was recorded.')),
                ('hypothesis', models.TextField(blank=True)),
                ('comparison', models.JSONField(help_text='The comparison that is to be run.', null=True)),
                ('proposal', models.JSONField(help_text='What the planner was told.')),
                ('advice', models.JSONField(help_text='What the planner answered.')),
                ('items', models.PositiveIntegerField()),
                ('overlap', models.PositiveIntegerField()),
                ('annotators', models.PositiveIntegerField()),
                ('items_per_annotator', models.PositiveIntegerField()),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='plans', to='projects.project')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
    ]
