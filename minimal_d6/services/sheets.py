"""Creating and advancing MinimalD6 characters."""

from collections.abc import Iterable

from campaigns.models import Tone
from campaigns.persistence.game import Game
from campaigns.rules.exceptions import RuleViolationError
from characters.models import Character, Item
from characters.services import roster
from minimal_d6.models import MAX_LEVEL, MINIMAL_D6, Sheet
from minimal_d6.rules.build import ATTRIBUTES, Build, validate_starting_equipment
from minimal_d6.rules.gear import Armor, Weapon
from minimal_d6.rules.house_rules import MAX_TIER


def find_sheet(game: Game, character: Character) -> Sheet | None:
    return game.first(Sheet, character=character)


def create_character(game: Game, character: Character, sheet: Sheet, cyphers: Iterable[str] = ()) -> Sheet:
    """Add `character` with its `sheet` and starting `cyphers`, and return the sheet."""
    validate_starting_equipment(sheet.build.noun, Weapon(sheet.weapon), Armor(sheet.armor))
    character.system, character.type, character.effort = MINIMAL_D6, sheet.noun, 0
    sheet.character = roster.create_character(game, character)
    for name in cyphers:
        game.add(Item(character=character, name=name, kind=Item.Kind.CYPHER))
    return game.add(sheet)


def roll_attributes(game: Game) -> list[int]:
    """Roll one d6 each for Might, Speed and Intellect."""
    dice = game.get_next_attempt_dice("Attributes", "d6-attributes")
    return [dice.roll(6) for _ in ATTRIBUTES]


def gain_level(game: Game, sheet: Sheet) -> None:
    """Raise the level by 1, and grant one pending choice of a special."""
    if max(sheet.level, sheet.choices_left) >= MAX_LEVEL:
        raise RuleViolationError(f"Level {MAX_LEVEL} is the highest.")
    sheet.level += 1
    sheet.choices_left += 1
    game.add_chronicle_entry(
        f"{sheet} reaches level {sheet.level}.", "star", tone=Tone.GOOD, subjects=[sheet.character]
    )


def spend_level_choice(sheet: Sheet, build: Build) -> None:
    """Store `build` on `sheet`, and use up one of its pending level choices."""
    if not sheet.choices_left:
        raise RuleViolationError(
            f"{sheet} has made the choice for level {sheet.level}. The GM gives the next level.",
            code="no_choice_left",
        )
    sheet.build, sheet.choices_left = build, sheet.choices_left - 1


def sync_tiers(game: Game) -> None:
    """Set each character's tier, which Destiny's rules read, from the sheet's level."""
    for sheet in game.all(Sheet):
        sheet.character.tier = min(sheet.level, game.get_rule_value(MAX_TIER))


def list_devices(game: Game, sheet: Sheet) -> list[Item]:
    """Return the character's cyphers and artifacts."""
    carried = game.where(Item, character=sheet.character)
    return [item for item in carried if item.kind in {Item.Kind.CYPHER, Item.Kind.ARTIFACT}]
