"""Re-exports the models of conflicts and of the bestiary."""

from conflicts.models.bestiary import Leader, OwnDisaster, OwnTrait, Threat, ThreatModifier
from conflicts.models.conflict import (
    ALLIES,
    ENEMIES,
    CharacterAction,
    Combatant,
    CombatantModifier,
    Conflict,
    Exchange,
    Report,
)

__all__ = [
    "ALLIES",
    "ENEMIES",
    "CharacterAction",
    "Combatant",
    "CombatantModifier",
    "Conflict",
    "Exchange",
    "Leader",
    "OwnDisaster",
    "OwnTrait",
    "Report",
    "Threat",
    "ThreatModifier",
]
