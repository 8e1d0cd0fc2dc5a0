"""The stat cards of the bestiary's forces."""

from typing import Any

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from conflicts.models import Leader, Threat, ThreatModifier
from conflicts.rules.battle import Battle
from conflicts.rules.fight import Fight
from conflicts.services import hordes


def build_bestiary_entry(game: Game, threat: Threat) -> dict[str, Any]:
    """Return the template context of the card of `threat`."""
    force = hordes.build_threat_force(game, threat)
    fighter = Fight(Battle((force,))).fighters[force.key]
    return {
        "threat": threat,
        "fighter": fighter,
        "damage": max(0, force.compute_base_damage(fighter.rank) + force.trait_effects.damage),
        "bonuses": hordes.compute_leader_bonuses(game, threat),
        "leaders": game.where(Leader, threat=threat),
        "modifiers": game.where(ThreatModifier, threat=threat),
        "army": threat.army if threat.army and game.can_see(threat.army) else None,
        "units_left": threat.max_special_units - len(game.where(Threat, army=threat)),
        "can_be_led": hordes.is_allied(threat),
    }


def build_preview_context(game: Game, threat: Threat) -> dict[str, Any]:
    """Return the `entry` of an unsaved `threat`, or the `problem` that makes it invalid."""
    try:
        hordes.validate_threat(game, threat)
    except RuleViolationError as error:
        return {"problem": str(error)}
    return {"entry": build_bestiary_entry(game, threat)}
