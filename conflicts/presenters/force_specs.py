"""A campaign's forces as `ForceSpec` values, which prefill the what-if page."""

from campaigns.persistence.game import Game
from communities.models import Community, Standing
from conflicts.models import ALLIES, ENEMIES, Conflict
from conflicts.rules.battle import POOL_PER_RANK, Battle, Force, Outcome
from conflicts.rules.fight import Fight
from conflicts.rules.force_spec import ForceSpec
from conflicts.services import battles, catalogue, hordes
from conflicts.services.commands import Subject


def _get_override(value: int, default: int) -> int | None:
    """Return None if `value` equals `default`, so that the stat follows an edited rank."""
    return None if value == default else value


def _build_force_spec(game: Game, force: Force, fight: Fight) -> ForceSpec:
    """Build the spec of `force` with its remaining pools. Exchange numbers restart from the next one."""
    fighter, played = fight.fighters[force.key], fight.played
    traits = catalogue.get_traits(game, include_custom=game.is_gm)
    hazards = catalogue.get_hazards(game, include_custom=game.is_gm)
    names = {
        key: participant.force.name
        for key, participant in fight.fighters.items()
        if participant.outcome is Outcome.STANDING
    }
    target = fight.fighters.get(force.target or "")
    last = fighter.last_exchange if fighter.is_disaster else None
    return {
        **{name: getattr(force, name) for name in ("name", "side", "kind", "rank", "armor")},
        **{
            name: getattr(force, name)
            for name in ("watchful", "underwater", "spread", "splits", "may_retreat")
        },
        "health": _get_override(fighter.health, POOL_PER_RANK * fighter.rank) or None,
        "infrastructure": _get_override(fighter.infrastructure, POOL_PER_RANK * fighter.rank) or None,
        "damage": _get_override(max(0, force.compute_base_damage(fighter.rank)), fighter.rank),
        "traits": [trait.key for trait in force.traits if trait.key in traits],
        "disaster": next((key for key, hazard in hazards.items() if hazard == force.hazard), None),
        "lasts": last and last - max(played, force.arrives - 1),
        "arrives": force.arrives - played if force.arrives > fight.next_exchange else None,
        "retreat_after": None if force.retreat_after is None else max(1, force.retreat_after - played),
        "target": names.get(target.key) if target and target.side != force.side else None,
        "guards": names.get(force.guards or ""),
        "reports_to": names.get(force.reports_to or ""),
    }


def build_subject_spec(game: Game, subject: Subject) -> ForceSpec:
    """Build the what-if `ForceSpec` of a community or a bestiary force."""
    if isinstance(subject, Community):
        force = battles.build_community_force(game, subject, public=not game.is_gm)
        allied = subject.standing != Standing.NEIGHBOUR
    else:
        force, allied = hordes.build_threat_force(game, subject), subject.allied
    return {**_build_force_spec(game, force, Fight(Battle((force,)))), "side": ALLIES if allied else ENEMIES}


def build_conflict_specs(game: Game, conflict: Conflict) -> list[ForceSpec]:
    """Build a what-if `ForceSpec` for each standing force that the viewer may see."""
    fight = Fight(battles.build_battle(game, conflict, public=not game.is_gm))
    standing = [fighter for fighter in fight.fighters.values() if fighter.outcome is Outcome.STANDING]
    sides = battles.get_displayed_side_numbers(game, conflict)
    return [
        {**_build_force_spec(game, participant.force, fight), "side": sides[int(participant.side)]}
        for participant in standing
    ]
