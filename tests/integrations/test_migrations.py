"""Release 0.1.0 kept these tables, and the API's tokens, in an app called `exchange`."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.archive.released_data import read_released_database
from tests.command_runner import CommandRunner

INSERT_RELEASED_ROWS = """
    INSERT INTO exchange_token (id, name, may_write, digest, made_at, user_id)
    SELECT printf('%032d', 1), 'Bot', 1, 'digest', '2027-01-01', min(id) FROM accounts_user;

    INSERT INTO exchange_webhook
        (campaign_id, number, token, thread, recaps, events, reminders, ready_at, trouble, loss, stopped)
    SELECT id, '1', 'key', '', 1, 1, 1, '2027-01-01', 'Failing', 'Dropped', 0 FROM campaigns_campaign;

    INSERT INTO exchange_upload (id, purpose, content, made_at, member_id)
    SELECT printf('%032d', 2), 'foundry', '{"actors": [{"gauges": {}, "things": []}]}', '2027-01-01', min(id)
    FROM campaigns_membership;

    INSERT INTO exchange_actorlink (id, serial, row_id, actor_id, name, brought, campaign_id)
    SELECT printf('%032d', 3), 1, min(id), 'actor', 'New name', '', campaign_id FROM characters_character;

    UPDATE campaigns_ledgerentry SET changes = json_insert(changes, '$[#]', json('{
        "model": "exchange.actorlink",
        "id": "00000000-0000-0000-0000-000000000003",
        "before": {"name": "Old name"},
        "after": {"name": "New name"}
    }'))
    WHERE number = (SELECT max(number) FROM campaigns_ledgerentry WHERE state = 'done');
"""
READ_MIGRATED_ROWS = """
import json
webhook = Webhook.objects.get()
changes = [change for entry in LedgerEntry.objects.all() for change in entry.changes]
link = ActorLink.objects.get()
print(json.dumps({
    "token": Token.objects.get().name,
    "webhook": [webhook.token, webhook.error_message, webhook.dropped_post_notice],
    "upload": json.loads(Upload.objects.get().content),
    "link": link.name,
    "ledger_labels": [change["model"] for change in changes if change["id"] == str(link.pk)],
}))
"""


@pytest.mark.slow
def test_a_released_backup_keeps_its_rows_and_their_ledger_entries(tmp_path):
    (backup_path := tmp_path / "released.sqlite3").write_bytes(read_released_database())
    with closing(sqlite3.connect(backup_path, autocommit=True)) as database:
        database.executescript(INSERT_RELEASED_ROWS)
    aldeia = CommandRunner(tmp_path)
    aldeia("restore", backup_path)
    aldeia("migrate")
    assert json.loads(aldeia.run_python(READ_MIGRATED_ROWS)) == {
        "token": "Bot",
        "webhook": ["key", "Failing", "Dropped"],
        "upload": {"actors": [{"pools": {}, "items": []}]},
        "link": "New name",
        "ledger_labels": ["integrations.actorlink"],
    }
