"""Suggests stock transfers that would cover a crafter's material shortages."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlencode

from campaigns.persistence.game import Game
from characters.models import Character, KnownPlan
from characters.services import stock
from communities.services.allegiance import get_home_community
from crafting.models import Project
from crafting.rules.blueprint import Units
from crafting.rules.material_costs import format_materials
from crafting.services import plans, supplies
from crafting.services.project_state import ProjectState
from crafting.services.supplies import StockHolder, Supply

MAX_DONORS, MAX_SUGGESTIONS = 3, 6


@dataclass(frozen=True)
class SuggestedTransfer:
    """The part of `receiver`'s shortage that `giver` holds."""

    giver: StockHolder
    receiver: Character
    units: Units
    is_enough: bool

    def __str__(self) -> str:
        return format_materials(self.units)

    @property
    def query(self) -> str:
        """The query string that prefills the transfer form."""
        return urlencode({"receiver": self.receiver.pk, **self.units})


def _suggest_transfer(
    giver: StockHolder, held: Units, supply: Supply, needs: Units
) -> SuggestedTransfer | None:
    """Return the transfer from `held` that reduces what `supply` lacks for `needs`, or None."""
    if giver is supply.crafter or giver is supply.common:
        return None
    missing = supply.get_missing_units(needs)
    units = missing & Counter(held)
    return SuggestedTransfer(giver, supply.crafter, units, units == missing) if units else None


def suggest_incoming_transfers(game: Game, supply: Supply, needs: Units) -> list[SuggestedTransfer]:
    """Return transfers from the holders that have the most of what `supply` lacks for `needs`."""
    if not supply.get_missing_units(needs):
        return []
    transfers = (
        _suggest_transfer(holder, stock.get_stock(game, holder), supply, needs)
        for holder in supplies.list_visible_holders(game)
    )
    return sorted(filter(None, transfers), key=lambda transfer: -sum(transfer.units.values()))[:MAX_DONORS]


def _iter_material_demands(game: Game) -> Iterator[tuple[str, Supply, Units]]:
    """Yield (purpose, supply, cost) for projects that wait for iotum, then for known plans, newest first."""
    for project in game.list_visible(Project):
        if project.lost_iotum:
            yield f"to go on with {project}", ProjectState(game, project).supply, {project.lost_iotum: 1}
    library = {plan.key: plan for plan in plans.list_visible_plans(game)}
    for known in reversed(game.all(KnownPlan)):
        if plan := library.get(known.plan_key):
            yield (
                f"for {plan}",
                Supply(game, known.character, get_home_community(game, known.character)),
                plan.needs,
            )


def suggest_outgoing_transfers(game: Game, giver: StockHolder) -> list[tuple[SuggestedTransfer, str]]:
    """Return (transfer, purpose) for shortages that `giver` can reduce, those fully covered first."""
    held = stock.get_stock(game, giver)
    suggestions = [
        (transfer, purpose)
        for purpose, supply, needs in _iter_material_demands(game)
        if (transfer := _suggest_transfer(giver, held, supply, needs))
    ]
    return sorted(suggestions, key=lambda suggestion: not suggestion[0].is_enough)[:MAX_SUGGESTIONS]
