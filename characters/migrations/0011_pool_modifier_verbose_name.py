from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("characters", "0010_rename_in_ledger")]

    operations = [migrations.AlterModelOptions(name="poolmodifier", options={"verbose_name": "boon"})]
