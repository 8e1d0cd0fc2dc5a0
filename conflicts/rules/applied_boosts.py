"""How much of a boost takes effect in the next exchange, measured by simulating with and without it."""

from collections.abc import Sequence

from conflicts.rules import exchange_log
from conflicts.rules.battle import Battle, Boost, Effect
from conflicts.rules.fight import Fight, Hit


def get_applied_amounts(battle: Battle, boosts: Sequence[Boost]) -> list[int]:
    """Return the effective amount of each of `boosts`, which `battle` must not contain yet.

    Boosts with the same force and effect share any limit, in order.
    """
    amounts = []
    for index, boost in enumerate(boosts):
        later_boosts = [
            other
            for other in boosts[index + 1 :]
            if (other.force, other.effect) != (boost.force, boost.effect)
        ]
        baseline = battle.add_boosts(*boosts[:index], *later_boosts)
        amounts.append(_measure_effect(baseline.add_boosts(boost), boost) - _measure_effect(baseline, boost))
    return amounts


def _measure_effect(battle: Battle, boost: Boost) -> int:
    """Return the quantity that `boost.effect` raises for `boost.force`."""
    fight, key = Fight(battle), boost.force
    fighter = fight.fighters.get(key)
    if fighter is None or fighter not in fight.present:
        return 0
    match boost.effect:
        case Effect.DAMAGE | Effect.RANK:
            return sum(fight.allocate_damage(fighter).values()) if fighter in fight.fighting else 0
        case Effect.ARMOR:
            return fighter.armor
        case Effect.MEND_HEALTH:
            return fighter.restored_points[0]
        case Effect.MEND_INFRASTRUCTURE:
            return fighter.restored_points[1]
        case Effect.SHELTER:
            return exchange_log.play_and_record_exchange(fight)["after"][key][0]
        case Effect.STRIKE:
            record = exchange_log.play_and_record_exchange(fight)
            strike_hits = [
                hit for hit in map(Hit._make, record["hits"]) if hit.attacker is None and hit.target == key
            ]
            health_lost, infrastructure_lost = exchange_log.get_losses(record, key)
            return min(sum(hit.health for hit in strike_hits), health_lost) + min(
                sum(hit.infrastructure for hit in strike_hits), infrastructure_lost
            )
