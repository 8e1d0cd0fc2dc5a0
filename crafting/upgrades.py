"""Upgrades of stored crafting data, run by migrations and for older export files."""

from collections.abc import Iterator
from uuid import UUID, uuid5

from campaigns.persistence.upgrading.stored_campaign import CHANGE_LISTS, SIDES, StoredCampaign, Values
from campaigns.rules.text_normalization import normalize_name
from crafting.rules.starter import STARTER_PLANS

PLAN, PROJECT, VEHICLE = "crafting.plan", "crafting.project", "crafting.vehicle"
ITEM, DAMAGED_ITEM, STRUCTURE = "characters.item", "crafting.damageditem", "communities.structure"
CONDITIONS_BY_SEVERITY = ("sound", "minor", "disabled", "major", "destroyed")


def _get_plan_key(plan: Values) -> str:
    return str(plan.get("replaces") or plan["id"])


def get_plan_keys_by_name(stored: StoredCampaign) -> dict[str, str]:
    """Return plan keys by normalized name. A current name overrides one that only the ledger holds."""
    plans = stored.get_known_rows(PLAN)
    former_names = [
        (change[side]["name"], _get_plan_key(plans[change["id"]]))
        for change in stored.iter_changes(PLAN)
        for side in SIDES
        if "name" in (change[side] or ()) and change["id"] in plans
    ]
    starter_names = {key: plan.name for key, plan in STARTER_PLANS.items()}
    current_names = starter_names | {_get_plan_key(plan): plan["name"] for plan in stored.get_rows(PLAN)}
    pairs = [*former_names, *((name, key) for key, name in (*starter_names.items(), *current_names.items()))]
    return {normalize_name(name): key for name, key in pairs}


def link_rows_by_key(stored: StoredCampaign) -> None:
    """Replace references to plans by name, and to a PC who is a project's ally, with keys."""
    keys_by_name = get_plan_keys_by_name(stored)
    labels = {key: plan.name for key, plan in STARTER_PLANS.items()}
    labels |= {_get_plan_key(plan): "" if plan["secret"] else plan["name"] for plan in stored.get_rows(PLAN)}
    item_designs = {row["item_id"]: row.get("design") for row in stored.get_known_rows(DAMAGED_ITEM).values()}

    def get_link(name: str) -> Values:
        return {"plan_key": keys_by_name.get(normalize_name(name), "")}

    def get_structure_updates(structure: Values) -> Values:
        link = get_link(structure["design"] or structure["name"])
        label = labels.get(link["plan_key"], structure["design"])
        return link | {"design": label and (structure["design"] or label)}

    def get_project_updates(project: Values) -> Values:
        product_id = str(uuid5(UUID(project["id"]), "product"))
        return get_link("" if project["mends"] else project["plan_name"]) | {"product_id": product_id}

    stored.update_rows("characters.knownplan", lambda known: get_link(known["name"]))
    stored.update_rows(ITEM, lambda item: get_link(item_designs.get(item["id"]) or item["name"]))
    stored.update_rows(STRUCTURE, get_structure_updates)
    stored.update_rows(PROJECT, get_project_updates)
    stored.remove_field(PROJECT, "plan_name")
    stored.remove_field(DAMAGED_ITEM, "design")
    # Current rows only: an older version of a project may predate the character.
    character_ids = {
        normalize_name(row["name"]): row["id"] for row in stored.get_rows("characters.character")
    }
    for project in stored.get_rows(PROJECT):
        character_id = character_ids.get(normalize_name(project.get("ally", "")))
        if character_id and character_id not in {project["crafter_id"], project["helper_id"]}:
            project.update(ally="", ally_character_id=character_id)


def merge_duplicate_vehicles(stored: StoredCampaign) -> None:
    """Merge each parked vehicle stored as both an item and a structure into the structure."""
    for structure, item in _iter_duplicate_vehicles(stored):
        vehicle = stored.add_row(
            VEHICLE, {"character_id": item["character_id"], "structure_id": structure["id"]}
        )
        _replace_item_in_ledger(stored, item, vehicle)
        _move_damage(stored, item, structure)
        _purge_rows(stored, ITEM, {item["id"]})
        community = stored.get_known_rows("communities.community")[structure["community_id"]]
        notes = f" The item’s notes were: {item['notes']}" if item["notes"] else ""
        stored.add_chronicle_line(
            "campaigns.happening",
            f"The item {item['name']} and the structure {structure['name']} are now one vehicle.{notes}",
            [structure["id"], community["id"], item["character_id"]],
            secret=structure["secret"] or community["secret"],
        )


