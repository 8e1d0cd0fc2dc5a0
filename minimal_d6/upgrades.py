"""Upgrades of stored campaigns, which both migrations and the import of older files run."""

from campaigns.persistence.upgrading.stored_campaign import StoredCampaign


def rename_stored_names(stored: StoredCampaign) -> None:
    """Rename the model and fields that format 2 stored under older names."""
    stored.rename_model("minimal_d6.blow", "minimal_d6.fightlogentry")
    stored.rename_field("minimal_d6.sheet", "place", "turn_position")
    stored.rename_field("minimal_d6.enemy", "place", "turn_position")


FORMAT_UPGRADES = {2: [rename_stored_names]}
