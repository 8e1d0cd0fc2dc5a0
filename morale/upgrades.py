"""Upgrades of stored morale groups. Migrations and the import of older export files both run them."""

import re

from campaigns.persistence.upgrading.stored_campaign import StoredCampaign, Upgrade, Values

GROUP, PERSON, DEPARTURE = "morale.group", "morale.person", "morale.departure"
COMMUNITY = "communities.community"
BONDS = ("founder", "cohort", "convert", "conscript")
FAILURES_TO_DISSOLVE = 3
OFFER_PATTERN = re.compile(r".* tries to recruit (.*) as a (\w+): (.*?\))\. \1 (.*)")


def _get_linked_groups(stored: StoredCampaign) -> list[tuple[Values, Values]]:
    communities = {row["id"]: row for row in stored.get_rows(COMMUNITY)}
    groups = stored.get_rows(GROUP)
    return [(group, communities[group["community_id"]]) for group in groups if group.get("community_id")]


def rename_linked_groups(stored: StoredCampaign) -> None:
    """Give each linked group its community's name, and record the old name in the chronicle."""
    for group, community in _get_linked_groups(stored):
        if group["name"] != community["name"]:
            text = f"The group {group['name']} now shares the name of its place, {community['name']}."
            secret = group.get("secret", False) or community.get("secret", False)
            stored.add_chronicle_line(
                "campaigns.happening", text, [group["id"], community["id"]], secret=secret
            )
    names = {key: row["name"] for key, row in stored.get_known_rows(COMMUNITY).items()}
    stored.update_rows(GROUP, lambda group: {"name": names.get(group.get("community_id", ""), group["name"])})


def reconcile_populations(stored: StoredCampaign) -> None:
    """Apply each linked group's unreconciled change in NPCs to its community's population."""
    npcs = [person for person in stored.get_rows(PERSON) if not person.get("character_id")]
    for group, community in _get_linked_groups(stored):
        if group.get("tallied") is not None:
            named_count = sum(npc.get("group_id") == group["id"] for npc in npcs)
            npc_count = named_count + sum(group.get(bond, 0) for bond in BONDS)
            community["population"] = max(
                named_count, community.get("population", 0) + npc_count - group["tallied"]
            )
            group["tallied"] = npc_count


def mark_dissolved_places(stored: StoredCampaign) -> None:
    """Set the fate "dissolved" on communities that a dissolution emptied, also in the ledger."""
    emptied = {
        group["id"]: community
        for group, community in _get_linked_groups(stored)
        if not (community.get("population") or community.get("fate"))
    }
    for entry in reversed(stored.ledger):
        changes = entry["changes"] if entry["state"] == "done" else []
        for departure in [change["before"] for change in changes if _is_accepted_dissolution(change)]:
            if community := emptied.pop(departure["group_id"], None):
                community["fate"] = "dissolved"
                change = next((change for change in changes if change["id"] == community["id"]), None)
                if change is None:
                    change = {"model": COMMUNITY, "id": community["id"], "before": {}, "after": {}}
                    changes.append(change)
                change["before"]["fate"], change["after"]["fate"] = "", "dissolved"


def _is_accepted_dissolution(change: Values) -> bool:
    is_removal = change["model"] == DEPARTURE and change["after"] is None
    return bool(is_removal and change["before"]["reason"] == "dissolution")


def reset_small_groups(stored: StoredCampaign) -> None:
    """Clear the failures and check outcomes of groups that are too small for Morale Checks."""

    def get_updates(group: Values) -> Values:
        if group.get("counted_from") is None and group.get("failures", 0) < FAILURES_TO_DISSOLVE:
            return {"failures": 0, "fed": "", "clothed": "", "mood": ""}
        return {}

    stored.update_rows(GROUP, get_updates)


def remove_names_from_answers(stored: StoredCampaign) -> None:
    """Rewrite each NPC's `last_answer` without the recruiter or group, which may be secret."""

    def get_updates(person: Values) -> Values:
        answer = person.get("last_answer", "")
        if offer := OFFER_PATTERN.fullmatch(answer):
            return {"last_answer": offer.expand(r"was asked to be a \2, and \4 \3.")}
        return {"last_answer": "left their last group."} if answer.startswith("Left ") else {}

    stored.update_rows(PERSON, get_updates)


def upgrade_groups(stored: StoredCampaign) -> None:
    """Run every upgrade of morale data from format 1."""
    rename_linked_groups(stored)
    reconcile_populations(stored)
    mark_dissolved_places(stored)
    reset_small_groups(stored)
    remove_names_from_answers(stored)


def rename_stored_names(stored: StoredCampaign) -> None:
    """Rename the fields that format 2 stored under older names."""
    stored.rename_field("morale.group", "tallied", "reconciled_npc_count")
    stored.rename_field("morale.group", "counted_from", "check_period_start")


FORMAT_UPGRADES: dict[int, list[Upgrade]] = {1: [upgrade_groups], 2: [rename_stored_names]}
