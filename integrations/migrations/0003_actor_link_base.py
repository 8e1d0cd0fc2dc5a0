from django.db import migrations, models

import integrations.foundry.merge_base


class Migration(migrations.Migration):
    replaces = [("exchange", "0003_actor_link_base")]

    dependencies = [("integrations", "0002_discord_message_ids")]

    operations = [
        migrations.AddField(
            model_name="actorlink",
            name="base",
            field=models.JSONField(
                blank=True, default=dict, validators=[integrations.foundry.merge_base.validate_merge_base]
            ),
        ),
    ]
