"""The demo campaign, built through the application's services with a fixed dice secret."""

from django.db import transaction

from accounts import links
from accounts.models import Link, User
from campaigns.models import Campaign, Role
from campaigns.persistence import ledger
from campaigns.registry import RULE_SETS
from campaigns.services import memberships
from destiny_site.demo import conflicts, crafting, downtime, founding, maps, minimal_d6, morale, settlements
from destiny_site.demo.builder import DemoBuilder

SLUG, GM_USERNAME, PLAYER_USERNAME = "demo", "demo-gm", "demo-player"
# Each step takes a DemoBuilder. Time advances in the second; later steps add present-day data.
BUILD_STEPS = [
    founding.add_party_and_communities,
    downtime.simulate_downtime,
    maps.add_map,
    morale.add_morale_data,
    crafting.add_crafting_data,
    conflicts.add_conflicts,
    settlements.add_settlement_data,
    minimal_d6.add_character_and_fight,
]


def issue_entry_paths() -> dict[str, str]:
    """Return the demo's sign-in and shared-page paths by label, creating the demo if it is missing."""
    campaign = Campaign.objects.filter(slug=SLUG).first() or create_campaign()
    gm, player = _get_or_create_user(GM_USERNAME), _get_or_create_user(PLAYER_USERNAME)
    with ledger.lock_game(campaign.pk) as game:
        # Restore what users may have changed: memberships, deletion and the share token.
        for user, role in ((gm, Role.GM), (player, Role.PLAYER)):
            campaign.memberships.update_or_create(user=user, defaults={"role": role})
        Campaign.objects.filter(pk=campaign.pk).update(deleted_at=None)
        if not campaign.share_token:
            memberships.set_share_token(game, Campaign._meta.get_field("share_token").get_default())
    home_path = campaign.get_absolute_url()
    return {
        "GM": links.create_link_path(Link.Purpose.SIGN_IN, gm, home_path),
        "Player": links.create_link_path(Link.Purpose.SIGN_IN, player, home_path),
        "Shared page": game.campaign.shared_path,
    }


@transaction.atomic
def create_campaign() -> Campaign:
    """Create the demo campaign with its GM and player, and run every step of `BUILD_STEPS`."""
    rule_sets = [rule_set.key for rule_set in RULE_SETS]
    gm = memberships.create_campaign(
        "The Glass Reach",
        _get_or_create_user(GM_USERNAME),
        slug=SLUG,
        rule_sets=rule_sets,
        dice_secret="demo",
    )
    player = gm.campaign.memberships.create(user=_get_or_create_user(PLAYER_USERNAME), role=Role.PLAYER)
    with ledger.lock_game(gm.campaign_id, gm) as game:
        for build_step in BUILD_STEPS:
            build_step(DemoBuilder(game, player))
    return game.campaign


def _get_or_create_user(username: str) -> User:
    return User.objects.filter(username=username).first() or User.objects.create_user(username)