def _iter_duplicate_vehicles(stored: StoredCampaign) -> Iterator[tuple[Values, Values]]:
    """Pair rows that one entry created under one name, or else rows that have one name and level now."""
    origins = {
        change["id"]: (index, change["after"].get("name"))
        for index, entry in enumerate(stored.ledger)
        for change in entry["changes"]
        if change["before"] is None and change["model"] in {ITEM, STRUCTURE}
    }
    owned_ids = {vehicle["structure_id"] for vehicle in stored.get_rows(VEHICLE)}
    for structure in stored.get_rows(STRUCTURE):
        # Crafting always set `design`.
        if structure["kind"] != "vehicle" or not structure["design"] or structure["id"] in owned_ids:
            continue
        gear = [item for item in stored.get_rows(ITEM) if (item["kind"], item["quantity"]) == ("gear", 1)]
        if origin := origins.get(structure["id"]):
            matches = [item for item in gear if origins.get(item["id"]) == origin]
        else:
            matches = [
                item for item in gear if all(item[name] == structure[name] for name in ("name", "level"))
            ]
        if matches:
            yield structure, matches[0]


def _replace_item_in_ledger(stored: StoredCampaign, item: Values, vehicle: Values) -> None:
    """Create `vehicle` where the ledger creates `item`, and delete it wherever either parent is deleted."""
    values = {name: value for name, value in vehicle.items() if name != "id"}
    identity, parent_ids = {"model": VEHICLE, "id": vehicle["id"]}, {item["id"], vehicle["structure_id"]}
    for changes in _iter_change_lists(stored):
        if any(change["id"] == item["id"] and change["before"] is None for change in changes):
            changes.append(identity | {"before": None, "after": dict(values)})
        elif any(change["id"] in parent_ids and change["after"] is None for change in changes):
            changes.append(identity | {"before": dict(values), "after": None})


def _move_damage(stored: StoredCampaign, item: Values, structure: Values) -> None:
    """Move the condition and the repair projects of `item` to `structure`."""
    for damage in stored.get_rows(DAMAGED_ITEM):
        if damage["item_id"] == item["id"]:
            _merge_condition(stored, damage, structure)
    damage_ids = {
        key for key, row in stored.get_known_rows(DAMAGED_ITEM).items() if row["item_id"] == item["id"]
    }
    target = {"item_id": None, "structure_id": structure["id"]}
    stored.update_rows(PROJECT, lambda project: target if project["item_id"] in damage_ids else {})
    _purge_rows(stored, DAMAGED_ITEM, damage_ids)


def _merge_condition(stored: StoredCampaign, damage: Values, structure: Values) -> None:
    """Keep the worse condition. The entry that damaged the item now damages the structure instead."""
    before, after = {"condition": structure["condition"]}, {"condition": damage["condition"]}
    if CONDITIONS_BY_SEVERITY.index(after["condition"]) <= CONDITIONS_BY_SEVERITY.index(before["condition"]):
        return
    structure.update(after)
    for change in stored.iter_changes(DAMAGED_ITEM):
        if change["id"] == damage["id"] and after.items() <= (change["after"] or {}).items():
            change.update(model=STRUCTURE, id=structure["id"], before=before, after=after)
            return


def _purge_rows(stored: StoredCampaign, label: str, keys: set[str]) -> None:
    """Delete the `label` rows whose IDs are in `keys`, and their changes in the ledger."""
    stored.rows[label] = [row for row in stored.get_rows(label) if row["id"] not in keys]
    for changes in _iter_change_lists(stored):
        changes[:] = [change for change in changes if change["id"] not in keys]


def _iter_change_lists(stored: StoredCampaign) -> Iterator[list[Values]]:
    return (entry[name] for entry in stored.ledger for name in CHANGE_LISTS if name in entry)


def rename_stored_names(stored: StoredCampaign) -> None:
    """Rename the fields that format 2 stored under older names."""
    stored.rename_field("crafting.project", "mends", "repaired_condition")
    stored.rename_field("crafting.project", "owed", "lost_iotum")


FORMAT_UPGRADES = {1: [merge_duplicate_vehicles, link_rows_by_key], 2: [rename_stored_names]}
