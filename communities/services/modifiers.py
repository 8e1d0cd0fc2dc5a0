"""Applies, removes and expires the modifiers of a community's stats."""

import re

from campaigns.models import Tone
from campaigns.models.fields import MAX_AMOUNT
from campaigns.persistence.game import Game
from communities.models import Community, Fate, Modifier
from communities.rules.stats import STAT_NAMES, Scope, Stat, compute_absorption_change, format_effect
from communities.services.stats import iter_rank_affecting_bonuses, measure_stat

ROW_KEY_PATTERN = re.compile(r"[0-9a-f-]{36}$")


def apply_modifier(
    game: Game,
    community: Community,
    stat: Stat,
    amount: int,
    label: str,
    *,
    source: str,
    scope: Scope = Scope.OUTRIGHT,
    expires: int | None = None,
    secret: bool = False,
    can_wither: bool = False,
) -> Modifier:
    """Add `amount` to `source`'s modifier of `stat`, creating it if needed and removing it at 0."""
    lookup = {"community": community, "stat": stat, "scope": scope, "source": source, "expires": expires}
    modifier = game.first(Modifier, **lookup) or game.add(
        Modifier(**lookup, label=label, amount=0, secret=secret, can_wither=can_wither)
    )
    modifier.amount = max(-MAX_AMOUNT, min(MAX_AMOUNT, modifier.amount + amount))
    if stat is Stat.RANK:
        update_absorbed_losses(game, community, modifier)
    if not modifier.amount:
        game.remove(modifier)
    return modifier


def update_absorbed_losses(game: Game, community: Community, cause: Modifier | None = None) -> None:
    """Record the rank loss that the floor of 1 absorbs, so that it offsets no later gain.

    It is stored on `cause`, or else on the newest loss.
    """
    modifiers = game.where(Modifier, community=community, stat=Stat.RANK, scope=Scope.OUTRIGHT)[::-1]
    for modifier in modifiers:
        modifier.absorbed = max(0, min(modifier.absorbed, -modifier.amount))
    change = compute_absorption_change(
        community.base_rank, iter_rank_affecting_bonuses(game, community, stat=Stat.RANK)
    )
    for modifier in sorted(modifiers, key=lambda modifier: modifier is not cause):
        # A loss with `can_wither` stays absorbed only while a loss without it holds the rank at the floor.
        if modifier.amount < 0 and (change > 0 or modifier.can_wither):
            absorbed = max(0, min(modifier.absorbed + change, -modifier.amount))
            change -= absorbed - modifier.absorbed
            modifier.absorbed = absorbed


def remove_modifier(game: Game, modifier: Modifier) -> int:
    """Remove `modifier`, and return the resulting change of its stat."""
    community, stat, scope = modifier.community, Stat(modifier.stat), Scope(modifier.scope)
    before = measure_stat(game, community, stat, scope)
    game.remove(modifier)
    if stat is Stat.RANK:
        update_absorbed_losses(game, community)
    return measure_stat(game, community, stat, scope) - before


def remove_source_modifiers(game: Game, source: str) -> None:
    """Remove every modifier whose `source` field equals `source`, such as one event's."""
    for modifier in game.where(Modifier, source=source):
        remove_modifier(game, modifier)


def expire_modifiers(game: Game) -> None:
    for modifier in game.all(Modifier):
        if modifier.expires is not None and modifier.expires <= game.today:
            change, community = remove_modifier(game, modifier), modifier.community
            if modifier.detail and community.fate != Fate.WITHERED:
                line = game.add_chronicle_entry(
                    f"{_format_expiry(modifier, change)} ({modifier.label}).",
                    "hourglass",
                    tone=Tone.GOOD if modifier.amount < 0 else Tone.PLAIN,
                    secret=modifier.is_secret,
                    subjects=[community, modifier],
                )
                # The label is the name of the row in `source`, such as a festival.
                line.subjects += ROW_KEY_PATTERN.findall(modifier.source)


def _format_expiry(modifier: Modifier, change: int) -> str:
    """Return the chronicle text for an expired `modifier`, whose stat moved by `change`."""
    community, stat = modifier.community, Stat(modifier.stat)
    if stat is Stat.WATCHFUL:
        return f"{community}'s watch for scouts and surprise attacks runs out"
    noun = "penalty" if modifier.amount < 0 else "bonus"
    if not change:
        return f"{community}'s {noun} runs out, with no change to its {STAT_NAMES[stat]}"
    effect = format_effect(stat, -change, Scope(modifier.scope))
    if change > 0 and stat is not Stat.SOCIAL:
        return f"{community} regains {effect.removeprefix('−')}"
    return f"{community}'s {noun} of {effect} runs out"
