"""View models of troubles, with their forecasts."""

from dataclasses import dataclass
from math import inf

from campaigns.persistence.game import Game
from settlements.models import Settlement, Trouble
from settlements.rules import trouble as rules
from settlements.services.troubles import is_inhabited


@dataclass(frozen=True)
class TroubleViewModel:
    """A trouble with its track length and forecast."""

    trouble: Trouble
    length: int
    forecast: rules.TrackForecast

    @property
    def marks(self) -> int:
        """The marks to display, capped at `length` − 1, because a lost tier shortens the track."""
        return min(self.trouble.marks, self.length - 1)

    @property
    def boxes(self) -> list[bool]:
        """For each box of the trouble's progress track, whether it is marked."""
        return [index < self.marks for index in range(self.length)]


def build_trouble_view_models(game: Game) -> list[TroubleViewModel]:
    """Return the troubles that the viewer can see, sorted by the months until their tracks fill."""
    view_models = []
    for settlement in filter(is_inhabited, game.list_visible(Settlement)):
        troubles = game.list_visible(Trouble, settlement=settlement)
        length = rules.get_track_length(settlement.tier, game.get_rule_value)
        forecasts = rules.forecast_tracks(
            settlement.standing, [row.track for row in troubles], game.get_rule_value
        )
        view_models += [
            TroubleViewModel(row, length, forecast) for row, forecast in zip(troubles, forecasts, strict=True)
        ]
    return sorted(view_models, key=lambda view_model: view_model.forecast.months or inf)
