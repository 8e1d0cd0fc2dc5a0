"""Character creation rules, and the choice that comes with each level."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from campaigns.rules.exceptions import RuleViolationError
from campaigns.rules.text_formatting import format_list
from campaigns.rules.text_normalization import normalize_name
from minimal_d6.rules import classes
from minimal_d6.rules.classes import CLASSES, DRAWBACK_REPLACEMENTS, EXTRA_CYPHER, SKILLED_AT, STAR, ClassName
from minimal_d6.rules.gear import Armor, Weapon

ATTRIBUTES = ("might", "speed", "intellect")
ASSIGNABLE_SCORES = (1, 3, 5)
MAX_SPECIALS = 200
DRAWBACKS = {
    *DRAWBACK_REPLACEMENTS.values(),
    *(name for start in CLASSES.values() for name in start.drawbacks),
}
WEAPON_DRAWBACKS = {
    classes.INEPT_WITH_WEAPONS: tuple(Weapon),
    classes.ONLY_LIGHT_WEAPONS: (Weapon.MEDIUM, Weapon.HEAVY),
    classes.INEPT_WITH_HEAVY_WEAPONS: (Weapon.HEAVY,),
}
ARMOR_DRAWBACKS = {
    classes.INEPT_IN_ARMOR: (Armor.LIGHT, Armor.HEAVY),
    classes.CLUMSY_IN_ARMOR: (Armor.LIGHT, Armor.HEAVY),
    classes.CLUMSY_IN_HEAVY_ARMOR: (Armor.HEAVY,),
}


def apply_star(name: str, *, star: bool) -> str:
    """Return `name` with one trailing star if `star` is set or it already has one."""
    return strip_star(name) + STAR if star or is_starred(name) else name


def is_starred(special: str) -> bool:
    """Return whether `special` ends in "*", which marks it as especially challenging."""
    return special.endswith(STAR)


def strip_star(special: str) -> str:
    return special.rstrip(STAR).strip()


@dataclass(frozen=True)
class Build:
    """What a character has chosen so far. A starred special keeps its star in its name."""

    noun: ClassName
    specials: tuple[str, ...]
    focus_specials: tuple[str, ...]
    drawbacks: tuple[str, ...]

    @classmethod
    def create_initial(cls, noun: ClassName) -> Build:
        """Return the build of class `noun` with its starting drawbacks and no specials."""
        return cls(noun, (), (), CLASSES[noun].drawbacks)

    @property
    def cypher_limit(self) -> int:
        return CLASSES[self.noun].cyphers + sum(special.startswith(EXTRA_CYPHER) for special in self.specials)

    @property
    def usable_specials(self) -> list[str]:
        """The specials that can affect a roll."""
        return [name for name in self.specials + self.focus_specials if not name.startswith(EXTRA_CYPHER)]

    @property
    def available_specials(self) -> list[str]:
        """The class's specials that can be taken now. Extra cyphers come in order."""
        next_cypher = f"{EXTRA_CYPHER} ({self.cypher_limit + 1})"
        return [
            special
            for special in CLASSES[self.noun].specials
            if special not in self.specials
            and (special == next_cypher or not special.startswith(EXTRA_CYPHER))
        ]

    @property
    def removable_drawbacks(self) -> list[str]:
        """The current drawbacks, except the permanent ones that replaced a worse drawback."""
        return [drawback for drawback in self.drawbacks if drawback not in DRAWBACK_REPLACEMENTS.values()]

    def apply_pick(self, pick: str, skill: str = "") -> Build:
        """Return a copy with the class special `pick` added, or the drawback `pick` removed."""
        return self.remove_drawback(pick) if pick in DRAWBACKS else self.add_special(pick, skill)

    def add_special(self, special: str, skill: str = "") -> Build:
        """Return a copy with the class `special` added. `skill` completes a jack's "skilled at"."""
        if special not in CLASSES[self.noun].specials:
            owners = [f"{noun}s" for noun, other in CLASSES.items() if special in other.specials]
            owner_text = f"belongs to {format_list(owners)}" if owners else "is on no class's list"
            raise RuleViolationError(
                f"“{strip_star(special)}” {owner_text}, so a {self.noun} cannot take it.",
                "pick",
                code="special_not_in_class",
            )
        if special == SKILLED_AT:
            if not skill:
                raise RuleViolationError(
                    "Say what they are skilled at: anything outside combat.", "skill", code="skill_required"
                )
            special = f"{SKILLED_AT} {strip_star(skill)}"
        self._validate_not_duplicate(special, "pick")
        if special.startswith(EXTRA_CYPHER) and special not in self.available_specials:
            raise RuleViolationError(
                f"The cypher limit is {self.cypher_limit}, and rises by 1 at a time.",
                "pick",
                code="cypher_out_of_order",
            )
        return replace(self, specials=(*self.specials, special))

    def add_focus_special(self, special: str) -> Build:
        """Return a copy with the focus `special` added. Raise if it is blank or a duplicate."""
        if not strip_star(special):
            raise RuleViolationError(
                "Name the special that the focus gives.", "focus_special", code="name_required"
            )
        self._validate_not_duplicate(special, "focus_special")
        return replace(self, focus_specials=(*self.focus_specials, special))

    def remove_drawback(self, drawback: str) -> Build:
        """Return a copy without `drawback`, or with its milder replacement if it has one."""
        if drawback not in self.drawbacks:
            raise RuleViolationError(
                f"This {self.noun} is not “{drawback}”, so it cannot be crossed off.",
                "pick",
                code="drawback_absent",
            )
        if drawback not in self.removable_drawbacks:
            raise RuleViolationError(
                f"“{drawback}” is what is left of a worse drawback, and stays for good.",
                "pick",
                code="drawback_permanent",
            )
        remaining_drawbacks = (
            DRAWBACK_REPLACEMENTS.get(other) if other == drawback else other for other in self.drawbacks
        )
        return replace(self, drawbacks=tuple(filter(None, remaining_drawbacks)))

    def validate_specials(self) -> Build:
        """Return the build, or raise if one of its specials could not have been chosen."""
        if (count := len(self.specials + self.focus_specials)) > MAX_SPECIALS:
            raise RuleViolationError(
                f"A character has up to {MAX_SPECIALS} specials, and these are {count:,}.",
                code="too_many_specials",
            )
        build = replace(self, specials=(), focus_specials=())
        for special in self.specials:
            skill = special.removeprefix(f"{SKILLED_AT} ")
            build = build.add_special(special) if skill == special else build.add_special(SKILLED_AT, skill)
        for special in self.focus_specials:
            build = build.add_focus_special(special)
        return build

    def find_weapon_drawback(self, weapon: Weapon) -> str:
        """Return the drawback that hinders attacks with `weapon`, or ""."""
        return next((name for name in self.drawbacks if weapon in WEAPON_DRAWBACKS.get(name, ())), "")

    def find_armor_drawback(self, armor: Armor) -> str:
        """Return the drawback that applies while wearing `armor`, or ""."""
        return next((name for name in self.drawbacks if armor in ARMOR_DRAWBACKS.get(name, ())), "")

    def _validate_not_duplicate(self, special: str, field: str) -> None:
        known_names = {normalize_name(strip_star(known)) for known in self.specials + self.focus_specials}
        if normalize_name(strip_star(special)) in known_names:
            raise RuleViolationError(
                f"They already have “{strip_star(special)}”.", field, code="duplicate_special"
            )


def validate_assigned_scores(scores: Sequence[int]) -> None:
    """Raise a `RuleViolationError` unless `scores` is 1, 3 and 5 in any order."""
    if tuple(sorted(scores)) != ASSIGNABLE_SCORES:
        raise RuleViolationError(
            f"Assign 1, 3 and 5, once each. These are {format_list(map(str, scores))}.",
            ATTRIBUTES[0],
            code="invalid_scores",
        )


def validate_starting_equipment(noun: ClassName, weapon: Weapon, armor: Armor) -> None:
    character_class = CLASSES[noun]
    if weapon not in character_class.weapons:
        allowed_weapons = format_list(character_class.weapons, "or")
        raise RuleViolationError(
            f"A {noun} starts with a {allowed_weapons} weapon, not a {weapon} one.",
            "weapon",
            code="weapon_not_allowed",
        )
    if armor not in character_class.armors:
        allowed_armor = (
            "clothing"
            if character_class.armors == (Armor.CLOTHING,)
            else f"{format_list(character_class.armors, 'or')} armor"
        )
        raise RuleViolationError(f"A {noun} starts in {allowed_armor}.", "armor", code="armor_not_allowed")
