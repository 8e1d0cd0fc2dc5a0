"""A released database, backup and export each open whole, and their entries can be undone."""

import json

import pytest

from tests.archive.released_data import RELEASED_SOURCES, read_released_export
from tests.command_runner import CommandRunner

pytestmark = pytest.mark.slow

UNDO_EVERYTHING_AND_REDO = """
import json
from campaigns.persistence import ledger, undo
campaign = Campaign.objects.get()

def describe_state(game):
    return {
        "date": game.date,
        "government": game.first(Community) and game.first(Community).government,
        "cypher_count": len(game.where(Item, name="Gravity nullifier")),
        "row_count": len(game.all(Community) + game.all(Character) + game.all(Task) + game.all(Structure)),
    }

with ledger.lock_game(campaign.pk) as game:
    states = [describe_state(game)]
    redo, rewind = undo.redo_entry, undo.rewind_to_entry
    steps = [(redo, 74), (undo.undo_entry, 72), (redo, 68), (rewind, 1), (redo, 1)]
    for revert, number in steps:
        revert(game, number)
        states.append(describe_state(game))
print(json.dumps(states))
"""
# Rows of these models are merged or added by an upgrade, which their own apps' tests cover.
UPGRADED_LABELS = {"campaigns.happening", "characters.item", "downtime.task"}
RENAMED_LABELS = {
    "campaigns.happening": "campaigns.chronicleentry",
    "campaigns.tally": "campaigns.rollcounter",
    "characters.boon": "characters.poolmodifier",
    "conflicts.deed": "conflicts.characteraction",
    "conflicts.drill": "conflicts.threatmodifier",
    "conflicts.twist": "conflicts.combatantmodifier",
    "downtime.memory": "downtime.payoutrecord",
    "minimal_d6.blow": "minimal_d6.fightlogentry",
    "settlements.moment": "settlements.visitlogentry",
}


@pytest.fixture(scope="module", params=RELEASED_SOURCES)
def upgraded_site(request, tmp_path_factory):
    """The site's command, and its campaign as the current release exports it."""
    data_directory = tmp_path_factory.mktemp(request.param)
    site, path = CommandRunner(data_directory), data_directory / "upgraded.json"
    site("export", RELEASED_SOURCES[request.param](data_directory), path)
    return site, json.loads(path.read_text(encoding="utf-8"))


def test_every_row_and_entry_is_kept(upgraded_site):
    _, document = upgraded_site
    released = json.loads(read_released_export())
    for label, rows in released["rows"].items():
        names = [row.get("name") or row.get("text") for row in rows]
        upgraded_rows = document["rows"][RENAMED_LABELS.get(label, label)]
        upgraded_names = [row.get("name") or row.get("text") for row in upgraded_rows]
        if label in UPGRADED_LABELS - {"characters.item"}:
            assert upgraded_names[: len(names)] == names
        elif label not in UPGRADED_LABELS:
            assert len(upgraded_names) >= len(names), label
    assert [entry["summary"] for entry in document["ledger"]] == [e["summary"] for e in released["ledger"]]
    assert document["pictures"][0]["data"] == released["pictures"][0]["data"]


def test_a_line_that_named_what_was_later_made_secret_is_concealed(upgraded_site):
    _, document = upgraded_site
    concealed_lines = [line for line in document["rows"]["campaigns.chronicleentry"] if line["concealed_by"]]
    assert [line["text"] for line in concealed_lines] == ["Orrin Vale brings a sealed letter."]


def test_released_entries_are_undone_and_redone(upgraded_site):
    site, _ = upgraded_site
    start, edited, month_undone, abandoned_redone, rewound, redone = json.loads(
        site.run_python(UNDO_EVERYTHING_AND_REDO)
    )
    assert (start["date"], start["cypher_count"]) == ("Month 2, day 1, year 3", 1)
    assert edited == start | {"government": "A council of three"}
    assert (month_undone["date"], month_undone["cypher_count"]) == ("Month 1, day 1, year 3", 1)
    assert abandoned_redone["date"] == "Month 2, day 1, year 3"
    assert (rewound["date"], rewound["row_count"]) == ("Month 1, day 1, year 1", 0)
    assert redone == abandoned_redone
