"""Builds the campaigns that the export tests use."""

from io import BytesIO

from PIL import Image

from campaigns.persistence import ledger
from campaigns.rules.calendar import Unit
from communities.models import Community
from downtime.models import Event
from downtime.task_queue import queue_commands
from downtime.time import simulation
from maps.services import layouts, pictures

REPEATING_TASKS = (
    ("scavenge", {}),
    ("stores", {"supply": "food"}),
    ("stores", {"supply": "water"}),
    ("relax", {}),
)


def attach_map_picture(campaign):
    """Attach a background picture to the first community's map, and return the campaign."""
    data = BytesIO()
    Image.linear_gradient("L").resize((32, 16)).save(data, "PNG")
    with ledger.lock_game(campaign.pk) as game:
        layout = layouts.get_layout(game, game.first(Community))
        pictures.attach_picture(
            game, layout if layout.serial else game.add(layout), pictures.encode_picture(data, data.tell())
        )
        ledger.commit_changes(game, "Added a picture")
    return game.campaign


def advance_one_month(game):
    """Mark scenes as played, remove draft events, advance one month, and return the new chronicle texts."""
    queue_commands.mark_session_played(game)
    for draft in game.where(Event, draft=True):
        game.remove(draft)
    ledger.commit_changes(game, "Played a session")
    advance_result = simulation.advance_time(game, game.calendar.add_duration(game.today, 1, Unit.MONTH))
    ledger.commit_changes(game, advance_result.summary)
    return [entry.text for entry in advance_result.chronicle_entries]


def simulate_years(campaign_fixture, years):
    """Add a community and four PCs with repeating tasks, advance `years`, and return the campaign."""
    campaign_fixture.create_community(base_rank=2, population=200)
    for kind, choices in REPEATING_TASKS:
        character = campaign_fixture.create_character(kind.capitalize())
        with campaign_fixture.edit_and_commit() as game:
            queue_commands.enqueue_task(game, character.pk, kind, choices, repeat=True)
    with campaign_fixture.edit_and_commit() as game:
        for _ in range(years * game.calendar.months):
            advance_one_month(game)
    return campaign_fixture.campaign
