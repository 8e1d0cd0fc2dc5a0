"""Draft settlements, which are generated and can be rerolled until the GM keeps them."""

from collections.abc import Collection

from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from settlements.models import District, Settlement
from settlements.rules import generation
from settlements.rules.generation import SettlementPart, SettlementSpec
from settlements.rules.roll_tables import RollTable
from settlements.rules.sizes import Size, compute_starting_tier
from settlements.services import roll_tables


def generate_draft(game: Game) -> Settlement:
    """Add a random settlement as a draft, which the GM can reroll or keep."""
    settlement = game.add(Settlement(draft=True))
    roll_parts(game, settlement, set(SettlementPart))
    return settlement


def reroll_draft(
    game: Game, settlement: Settlement, locked: Collection[str], part: SettlementPart | None = None
) -> None:
    """Reroll `part`, or every part that is not in `locked` if `part` is None."""
    _require_draft(settlement)
    unlocked_parts = generation.get_unlocked_parts(locked)
    if part and part not in unlocked_parts:
        reason_text = "" if part in locked else ", since the population or the districts are"
        raise RuleViolationError(f"The {part} cannot be rerolled while locked{reason_text}.")
    if not unlocked_parts:
        raise RuleViolationError("Every part is locked. Unlock one, or keep the settlement.")
    settlement.locked = " ".join(locked)
    roll_parts(game, settlement, {part} if part else unlocked_parts)


def keep_draft(settlement: Settlement, *, secret: bool = False) -> None:
    """Turn the draft into a permanent settlement, which can no longer be rerolled."""
    _require_draft(settlement)
    settlement.draft, settlement.locked, settlement.secret = False, "", secret


def roll_parts(game: Game, settlement: Settlement, parts: Collection[SettlementPart]) -> None:
    """Randomize the given `parts` of `settlement`, such as its name, size or districts."""
    dice = game.get_next_attempt_dice("Settlement", "settlement")
    districts = game.where(District, settlement=settlement)
    before = SettlementSpec(
        settlement.name,
        Size(settlement.size),
        settlement.population,
        settlement.wealth,
        settlement.leadership,
        settlement.look,
        tuple(district.text for district in districts),
    )
    after = generation.reroll_parts(
        before, parts, roll_tables.get_table_entries(game, RollTable.VENTURE), dice
    )
    settlement.name, settlement.size, settlement.population = after.name, after.size.value, after.population
    settlement.wealth, settlement.leadership, settlement.look = after.wealth, after.leadership, after.look
    if SettlementPart.SIZE in parts or SettlementPart.WEALTH in parts:
        settlement.tier = compute_starting_tier(after.size, after.wealth)
    if after.ventures != before.ventures:
        for district in districts:
            game.remove(district)
        for venture in after.ventures:
            capacity = generation.roll_district_capacity(game.get_rule_value, dice)
            game.add(District(settlement=settlement, text=venture, capacity=capacity))


def roll_venture(game: Game, settlement: Settlement) -> str:
    """Return a random trade for a district, preferring one that `settlement` lacks."""
    used_entries = [district.text for district in game.where(District, settlement=settlement)]
    return roll_tables.roll_table_entry(
        game,
        RollTable.VENTURE,
        game.get_next_attempt_dice("Venture", "venture", settlement.serial),
        used_entries,
    )


def _require_draft(settlement: Settlement) -> None:
    if not settlement.draft:
        raise RuleViolationError(f"{settlement} has been kept already. Edit it instead.")
