"""Creates and inspects the campaign under test. This code runs in `aldeia shell`."""

from django.test import Client

from accounts.models import User
from campaigns.models import ChronicleEntry
from campaigns.persistence import ledger
from campaigns.rules.calendar import Unit
from campaigns.services import memberships
from characters.models import Character
from characters.services import roster
from communities.models import Community
from downtime.models import Schedule
from downtime.presenters.chronicle import GM_ENTRY_TOPIC
from downtime.task_queue import queue_commands
from downtime.time import scheduled_advance, simulation


def create_campaign(name):
    """Create a campaign with repeating monthly tasks and a weekly schedule. Return the GM's membership."""
    gm = User.objects.get_or_create(username="gm")[0]
    membership = memberships.create_campaign(name, gm, dice_secret="faults")
    with ledger.lock_game(membership.campaign_id, membership) as game:
        game.add(Community(name="Thawl", base_rank=2, population=200))
        for pc, task in (("Ketta", "experience"), ("Brack", "scavenge")):
            queue_commands.enqueue_task(
                game, roster.create_character(game, Character(name=pc)).pk, task, repeat=True
            )
        ledger.commit_changes(game, "Founded Thawl")
    scheduled_advance.start_schedule(Schedule(campaign=membership.campaign))
    return membership


def create_session_key(membership):
    """Sign in the user of `membership`, and return the value of the session cookie."""
    client = Client()
    client.force_login(membership.user)
    return client.cookies["sessionid"].value


def list_chronicle_entries(campaign_id):
    """Return the (day, text) of each chronicle entry that no GM wrote, oldest first."""
    entries = ChronicleEntry.objects.filter(campaign=campaign_id).exclude(topic=GM_ENTRY_TOPIC)
    return list(entries.order_by("entry", "serial").values_list("day", "text"))


def simulate_expected_chronicle(month_count):
    """Return the chronicle of an identical campaign after `month_count` months with no faults."""
    membership = create_campaign("Twin")
    with ledger.lock_game(membership.campaign_id, membership) as game:
        for _ in range(month_count):
            ledger.commit_changes(
                game,
                simulation.advance_time(game, game.calendar.add_duration(game.today, 1, Unit.MONTH)).summary,
            )
    return list_chronicle_entries(membership.campaign_id)
