"""Conversion between a conflict's rows and the `Battle` that the rules simulate."""

from dataclasses import replace
from typing import Any

from campaigns.persistence.game import Game
from communities.models import Community
from communities.services.damage import set_pools
from communities.services.stats import compute_stat_block
from conflicts.models import ALLIES, ENEMIES, CharacterAction, Combatant, CombatantModifier, Conflict
from conflicts.rules.battle import Battle, Condition, Force, ForceKind, Outcome
from conflicts.rules.fight import Fight
from conflicts.rules.traits import TRAITS, Pool
from conflicts.services import hordes


def build_community_force(game: Game, community: Community, *, public: bool = False) -> Force:
    """Build the `Force` of `community`. With `public`, omit its secret bonuses."""
    stat_block = compute_stat_block(game, community, public=public)
    # Omitting secret bonuses must not empty a pool of a community that has not fallen.
    min_pool = not community.fate
    return Force(
        key=str(community.pk),
        name=community.name,
        side="",
        kind=ForceKind.COMMUNITY,
        rank=stat_block.rank.value,
        health=stat_block.health.value,
        infrastructure=stat_block.infrastructure.value,
        damage=stat_block.damage.value,
        armor=stat_block.armor.value,
        watchful=stat_block.watchful,
        condition=Condition(
            stat_block.health.value - max(stat_block.health_left, min_pool),
            stat_block.infrastructure.value - max(stat_block.infrastructure_left, min_pool),
        ),
    )


def _build_combatant_force(game: Game, combatant: Combatant, *, public: bool) -> Force:
    subject = combatant.subject
    if isinstance(subject, Community):
        force = build_community_force(game, subject, public=public)
    else:
        force = hordes.build_threat_force(game, subject)
    orders: dict[str, Any] = {
        name: getattr(combatant, name)
        for name in ("arrives", "spread", "splits", "retreat_after", "may_retreat")
    }
    return replace(
        force,
        **orders,
        key=combatant.key,
        side=str(combatant.side),
        traits=(TRAITS["flying"],) if combatant.has_fliers else force.traits,
        underwater=force.underwater or combatant.underwater,
        target=combatant.target.key if combatant.target else None,
        shares=tuple(
            sorted(combatant.shares.items(), key=lambda share: _get_combatant_serial(game, share[0]))
        ),
        guards=combatant.guards.key if combatant.guards and force.trait_effects.patrols else None,
        reports_to=combatant.reports_to.key if combatant.reports_to and force.trait_effects.reports else None,
        condition=replace(
            force.condition,
            odd_point=Pool(combatant.odd_point),
            outcome=Outcome(combatant.outcome),
            parting=combatant.parting,
            reported=combatant.reported,
        ),
    )


def _get_combatant_serial(game: Game, key: str) -> int:
    # Postgres does not keep the order of a JSON object.
    return next((combatant.serial for combatant in game.all(Combatant) if combatant.key == key), 0)


def list_combatants(game: Game, conflict: Conflict) -> list[Combatant]:
    return game.where(Combatant, conflict=conflict)


def get_attached_combatants(game: Game, conflict: Conflict) -> list[Combatant]:
    """Return the combatants whose community or threat has not been removed."""
    return [combatant for combatant in list_combatants(game, conflict) if not combatant.is_detached]


def get_successful_actions(game: Game, conflict: Conflict) -> list[CharacterAction]:
    """Return the PC actions that give a boost in the next exchange."""
    actions = game.where(CharacterAction, conflict=conflict, exchange=conflict.next_exchange, success=True)
    return [action for action in actions if action.boost]


def is_halted(game: Game, conflict: Conflict, fight: Fight) -> bool:
    """Return whether `fight` is over only because a force that was still standing has been removed."""
    removed_sides = {
        str(combatant.side)
        for combatant in list_combatants(game, conflict)
        if combatant.is_detached and combatant.outcome == Outcome.STANDING
    }
    return fight.is_over and len(fight.sides_left | removed_sides) > 1


def get_displayed_side_numbers(game: Game, conflict: Conflict) -> dict[int, int]:
    """Map each side to the number that the viewer sees. A player's are consecutive, to hide secret sides."""
    sides = sorted(
        {ALLIES, ENEMIES, *(combatant.side for combatant in game.list_visible(Combatant, conflict=conflict))}
    )
    return {side: side if game.is_gm else number for number, side in enumerate(sides, 1)}


def list_combatant_modifiers(game: Game, conflict: Conflict) -> list[CombatantModifier]:
    return [modifier for modifier in game.all(CombatantModifier) if modifier.combatant.conflict is conflict]


def build_battle(game: Game, conflict: Conflict, *, public: bool = False) -> Battle:
    """Build the `Battle` of `conflict`. With `public`, omit secret forces, modifiers and actions."""

    def filter_visible[R: (Combatant, CombatantModifier, CharacterAction)](rows: list[R]) -> list[R]:
        return [row for row in rows if not (public and row.is_secret)]

    actions = filter_visible(get_successful_actions(game, conflict))
    attached = filter_visible(get_attached_combatants(game, conflict))
    return Battle(
        tuple(_build_combatant_force(game, combatant, public=public) for combatant in attached),
        (
            *(modifier.boost for modifier in filter_visible(list_combatant_modifiers(game, conflict))),
            *(action.boost for action in actions if action.boost),
        ),
        conflict.played,
    )


def build_fight(game: Game, conflict: Conflict) -> Fight:
    """Build the mutable simulation state of `conflict`, including its secrets."""
    return Fight(build_battle(game, conflict))


def store_fight_state(game: Game, conflict: Conflict, fight: Fight) -> None:
    """Write the damage and outcomes in `fight` to the combatants and their communities and threats."""
    conflict.played = fight.played
    for combatant in get_attached_combatants(game, conflict):
        fighter, subject = fight.fighters[combatant.key], combatant.subject
        if combatant.outcome != Outcome.STANDING:
            continue
        combatant.odd_point, combatant.outcome = fighter.odd_point, fighter.outcome
        combatant.parting, combatant.reported = fighter.parting, fighter.reported
        if isinstance(subject, Community):
            set_pools(game, subject, fighter.health, fighter.infrastructure)
        elif not fighter.is_disaster:
            subject.health_lost = fighter.health_lost
            subject.scattered = fighter.outcome in {Outcome.SCATTERED, Outcome.SPENT}
