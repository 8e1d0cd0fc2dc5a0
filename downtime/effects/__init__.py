"""Applies the effects of tasks and events. Each handler reports the change that it measures."""

from downtime.effects import community  # noqa: F401  (registers its handlers)
from downtime.effects.character import remove_expired_payout_records
from downtime.effects.dispatch import EffectTarget, apply_effect, apply_effects, apply_effects_and_summarize

__all__ = [
    "EffectTarget",
    "apply_effect",
    "apply_effects",
    "apply_effects_and_summarize",
    "remove_expired_payout_records",
]
