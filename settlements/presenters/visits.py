"""The view model of the party's current visit."""

from dataclasses import dataclass

from django.db.models import QuerySet

from campaigns.persistence.game import Game
from settlements.models import VisitLogEntry
from settlements.presenters.troubles import TroubleViewModel, build_trouble_view_models
from settlements.rules.visit import Pace, TensionChange
from settlements.services.visits import Visit, find_current_visit


@dataclass(frozen=True)
class VisitViewModel(Visit):
    """A `Visit` with the values that only its page and panels show."""

    @property
    def days_ahead(self) -> int:
        """The number of days by which the party is ahead of the calendar."""
        return self.time.day - self.game.today

    @property
    def spent_watches(self) -> list[bool]:
        """For each watch of the day, whether it is spent."""
        return [watch < self.time.watch for watch in range(self.watches)]

    @property
    def pool_slots(self) -> list[bool]:
        """For each slot of the Tension Pool, whether it holds a die."""
        return [index < self.party.tension for index in range(self.pool_size)]

    @property
    def slow(self) -> TensionChange:
        """The change to the Tension Pool that a time-consuming action would make."""
        return self.compute_tension_change(Pace.TIME_CONSUMING)

    @property
    def reckless(self) -> TensionChange:
        """The change to the Tension Pool that a reckless action would make."""
        return self.compute_tension_change(Pace.RECKLESS)

    @property
    def log(self) -> QuerySet[VisitLogEntry]:
        """The actions of this visit, newest first."""
        return self.game.query_history(VisitLogEntry).filter(visit=self.party.visits)

    @property
    def trouble_views(self) -> list[TroubleViewModel]:
        """The view models of the visited settlement's visible troubles."""
        return [
            view_model
            for view_model in build_trouble_view_models(self.game)
            if view_model.trouble.settlement == self.settlement
        ]


def build_visit_view_model(game: Game) -> VisitViewModel | None:
    """Return the current visit, or None if there is none that the viewer can see."""
    visit = find_current_visit(game)
    return VisitViewModel(game, visit.party, visit.settlement) if visit else None
