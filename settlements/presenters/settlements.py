"""View models of the settlements that the viewer can see."""

from collections import defaultdict
from dataclasses import dataclass
from uuid import UUID

from campaigns.persistence.game import Game
from campaigns.rules.text_formatting import format_signed
from settlements.models import District, Location, Settlement
from settlements.presenters.troubles import TroubleViewModel, build_trouble_view_models
from settlements.rules import professions
from settlements.rules.generation import SettlementPart
from settlements.rules.sizes import format_tier


@dataclass(frozen=True)
class SettlementViewModel:
    game: Game
    settlement: Settlement
    troubles: list[TroubleViewModel]

    @property
    def parts(self) -> dict[SettlementPart, str]:
        """The display text of each generated part."""
        settlement = self.settlement
        return {
            SettlementPart.NAME: settlement.name,
            SettlementPart.SIZE: settlement.get_size_display(),
            SettlementPart.POPULATION: f"{settlement.population:,}",
            SettlementPart.WEALTH: f"{format_signed(settlement.wealth)}: {format_tier(settlement.tier)}",
            SettlementPart.LEADERSHIP: settlement.leadership,
            SettlementPart.LOOK: settlement.look,
            SettlementPart.DISTRICTS: str(len(self.districts) or "None"),
        }

    @property
    def tracked_location_keys(self) -> set[UUID | None]:
        """The IDs of the locations whose trouble has been started."""
        return {trouble_view.trouble.location_id for trouble_view in self.troubles}

    @property
    def professions(self) -> list[str]:
        """The names of the professions that are available at the settlement's tier."""
        return professions.list_available_professions(self.settlement.standing.tier)

    @property
    def missing_professions(self) -> list[str]:
        """The names of the professions that need a higher tier."""
        return sorted(professions.MIN_TIER_BY_PROFESSION.keys() - self.professions)

    @property
    def districts(self) -> list[tuple[District, list[Location]]]:
        """Each visible district, paired with its visible locations."""
        districts = self.game.list_visible(District, settlement=self.settlement)
        return [(district, self.game.list_visible(Location, district=district)) for district in districts]

    @property
    def outskirts(self) -> list[Location]:
        """The visible locations that are in no district."""
        return self.game.list_visible(Location, settlement=self.settlement, district_id=None)


def build_settlement_view_models(game: Game) -> list[SettlementViewModel]:
    troubles_by_settlement: dict[Settlement, list[TroubleViewModel]] = defaultdict(list)
    for trouble_view in build_trouble_view_models(game):
        troubles_by_settlement[trouble_view.trouble.settlement].append(trouble_view)
    return [
        SettlementViewModel(game, settlement, troubles_by_settlement[settlement])
        for settlement in game.list_visible(Settlement)
    ]


def build_settlement_view_model(game: Game, settlement: Settlement) -> SettlementViewModel:
    return next(
        view_model for view_model in build_settlement_view_models(game) if view_model.settlement == settlement
    )
