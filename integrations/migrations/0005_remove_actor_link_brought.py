from django.db import migrations


class Migration(migrations.Migration):
    replaces = [("exchange", "0005_remove_actor_link_brought")]

    dependencies = [("integrations", "0004_recover_merge_bases")]

    operations = [migrations.RemoveField(model_name="actorlink", name="brought")]
