from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("crafting", "0005_link_rows_by_key")]

    operations = [
        migrations.RemoveField(model_name="damageditem", name="design"),
        migrations.RemoveField(model_name="project", name="plan_name"),
    ]
