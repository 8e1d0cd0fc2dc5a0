"""Yearly festivals."""

from campaigns.models import Tone
from campaigns.persistence.game import Game
from campaigns.rules.calendar import Unit
from communities.rules.stats import Stat
from communities.services import damage
from downtime.effects import EffectTarget, apply_effect
from downtime.effects.beneficiaries import CommunityBeneficiary
from downtime.models import Festival
from downtime.rules import effects as fx
from downtime.rules.events.opportunities import FESTIVAL_HEALTH, MAX_FESTIVAL_BONUSES_PER_YEAR


def celebrate_festival(game: Game, festival: Festival) -> None:
    """Apply the festival's health bonus, add a chronicle entry and schedule it for next year."""
    community = festival.community
    festival.due = game.calendar.add_duration(game.today, 1, Unit.YEAR)
    if damage.is_fallen(game, community):
        return
    text = f"{community} celebrates {festival}"
    if festival in game.where(Festival, community=community)[:MAX_FESTIVAL_BONUSES_PER_YEAR]:
        health_bonus = fx.ModifyStat(Stat.HEALTH, FESTIVAL_HEALTH, duration=fx.from_months(1))
        target = EffectTarget(
            game,
            festival.name,
            festival.source,
            community,
            CommunityBeneficiary(game, community),
            secret=festival.secret,
        )
        if report := apply_effect(health_bonus, target):
            text += f": {report}"
    game.add_chronicle_entry(
        f"{text}.",
        "party-popper",
        tone=Tone.GOOD,
        secret=festival.is_secret,
        topic="event",
        subjects=[festival, community],
    )


@apply_effect.register
def _found_festival(effect: fx.FoundFestival, target: EffectTarget) -> None:
    """Create a yearly festival named after the event, and celebrate it today."""
    festival = Festival(community=target.required_community, name=target.label, secret=target.secret)
    celebrate_festival(target.game, target.game.add(festival))
