"""The catalogue of built-in event kinds."""

from functools import lru_cache

from downtime.rules.events import disasters, needs, opportunities
from downtime.rules.events.kinds import EventKind
from downtime.rules.house_rules import EventAmounts

_KIND_GENERATORS = (
    needs.iter_shortage_kinds,
    needs.iter_hazard_kinds,
    needs.iter_unrest_kinds,
    disasters.iter_disaster_kinds,
    opportunities.iter_benefit_kinds,
    opportunities.iter_visitor_kinds,
)


@lru_cache(maxsize=64)
def build_event_kinds(amounts: EventAmounts) -> dict[str, EventKind]:
    """Return the built-in event kinds by key, in d100 order, with the house rule `amounts` filled in."""
    kinds = sorted(
        (kind for iter_kinds in _KIND_GENERATORS for kind in iter_kinds(amounts)),
        key=lambda kind: kind.roll_range or (),
    )
    return {kind.key: kind for kind in kinds}
