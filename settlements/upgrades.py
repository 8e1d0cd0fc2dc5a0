"""Upgrades of stored settlements. Migrations and the import of older export files both run them."""

from campaigns.persistence.upgrading.stored_campaign import StoredCampaign, Upgrade, Values

SETTLEMENT, MOMENT, TROUBLE = "settlements.settlement", "settlements.moment", "settlements.trouble"
LOCATION, PARTY, COMMUNITY = "settlements.location", "settlements.party", "communities.community"
ABANDONED_TIER = -1


def move_abandonment_to_community(stored: StoredCampaign) -> None:
    """Reset a linked settlement's abandoned tier to 0, since its community stores the fate."""

    def get_updates(settlement: Values) -> Values:
        is_duplicate = settlement.get("community_id") and settlement.get("tier") == ABANDONED_TIER
        return {"tier": 0} if is_duplicate else {}

    stored.update_rows(SETTLEMENT, get_updates)


def link_troubles_to_locations(stored: StoredCampaign) -> None:
    """Set each trouble's `location_id` to its settlement's location with the same text."""
    location_keys = {(row["settlement_id"], row["text"]): row["id"] for row in stored.get_rows(LOCATION)}
    for trouble in stored.get_rows(TROUBLE):
        if key := location_keys.get((trouble["settlement_id"], trouble["text"])):
            trouble["location_id"] = key


def link_moments_to_settlements(stored: StoredCampaign) -> None:
    """Set the settlement of each stored visit log entry, from the party's history."""
    settlements, communities = stored.get_known_rows(SETTLEMENT), stored.get_known_rows(COMMUNITY)
    settlement_keys = _get_settlement_keys_by_visit(stored)

    def get_updates(moment: Values) -> Values:
        if (settlement := settlements.get(settlement_keys.get(moment["visit"], ""))) is None:
            return {}
        place = communities.get(settlement.get("community_id") or "", settlement)
        return {
            "settlement_id": settlement["id"],
            "settlement_name": place["name"],
            "subjects": list(dict.fromkeys([*moment.get("subjects", []), settlement["id"], place["id"]])),
            # Past visits had no page, so nothing hid them when their place was made secret.
            "secret": moment.get("secret", False) or place.get("secret", False),
        }

    stored.update_rows(MOMENT, get_updates)


def _get_settlement_keys_by_visit(stored: StoredCampaign) -> dict[int, str]:
    arrivals = [change["after"] or {} for change in stored.iter_changes(PARTY)] + stored.get_rows(PARTY)
    return {
        row["visits"]: row["settlement_id"]
        for row in arrivals
        if row.get("visits") and row.get("settlement_id")
    }


def upgrade_settlements(stored: StoredCampaign) -> None:
    """Run this app's three upgrades of data stored in export format 1."""
    move_abandonment_to_community(stored)
    link_troubles_to_locations(stored)
    link_moments_to_settlements(stored)


def rename_stored_names(stored: StoredCampaign) -> None:
    """Rename the stored model `moment` to `visitlogentry`."""
    stored.rename_model("settlements.moment", "settlements.visitlogentry")


FORMAT_UPGRADES: dict[int, list[Upgrade]] = {1: [upgrade_settlements], 2: [rename_stored_names]}
