"""Upgrades of stored event outcomes. Each runs in a migration and on an older export."""

from collections import defaultdict

from campaigns.persistence.upgrading.stored_campaign import StoredCampaign, Values

COMMUNITY, MODIFIER, RESIDENT = "communities.community", "communities.modifier", "communities.resident"


def mark_trade_modifiers(stored: StoredCampaign) -> None:
    """Record in `source` that an event opened trade. Format 1 recorded it in the label alone."""

    def get_updates(modifier: Values) -> Values:
        source = modifier.get("source", "")
        is_trade = source.startswith("after:event:") and modifier["label"].endswith("Trade flows")
        return {"source": source.replace("after:", "trade:")} if is_trade else {}

    stored.update_rows(MODIFIER, get_updates)


def record_rank_floors(stored: StoredCampaign) -> None:
    """Store the fate of each community at rank 0, and the losses that the floor of rank 1 absorbs."""
    communities = stored.get_rows(COMMUNITY)
    bonuses: defaultdict[str, list[Values]] = defaultdict(list)
    for row in (*stored.get_rows(RESIDENT), *stored.get_rows(MODIFIER)):
        if (row.get("stat"), row.get("scope", "outright")) == ("rank", "outright"):
            bonuses[row["community_id"]].append(row)

    def get_own_vital_rank(community: Values) -> int:
        vital = (row["amount"] for row in bonuses[community["id"]] if not _is_floored_loss(row))
        return int(community.get("base_rank", 1) + sum(vital))

    parent_keys = [
        row.get("parent_id")
        for row in communities
        if row.get("standing") == "satellite" and not row.get("fate") and get_own_vital_rank(row) > 0
    ]
    absorbed: dict[str, int] = {}
    for community in communities:
        rows = bonuses[community["id"]]
        vital_rank = get_own_vital_rank(community) + parent_keys.count(community["id"])
        if vital_rank > 0:
            excess = 1 - vital_rank - sum(row["amount"] for row in rows if _is_floored_loss(row))
            for row in reversed(rows):
                if (amount := min(excess, -row["amount"])) > 0:
                    absorbed[row["id"]], excess = amount, excess - amount
        elif not (community.get("fate") or community.get("is_base")):
            _mark_withered(stored, community)
    stored.update_rows(
        MODIFIER, lambda row: {"absorbed": absorbed[row["id"]]} if row["id"] in absorbed else {}
    )


def _is_floored_loss(bonus: Values) -> bool:
    """Return whether `bonus` is a loss that cannot take rank below 1."""
    return bool(bonus["amount"] < 0 and not bonus.get("can_wither"))


def _mark_withered(stored: StoredCampaign, community: Values) -> None:
    """Set the fate, and add that change to the last ledger entry that lowered the rank, so that its undo
    clears it.
    """
    community["fate"] = "withered"
    key, known_rows = community["id"], stored.get_known_rows(MODIFIER) | stored.get_known_rows(RESIDENT)

    def is_rank_decrease(change: Values) -> bool:
        before, after = change["before"] or {}, change["after"] or {}
        if change["id"] == key:
            return "base_rank" in after
        row = known_rows.get(change["id"], {})
        is_rank = (row.get("community_id"), row.get("stat"), row.get("scope")) == (key, "rank", "outright")
        return is_rank and after.get("amount", 0) < before.get("amount", 0)

    for entry in reversed(stored.ledger):
        if entry.get("state") == "done" and any(map(is_rank_decrease, entry["changes"])):
            change = next((change for change in entry["changes"] if change["id"] == key), None)
            if change is None:
                change = {"model": COMMUNITY, "id": key, "before": {}, "after": {}}
                entry["changes"].append(change)
            if change["before"] is not None:
                change["before"].setdefault("fate", "")
            change["after"]["fate"] = "withered"
            return
