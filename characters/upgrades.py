"""Upgrades of stored characters, run by migrations and for older export files."""

from campaigns.persistence.upgrading.stored_campaign import StoredCampaign, Values
from campaigns.rules.text_normalization import normalize_name

CHARACTER, SKILL = "characters.character", "characters.skill"
OLD_STARTING_LEVEL, TRAINED_LEVEL = -1, 1
TYPE_SKILLS = {"delve": "salvaging numenera", "nano": "understanding numenera"}


def train_type_skills(stored: StoredCampaign) -> None:
    """Raise a Delve's salvaging and a Nano's understanding to trained, if still at the old starting level."""
    characters = stored.get_known_rows(CHARACTER)

    def is_at_old_level(skill: Values) -> bool:
        character = characters.get(skill["character_id"], {})
        return (
            character.get("system") == "cypher"
            and TYPE_SKILLS.get(character["type"]) == normalize_name(skill["name"])
            and skill["level"] == OLD_STARTING_LEVEL
        )

    for skill in filter(is_at_old_level, stored.get_rows(SKILL)):
        character = characters[skill["character_id"]]
        stored.add_chronicle_line(
            "campaigns.happening",
            f"{character['name']} is now trained in {TYPE_SKILLS[character['type']]}, as every "
            f"{character['type'].capitalize()} starts. The sheet had it as an inability.",
            [character["id"], skill["id"]],
        )
    # Removed rows are included, so that undoing their removal restores the right level.
    skill_ids = {key for key, skill in stored.get_known_rows(SKILL).items() if is_at_old_level(skill)}
    stored.update_rows(
        SKILL,
        lambda skill: {"level": TRAINED_LEVEL} if skill["id"] in skill_ids and is_at_old_level(skill) else {},
    )


def rename_stored_names(stored: StoredCampaign) -> None:
    """Rename the stored model `boon` to `poolmodifier`."""
    stored.rename_model("characters.boon", "characters.poolmodifier")


FORMAT_UPGRADES = {1: [train_type_skills], 2: [rename_stored_names]}
