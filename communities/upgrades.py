"""Upgrades of stored communities. Migrations and the import of older export files both run them."""

from campaigns.persistence.upgrading.stored_campaign import StoredCampaign, Upgrade

COMMUNITY, RESIDENT = "communities.community", "communities.resident"


def mark_administrators(stored: StoredCampaign) -> None:
    """Set `is_administrator` on each satellite's resident whose `role` is, or first was, "administrator"."""
    satellite_keys = {key for key, row in stored.get_known_rows(COMMUNITY).items() if row.get("parent_id")}
    first_versions = [
        change["after"] | {"id": change["id"]}
        for change in stored.iter_changes(RESIDENT)
        if change["before"] is None
    ]
    administrator_keys = {
        resident["id"]
        for resident in (*first_versions, *stored.get_rows(RESIDENT))
        if resident["community_id"] in satellite_keys
        and resident.get("role", "").casefold() == "administrator"
    }
    stored.update_rows(
        RESIDENT, lambda row: {"is_administrator": True} if row["id"] in administrator_keys else {}
    )


FORMAT_UPGRADES: dict[int, list[Upgrade]] = {1: [mark_administrators]}
