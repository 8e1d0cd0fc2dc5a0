"""Upgrades of stored campaigns, which both migrations and the import of older files run."""

from campaigns.persistence.upgrading.stored_campaign import StoredCampaign


def rename_stored_names(stored: StoredCampaign) -> None:
    """Rename the models and fields that format 2 stored under older names."""
    stored.rename_model("conflicts.deed", "conflicts.characteraction")
    stored.rename_model("conflicts.twist", "conflicts.combatantmodifier")
    stored.rename_model("conflicts.drill", "conflicts.threatmodifier")
    stored.rename_field("conflicts.report", "telling", "log")
    stored.rename_field("conflicts.report", "gm_telling", "gm_log")
    stored.rename_field("conflicts.exchange", "archived_deeds", "archived_actions")


FORMAT_UPGRADES = {2: [rename_stored_names]}
