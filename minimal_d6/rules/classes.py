"""The three classes. A star marks a special that is especially challenging."""

from dataclasses import dataclass
from enum import StrEnum, auto

from minimal_d6.rules.gear import Armor, Weapon

DESCRIPTORS = (
    "Calm", "Charming", "Clever", "Creative", "Graceful", "Honorable", "Impulsive", "Inquisitive",
    "Intelligent", "Jovial", "Kind", "Mechanical", "Mysterious", "Perceptive", "Spiritual", "Stealthy",
    "Swift", "Tough", "Vengeful", "Weird",
)  # fmt: skip

STAR = "*"
SKILLED_AT = "skilled at"
EXTRA_CYPHER = "carries an extra cypher"
SKILLED_WITH_NUMENERA = "skilled with numenera"
INEPT_WITH_NUMENERA = "inept with numenera"
INEPT_WITH_WEAPONS = "inept with all weapons"
ONLY_LIGHT_WEAPONS = "inept with all but light weapons"
INEPT_WITH_HEAVY_WEAPONS = "inept with heavy weapons"
INEPT_IN_ARMOR = "inept in all armor"
CLUMSY_IN_ARMOR = "clumsy in all armor"
CLUMSY_IN_HEAVY_ARMOR = "clumsy in heavy armor"
# A jack's specials that are made with the weapon. A nano has none, and a glaive is inept with no weapon.
WEAPON_SPECIALS = {
    "bash",
    "pierce",
    "transdimensional weapon",
    "feint",
    "snipe",
    "trick shot",
    "spin attack*",
}
# Removing one of these drawbacks leaves a milder one, which is permanent.
DRAWBACK_REPLACEMENTS = {INEPT_WITH_WEAPONS: ONLY_LIGHT_WEAPONS, INEPT_IN_ARMOR: CLUMSY_IN_ARMOR}


class ClassName(StrEnum):
    GLAIVE = auto()
    NANO = auto()
    JACK = auto()


@dataclass(frozen=True)
class CharacterClass:
    about: str
    health: int
    cyphers: int
    weapons: tuple[Weapon, ...]
    armors: tuple[Armor, ...]
    specials: tuple[str, ...]
    drawbacks: tuple[str, ...]


CLASSES = {
    ClassName.GLAIVE: CharacterClass(
        about="A fighter",
        health=7,
        cyphers=2,
        weapons=(Weapon.LIGHT, Weapon.HEAVY),
        armors=(Armor.LIGHT, Armor.HEAVY),
        specials=(
            "weapons master", "comfortable in armor", "graceful when unarmored", "no need for weapons",
            "bash", "pierce", "lunge", "trick shot", "feint", "snipe", "spray", "jump attack", "parry",
            "finishing blow*", "spin attack*", f"{EXTRA_CYPHER} (3)", f"{EXTRA_CYPHER} (4)",
        ),
        drawbacks=(INEPT_WITH_NUMENERA,),
    ),
    ClassName.NANO: CharacterClass(
        about="A worker of wonders",
        health=5,
        cyphers=3,
        weapons=(Weapon.LIGHT,),
        armors=(Armor.CLOTHING,),
        specials=(
            SKILLED_WITH_NUMENERA, "energy onslaught", "force push", "hedge magic", "scan", "stasis",
            "adaptation", "flash", "hover", "mind reading", "barrier", "sensor", "true senses",
            "invisibility*", "mind control*", "reshape*", "teleportation*", "control weather*",
            f"{EXTRA_CYPHER} (4)", f"{EXTRA_CYPHER} (5)",
        ),
        drawbacks=(INEPT_WITH_WEAPONS, INEPT_IN_ARMOR),
    ),
    ClassName.JACK: CharacterClass(
        about="A little of both",
        health=6,
        cyphers=2,
        weapons=(Weapon.LIGHT,),
        armors=(Armor.LIGHT,),
        specials=(
            SKILLED_AT, "graceful without armor", "bash", "hedge magic", "pierce", "brute finesse",
            "no need for weapons", "force push", "hover", "energy onslaught", "transdimensional weapon",
            "feint", "snipe", "trick shot", "true senses", "invisibility*", "mind control*", "spin attack*",
            f"{EXTRA_CYPHER} (3)", f"{EXTRA_CYPHER} (4)",
        ),
        drawbacks=(INEPT_WITH_HEAVY_WEAPONS, CLUMSY_IN_HEAVY_ARMOR),
    ),
}  # fmt: skip
