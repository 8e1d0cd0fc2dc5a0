"""Random buttons of every rule set are pressed on the demo, between undos and redos of any entry."""

from random import Random

import pytest
from django.db import connection

from campaigns.models import LedgerEntry
from campaigns.persistence import ledger, undo
from tests.fixtures import create_client, read_stored_rows
from tests.site.crawl import list_forms

STEP_COUNT = 80
EXCLUDED_PATHS = ("/ledger/", "/people/", "/settings/", "/share/", "/invite")


def list_buttons(demo):
    return [
        (url, form.build_valid_data() | data)
        for form in list_forms(demo.gm_pages)
        for url, data in form.buttons
        if form.method == "post" and url.startswith("/c/") and not any(path in url for path in EXCLUDED_PATHS)
    ]


def press_button(client, url, data):
    response = client.post(url, data)
    if response.status_code == 200 and (preview := response.context and response.context.get("preview")):
        client.post(url, {"remove": "", "previewed": preview.digest})


@pytest.mark.parametrize("seed", range(2))
def test_redo_restores_every_row_whatever_was_played_since(demo, seed):
    random, buttons, client = Random(seed), list_buttons(demo), create_client(demo.gm)
    for _ in range(STEP_COUNT):
        if random.random() < 0.8:
            press_button(client, *random.choice(buttons))
            continue
        entry = random.choice(
            demo.campaign.ledger.exclude(state=LedgerEntry.State.REMARK).order_by("-number")[:30]
        )
        with ledger.lock_game(demo.campaign.pk) as game:
            if entry.is_done:
                rows_before = read_stored_rows(demo.campaign)
                undo.undo_entry(game, entry.number)
                undo.redo_entry(game, entry.number)
                assert read_stored_rows(demo.campaign) == rows_before
                undo.undo_entry(game, entry.number)
            else:
                undo.redo_entry(game, entry.number)
        connection.check_constraints()
        assert client.get(demo.campaign.get_absolute_url()).status_code == 200
