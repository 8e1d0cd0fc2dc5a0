"""The GM's direct changes to a community's health and infrastructure."""

from campaigns.models import Tone
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_signed
from communities.models import Community, Fate
from communities.services import damage
from communities.services.stats import compute_stat_block


def adjust_pool(game: Game, community: Community, pool: str, amount: int) -> str:
    """Add `amount` to `pool`, within its bounds, and return a summary with the actual change."""
    stat_block, fate = compute_stat_block(game, community), community.fate
    if fate in damage.FINAL_FATES:
        raise RuleViolationError(f"{community} has {fate}, so its {pool} cannot change. Revive it first.")
    remaining = {"health": stat_block.health_left, "infrastructure": stat_block.infrastructure_left}
    before, maximum = remaining[pool], getattr(stat_block, pool).value
    remaining[pool] = min(max(before + amount, 0), maximum)
    if remaining[pool] == before:
        if amount < 0:
            raise RuleViolationError(f"{community}'s {pool} is already 0.")
        raise RuleViolationError(
            f"{community}'s {pool} is at its maximum of {maximum}. A modifier raises that."
        )
    damage.set_pools(game, community, **remaining)
    if community.fate and community.fate != fate:
        text = f"{community} {damage.FATE_PHRASES[Fate(community.fate)]}."
        game.add_chronicle_entry(text, "skull", tone=Tone.BAD, secret=community.secret, subjects=[community])
    return f"{community}: {format_signed(remaining[pool] - before)} {pool}"
