from django.db import migrations

MODEL_NAMES = ("actorlink", "announcement", "post", "statline", "upload", "webhook")


class Migration(migrations.Migration):
    dependencies = [("integrations", "0005_remove_actor_link_brought")]

    operations = [
        *(migrations.AlterModelTable(name, None) for name in MODEL_NAMES),
        # The first migration of `api` takes over this table.
        migrations.AlterModelTable("token", "api_token"),
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Token")]),
    ]
