"""Character types and their starting skill levels."""

from enum import StrEnum, auto

from campaigns.rules.text_normalization import normalize_name


class Type(StrEnum):
    ARKUS = auto()
    DELVE = auto()
    GLAIVE = auto()
    JACK = auto()
    NANO = auto()
    WRIGHT = auto()


CRAFTING, SALVAGING, UNDERSTANDING = "Crafting numenera", "Salvaging numenera", "Understanding numenera"
NUMENERA_SKILLS = (CRAFTING, SALVAGING, UNDERSTANDING)
INABILITY, PRACTICED, TRAINED, SPECIALIZED = -1, 0, 1, 2
NUMENERA_SKILLS_BY_NAME = {normalize_name(skill): skill for skill in NUMENERA_SKILLS}
STARTING_TRAINING: dict[str, str] = {Type.WRIGHT: CRAFTING, Type.DELVE: SALVAGING, Type.NANO: UNDERSTANDING}


def get_starting_skill_level(character_type: str, skill: str) -> int:
    numenera_skill = get_numenera_skill(skill)
    if not numenera_skill:
        return PRACTICED
    return TRAINED if STARTING_TRAINING.get(character_type) == numenera_skill else INABILITY


def get_numenera_skill(name: str) -> str:
    """Return the member of `NUMENERA_SKILLS` that `name` spells, or an empty string."""
    return NUMENERA_SKILLS_BY_NAME.get(normalize_name(name), "")
