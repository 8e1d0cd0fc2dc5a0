"""A format 1 export whose rule sets disagree about its places."""

import gzip
from pathlib import Path

import pytest

from archive.campaign_file.importing import import_campaign
from campaigns.models import ChronicleEntry
from campaigns.persistence import ledger, undo
from communities.models import Community, Resident
from morale.models import Group, Person
from settlements.models import Settlement, Trouble, VisitLogEntry
from settlements.presenters.visit_logs import get_visit_summaries
from tests.fixtures import get_or_create_user

EXPORT_PATH = Path(__file__).with_name("places-format-1.json.gz")


@pytest.fixture
def game(db):
    imported = import_campaign(gzip.decompress(EXPORT_PATH.read_bytes()), get_or_create_user("gm"))
    assert imported.warnings == []
    with ledger.lock_game(imported.member.campaign_id, imported.member) as game:
        yield game


def test_names_populations_and_fates_agree(game):
    places = {row.name: (row.population, row.fate) for row in game.all(Community)}
    # A quarter left Thawl while Destiny was off.
    assert places == {
        "Thawl": (75, ""),
        "Ruin": (100, "ghost_town"),
        "Outpost": (20, ""),
        "Scatter": (0, "dissolved"),
    }
    assert game.first(Group).name == "Thawl"
    assert game.query_history(ChronicleEntry).filter(text__contains="Embers now shares the name").exists()
    ruin = game.first(Settlement, community=game.first(Community, name="Ruin"))
    assert (ruin.tier, ruin.standing.abandoned) == (0, True)
    assert game.first(Group, name="Few").failures == 0


def test_text_matches_become_references(game):
    tam = game.first(Resident)
    assert (tam.role, tam.is_administrator) == ("Mayor", True)
    assert str(game.first(Trouble).location) == "Rot"
    assert game.first(Person, name="Oss").last_answer == "left their last group."
    assert game.first(Person, name="Bo").last_answer == (
        "was asked to be a cohort, and wants no part of it. Dire Failure (dice 1 and 2, +0, total 3)."
    )


def test_past_visits_have_their_places_and_their_secrecy(game):
    assert [summary.name for summary in get_visit_summaries(game)] == ["Vexmarrow", "Thawl"]
    assert [row.action for row in game.query_history(VisitLogEntry) if not row.is_secret] == [
        "Haggled for rope"
    ]


def test_undoing_the_dissolution_clears_the_fate(game):
    undo.undo_entry(game, game.campaign.ledger.get(summary="100 people left Scatter").number)
    scatter = game.first(Community, name="Scatter")
    assert (scatter.population, scatter.fate) == (100, "")


def test_every_entry_can_be_undone(game):
    undo.rewind_to_entry(game, undo.get_undoable_entries(game).last().number)
    assert game.all(Community) + game.all(Settlement) + game.all(Group) == []
