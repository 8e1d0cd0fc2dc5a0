"""Summaries of the party's visits, built from the actions that the viewer may read."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Max, Min

from campaigns.persistence.game import Game
from settlements.models import Settlement, VisitLogEntry


@dataclass(frozen=True)
class VisitSummary:
    """`settlement` is None if it has been removed."""

    number: int
    settlement: Settlement | None
    name: str
    day: int
    action_count: int


def get_visit_summaries(game: Game, **filters: Any) -> list[VisitSummary]:
    """Return the visits whose actions match `filters`, newest first."""
    rows = (
        game.query_history(VisitLogEntry)
        .filter(**filters)
        .order_by("-visit")
        .values("visit", "settlement_id")
        .annotate(name=Max("settlement_name"), first_day=Min("day"), action_count=Count("pk"))
    )
    summaries = []
    for row in rows:
        settlement = game.get(Settlement, row["settlement_id"])
        if settlement is None or game.can_see(settlement):
            name = str(settlement or row["name"] or "a settlement")
            summaries.append(
                VisitSummary(row["visit"], settlement, name, row["first_day"], row["action_count"])
            )
    return summaries
