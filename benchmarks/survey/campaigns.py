"""Builds older and larger copies of the demo campaign from random data."""

from archive.campaign_file.exporting import export_campaign
from archive.campaign_file.importing import import_campaign
from campaigns.models import DESTINY, Campaign, Role
from campaigns.persistence import ledger
from campaigns.rules.calendar import Unit
from campaigns.rules.exceptions import RuleViolationError
from characters.models import Ability, Character, Item
from characters.rules.types import Type
from characters.services import roster
from communities.models import Area, Community, Resident, Standing, Structure
from conflicts.models import Threat
from destiny_site.demo import GM_USERNAME, PLAYER_USERNAME, SLUG
from destiny_site.demo.founding import HOME_COMMUNITY_NAME
from downtime.events import lifecycle
from downtime.models import Event
from downtime.task_queue import queue_commands
from morale.models import Group, Person
from settlements.services import drafts
from tests.archive.campaigns import advance_one_month
from tests.fixtures import get_or_create_user

TASK_KINDS = ("happiness", "maintenance", "experience", "relax", "scavenge")


def build_scaled_campaign(scale, rng):
    """Return a copy of the demo with 10 years, 6 PCs and 90 community parts for each unit of `scale`."""
    gm = import_campaign(
        export_campaign(Campaign.objects.get(slug=SLUG)), get_or_create_user(GM_USERNAME)
    ).member
    player = gm.campaign.memberships.create(user=get_or_create_user(PLAYER_USERNAME), role=Role.PLAYER)
    with ledger.lock_game(gm.campaign_id, gm) as game:
        game.first(Character).player_id = player.pk
        _advance_years(game, 10 * scale)
        _add_scaled_rows(game, scale, rng)
        _add_characters(game, 6 * scale, rng)
        ledger.commit_changes(game, "Grew")
    return game.campaign


def _advance_years(game, years):
    """Advance with only Destiny enabled and no open event, so that the unattended community survives."""
    rule_sets, game.world.rule_sets = game.world.rule_sets, [DESTINY]
    for event in game.all(Event):
        lifecycle.close_event(game, event)
    while game.today < game.calendar.add_duration(0, years, Unit.YEAR):
        advance_one_month(game)
    game.world.rule_sets = rule_sets


def _add_scaled_rows(game, scale, rng):
    """Add neighbours, threats, settlements, community parts and recruits, sized by `scale`."""
    home = game.first(Community, name=HOME_COMMUNITY_NAME)
    home.base_rank, group = 5, game.first(Group, community=home)
    for number in range(3 * scale):
        game.add(Community(name=f"Town {number}", standing=Standing.NEIGHBOUR, base_rank=rng.randint(1, 5)))
        game.add(Threat(name=f"Horde {number}", level=rng.randint(1, 6), count=100))
        drafts.keep_draft(drafts.generate_draft(game))
    for number in range(30 * scale):
        game.add(Structure(community=home, name=f"Building {number}", level=rng.randint(1, 7)))
        game.add(Resident(community=home, name=f"Resident {number}", amount=int(rng.random() < 0.1)))
        game.add(Area(community=home, name=f"Area {number}"))
    for number in range(10 * scale):
        game.add(Person(name=f"Recruit {number}", group=group))


def _add_characters(game, pc_count, rng):
    """Add PCs until there are `pc_count`, and give every PC abilities, items and tasks."""
    for number in range(len(game.all(Character)), pc_count):
        roster.create_character(game, Character(name=f"PC {number}", type=rng.choice(list(Type))))
    for pc in game.all(Character):
        for model in (Ability, Item) * 8:
            game.add(model(character=pc, name=f"Thing {rng.randrange(1_000)}"))
        for kind in rng.sample(TASK_KINDS, 3):
            try:
                queue_commands.enqueue_task(game, pc.pk, kind, repeat=True)
            except RuleViolationError:
                continue
