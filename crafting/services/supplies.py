"""Moves stock into projects and between holders, and adds salvage to it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from campaigns.models import Row
from campaigns.models.fields import MAX_AMOUNT
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_count, format_list
from characters.models import Character, Item
from characters.rules.iotum import PARTS
from characters.services import checks, roster, stock
from communities.models import Community, Standing
from crafting.rules import salvage as salvage_rules
from crafting.rules.blueprint import Units
from crafting.rules.material_costs import format_materials

type StockHolder = Character | Community


@dataclass(frozen=True)
class Supply:
    """The stock that a crafter can use: their own first, and then that of the community `common`."""

    game: Game
    crafter: Character
    common: Community | None

    def get_available_units(self) -> Counter[str]:
        units = Counter(stock.get_stock(self.game, self.crafter))
        return units + Counter(stock.get_stock(self.game, self.common)) if self.common else units

    def get_missing_units(self, needs: Units) -> Counter[str]:
        return Counter(needs) - self.get_available_units()

    def check(self, needs: Units) -> None:
        """Raise a `RuleViolationError` if the available stock does not cover `needs`."""
        if missing := self.get_missing_units(needs):
            available = self.get_available_units()
            holders = f"{self.crafter} and {self.common} have" if self.common else f"{self.crafter} has"
            counts = format_list(
                f"{available[key]:,} of {format_materials({key: needs[key]})}" for key in missing
            )
            raise RuleViolationError(f"There is too little stock: {holders} {counts}.")

    def draw(self, needs: Units, reason: str, subjects: Sequence[Row | None] = ()) -> Units:
        """Take all of `needs` or raise, and return the part that came from `common`."""
        self.check(needs)
        own = Counter(stock.get_stock(self.game, self.crafter)) & Counter(needs)
        borrowed = Counter(needs) - own
        for holder, units in ((self.crafter, own), (self.common, borrowed)):
            if holder:
                for material, amount in units.items():
                    stock.remove_stock(self.game, holder, material, amount, reason, subjects)
        return borrowed


def list_visible_holders(game: Game) -> list[StockHolder]:
    """Return the holders whose stock the viewer may see, which for a player excludes neighbours.

    The viewer's characters come first, and the order does not depend on what is held.
    """
    communities = [c for c in game.list_visible(Community) if game.is_gm or c.standing != Standing.NEIGHBOUR]
    return list(dict.fromkeys([*roster.list_own_characters(game), *communities, *game.all(Character)]))


def may_take_stock(game: Game, holder: StockHolder) -> bool:
    """Return whether the viewer may transfer from `holder`: a community or a playable PC."""
    return isinstance(holder, Community) or roster.can_play_character(game, holder)


def may_adjust_stock(game: Game, holder: StockHolder) -> bool:
    """Return whether the viewer may edit the stock of `holder`: a GM, or that PC's player."""
    return game.is_gm or (isinstance(holder, Character) and roster.can_play_character(game, holder))


def _check_capacity(game: Game, holder: StockHolder, material: str, units: int) -> None:
    """Raise if `units` more of `material` would take `holder` above `MAX_AMOUNT`."""
    if (available := stock.get_stock(game, holder).get(material, 0)) + units > MAX_AMOUNT:
        raise RuleViolationError(
            f"{holder} has {format_materials({material: available})}, and can hold {MAX_AMOUNT:,}.", "units"
        )


def _get_transfer_reason(
    preposition: str, other: StockHolder, anonymous_reason: str
) -> tuple[str, list[StockHolder]]:
    """Return a transfer's history text and subjects, which omit `other` if it is secret."""
    return (anonymous_reason, []) if other.is_secret else (f"{preposition} {other}", [other])


def transfer_stock(game: Game, giver: StockHolder, receiver: StockHolder, amounts: Units) -> str:
    if giver is receiver:
        raise RuleViolationError(f"Choose someone other than {giver}.", "receiver")
    if not amounts:
        raise RuleViolationError("Type how many to give of at least one thing.")
    for material, units in amounts.items():
        try:
            _check_capacity(game, receiver, material, units)
            stock.remove_stock(
                game, giver, material, units, *_get_transfer_reason("To", receiver, "Given away")
            )
        except RuleViolationError as error:
            raise RuleViolationError(str(error), material) from error
        stock.add_stock(game, receiver, material, units, *_get_transfer_reason("From", giver, "Received"))
    return f"{giver} gave {format_materials(amounts)} to {receiver}"


def adjust_stock(game: Game, holder: StockHolder, material: str, units: int, reason: str) -> str:
    """Add the signed `units` of `material` to the stock of `holder`, and return a summary."""
    if not units:
        raise RuleViolationError("Type how many are gained, or a negative number for those spent.", "units")
    _check_capacity(game, holder, material, units)
    stock.add_stock(game, holder, material, units, reason or ("Gained" if units > 0 else "Spent"))
    return f"{holder} {'gained' if units > 0 else 'spent'} {format_materials({material: abs(units)})}"


def salvage_source(
    game: Game, character: Character, keeper: StockHolder | None, level: int, *, devices: bool
) -> str:
    """Roll a source's yield. Iotum and parts go to `keeper` if given, and the rest to `character`."""
    keeper = keeper or character
    dice = game.get_next_attempt_dice("Salvage", "salvage", character.serial)
    result, reason = (
        salvage_rules.roll_salvage(level, dice, game.get_rule_value, devices=devices),
        f"Salvaged by {character}",
    )
    before = Counter(stock.get_stock(game, keeper))
    stock.add_stock(game, keeper, PARTS, result.parts, reason, [character])
    for key, units in result.iotum:
        stock.add_salvage(game, keeper, key, units, reason, [character])
    shins = min(result.shins, MAX_AMOUNT - character.shins)
    character.shins += shins
    descriptions = [format_count(shins, "shin")]
    descriptions += [
        format_materials({key: units})
        for key, units in (Counter(stock.get_stock(game, keeper)) - before).items()
    ]
    for kind, quantity, item_level in (
        (Item.Kind.ODDITY, result.oddities, 0),
        (Item.Kind.CYPHER, result.cyphers, level),
        (Item.Kind.ARTIFACT, result.artifacts, level),
    ):
        if quantity:
            name = f"Salvaged {kind.value}"
            game.add(Item(character=character, name=name, kind=kind, level=item_level, quantity=quantity))
            descriptions.append(format_count(quantity, kind.value))
    text = f"{character} salvages a level {level} source and rolls {result.face}: {format_list(descriptions)}"
    return checks.record_roll(game, character, text)
