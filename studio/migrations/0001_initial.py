import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('projects', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Tally',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='tally', serialize=False, to='projects.project')),
                ('stamp', models.CharField(max_length=200)),
                ('items', models.IntegerField()),
                ('labels', models.BigIntegerField()),
                ('labels_wanted', models.BigIntegerField(null=True)),
                ('annotators', models.IntegerField()),
                ('last_active_at', models.DateTimeField(null=True)),
            ],
        ),
    ]
