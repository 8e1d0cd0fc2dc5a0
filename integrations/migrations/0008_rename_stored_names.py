import json
from functools import partial

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

NEW_ACTOR_KEYS = {"gauges": "pools", "things": "items"}
OLD_ACTOR_KEYS = {new: old for old, new in NEW_ACTOR_KEYS.items()}


def rename_actor_keys(keys: dict[str, str], apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Rename `keys` in the actors of each pending upload, so that an open preview imports them whole."""
    for upload in apps.get_model("integrations.upload").objects.filter(purpose="foundry"):
        batch = json.loads(upload.content)
        batch["actors"] = [
            {keys.get(key, key): value for key, value in actor.items()} for actor in batch["actors"]
        ]
        upload.content = json.dumps(batch)
        upload.save(update_fields=["content"])


class Migration(migrations.Migration):
    dependencies = [("integrations", "0007_relabel_actor_links")]

    operations = [
        migrations.RenameField("webhook", "trouble", "error_message"),
        migrations.RenameField("webhook", "loss", "dropped_post_notice"),
        migrations.RenameField("webhook", "reminded_of", "reminded_run_at"),
        migrations.RunPython(
            partial(rename_actor_keys, NEW_ACTOR_KEYS), partial(rename_actor_keys, OLD_ACTOR_KEYS)
        ),
    ]
