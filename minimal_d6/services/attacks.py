"""Attacks, and the use of Numenera cyphers and artifacts at MinimalD6's scale."""

from dataclasses import dataclass

from campaigns.persistence.game import Game
from campaigns.persistence.removal import remove_row
from campaigns.rules.dice_input import Faces
from campaigns.rules.exceptions import RuleViolationError
from characters.models import Item
from characters.services.checks import record_roll
from characters.services.items import validate_item_works
from minimal_d6.models import Sheet
from minimal_d6.rules import rolls
from minimal_d6.rules.build import is_starred, strip_star
from minimal_d6.rules.classes import WEAPON_SPECIALS
from minimal_d6.rules.damage import compute_damage_after_defence, compute_hit_damage
from minimal_d6.rules.gear import Weapon, convert_numenera_damage, convert_points_to_health
from minimal_d6.services import checks, fights, health
from minimal_d6.services.checks import RollResult
from minimal_d6.services.health import Fighter


@dataclass(frozen=True)
class Attack:
    attacker: Fighter
    target: Fighter
    attribute: str = "might"
    special: str = ""
    pay: bool = False  # 1 damage, to use a starred special without the disadvantage
    advantage: bool = False
    disadvantage: bool = False
    weapon_only: bool = False
    faces: Faces = ()
    damage_faces: Faces = ()

    @property
    def weapon_drawback(self) -> str:
        """The drawback that the attacker's weapon would bring, if any."""
        attacker = self.attacker
        return (
            attacker.build.find_weapon_drawback(Weapon(attacker.weapon))
            if isinstance(attacker, Sheet)
            else ""
        )

    @property
    def is_weapon_replaced(self) -> bool:
        """Whether a non-weapon special replaces the weapon, which avoids the weapon's drawback."""
        return bool(self.weapon_drawback and self.special) and self.special not in WEAPON_SPECIALS


@dataclass(frozen=True)
class AttackOdds:
    """The reasons for an attack's advantage and disadvantage, and the resulting dice."""

    helps: list[str]
    hindrances: list[str]

    @property
    def dice(self) -> int:
        """The number of d6 that the attack rolls."""
        return rolls.count_dice(advantage=bool(self.helps), disadvantage=bool(self.hindrances))

    @property
    def chance(self) -> float:
        """The probability that the attack hits."""
        return rolls.compute_success_chance(self.dice)


def compute_attack_odds(game: Game, attack: Attack) -> AttackOdds:
    """Return the reasons for the advantage and the disadvantage of `attack`."""
    if is_starred(attack.special) and not attack.pay:
        return AttackOdds([], ["a starred special"])
    name = attack.attribute
    comparison = rolls.compare_attribute(
        attack.target.get_attribute_score(name),
        attack.attacker.get_attribute_score(name),
        game.get_rule_value,
    )
    helps = {
        f"higher {name.capitalize()}": comparison > 0,
        strip_star(attack.special): bool(attack.special),
        "an advantage": attack.advantage,
    }
    hindrances = {f"much lower {name.capitalize()}": comparison < 0, "a disadvantage": attack.disadvantage}
    return AttackOdds(
        [reason for reason, applies in helps.items() if applies],
        [reason for reason, applies in hindrances.items() if applies] + _list_attack_drawbacks(attack),
    )


def resolve_attack(game: Game, attack: Attack) -> str:
    """Roll `attack`, apply its damage, end the attacker's turn and return the log text."""
    attacker, target = attack.attacker, attack.target
    fights.require_turn(game, attacker)
    roll_result = checks.roll_dice(
        game, compute_attack_odds(game, attack).dice, attack.faces, "faces", "attack"
    )
    special_text = f", using {strip_star(attack.special)}" if attack.special else ""
    text = (
        f"{attacker} {'hits' if roll_result.success else 'misses'} {target} with {roll_result}{special_text}."
    )
    if roll_result.success:
        text += f" {_apply_damage(game, target, *_compute_damage(game, attack, roll_result))}"
    if attack.pay and is_starred(attack.special):
        text += (
            f" It costs 1 damage: {health.format_health(attacker, health.adjust_health(game, attacker, -1))}."
        )
    fights.advance_turn(game)
    return fights.add_log_entry(game, text, attacker, target, landed=roll_result.success)


def use_item(game: Game, user: Sheet, item: Item, target: Fighter | None, damage: int, healing: int) -> str:
    """Apply `damage` or `healing`, both on Numenera's scale. This consumes a cypher and the user's turn."""
    health.require_standing(game, user)
    validate_item_works(game, item)
    fights.require_turn_if_fighting(game, user)
    if damage and target is None:
        raise RuleViolationError("Choose who takes the damage.", "target", code="target_required")
    target = target or user
    if target.turn_position and not user.turn_position:
        raise RuleViolationError(
            f"{target} is in the fight, and {user} is not. The GM can bring {user} in.", "target"
        )
    if damage and healing:
        raise RuleViolationError("Give it damage or healing, not both.", "healing")
    text = f"{user} uses {item}."
    if damage:
        health.require_standing(game, target)
        converted_damage = convert_numenera_damage(damage, game.get_rule_value)
        text += " " + _apply_damage(game, target, converted_damage, f"from Numenera's {damage}")
    if healing:
        health.require_hurt(game, target)
        previous_health = health.compute_health(game, target).left
        remaining_health = health.adjust_health(
            game, target, convert_points_to_health(healing, game.get_rule_value)
        )
        restored_health = remaining_health - previous_health
        text += f" It restores {restored_health}: {health.format_health(target, remaining_health)}."
    if item.kind == Item.Kind.CYPHER:
        item.quantity -= 1
        if not item.quantity:
            remove_row(game, item)
    if fights.find_active_fighter(game) == user:
        fights.advance_turn(game)
    named_rows = (item, target) if damage or healing else (item,)
    fights.add_log_entry(game, text, user, *named_rows)
    return record_roll(game, user.character, text, subjects=fights.get_subjects(*named_rows))


def _list_attack_drawbacks(attack: Attack) -> list[str]:
    sheet = attack.attacker
    if not isinstance(sheet, Sheet):
        return []
    weapon_drawback = "" if attack.is_weapon_replaced else attack.weapon_drawback
    return [name for name in (weapon_drawback, checks.find_armor_penalty(sheet, attack.attribute)) if name]


def _compute_damage(game: Game, attack: Attack, roll_result: RollResult) -> tuple[int, str]:
    """Return the damage of a hit, and a phrase that names its source."""
    if not attack.attacker.weapon:
        damage_roll = checks.roll_dice(
            game, attack.attacker.level, attack.damage_faces, "damage_faces", "damage"
        )
        return max(damage_roll.faces), f"from a roll of {damage_roll}"
    weapon, source = Weapon(attack.attacker.weapon), "the weapon"
    if attack.is_weapon_replaced:
        weapon, source = Weapon.LIGHT, strip_star(attack.special)
    damage = weapon.damage if attack.weapon_only else compute_hit_damage(roll_result.faces, weapon.damage)
    return damage, f"from {source if damage == weapon.damage else 'the other die'}"


def _apply_damage(game: Game, target: Fighter, damage: int, source: str) -> str:
    """Subtract `damage` less defence from the health of `target`, and return the log text."""
    damage_taken = compute_damage_after_defence(damage, target.defence)
    remaining_health = health.adjust_health(game, target, -damage_taken)
    defence = f", less {target.defence} defence" if target.defence else ""
    result = (
        health.format_health(target, remaining_health)
        if damage_taken
        else f"{target} takes none, and still has {remaining_health} health"
    )
    return f"{damage} damage {source}{defence}: {result}."
