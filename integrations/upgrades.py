"""Upgrades of stored campaigns, which both migrations and the import of older files run."""

from collections import defaultdict
from copy import deepcopy

from campaigns.persistence.upgrading.stored_campaign import StoredCampaign, Values
from campaigns.rules.text_normalization import normalize_name
from integrations.importing.merge_conflicts import split_paragraphs

ACTOR_LINK, CHARACTER, COMMUNITY = "integrations.actorlink", "characters.character", "communities.community"
LEGACY_ACTOR_LINK = "exchange.actorlink"
POOLS = ("might", "speed", "intellect")
NUMBER_FIELDS = {
    CHARACTER: (
        "tier",
        "effort",
        "xp",
        "shins",
        *(f"{p}_{part}" for p in POOLS for part in ("edge", "spent")),
    ),
    # A community's totals were never stored, so they have no base.
    COMMUNITY: ("health_lost", "infrastructure_lost"),
    "communities.resident": ("level",),
    "conflicts.threat": ("level", "armor"),
}
TEXT_FIELDS = ("descriptor", "focus", "notes", "government", "combat", "overview")
BELONGING_FIELDS = {
    "skill": ("name", "level"),
    "ability": ("name", "notes"),
    "item": ("name", "kind", "level", "quantity", "notes"),
}
OWNER_FIELDS = {
    ACTOR_LINK: "row_id",
    "characters.boon": "character_id",
    "characters.holding": "holder_id",
    "communities.commonholding": "holder_id",
    "communities.modifier": "community_id",
    **{f"characters.{model_name}": "character_id" for model_name in BELONGING_FIELDS},
    **dict.fromkeys(NUMBER_FIELDS, "id"),
}


def relabel_actor_links(stored: StoredCampaign) -> None:
    """Replace `LEGACY_ACTOR_LINK` by `ACTOR_LINK`. It is idempotent, because formats 1 and 2 both run it."""
    if LEGACY_ACTOR_LINK in stored.rows:
        stored.rows[ACTOR_LINK] = stored.rows.pop(LEGACY_ACTOR_LINK)
    for change in stored.iter_changes(LEGACY_ACTOR_LINK):
        change["model"] = ACTOR_LINK


def recover_merge_bases(stored: StoredCampaign) -> None:
    """Replace each link's `brought` by a `base`: the state in which its last import left the row."""
    if not stored.get_known_rows(ACTOR_LINK):
        return
    recovered = _replay_imports(stored)
    stored.update_rows(ACTOR_LINK, lambda link: {"base": _build_unknown_base(link)})
    stored.remove_field(ACTOR_LINK, "brought")
    bases: dict[str, Values] = {}
    for entry in stored.ledger:
        _record_bases(entry, recovered.get(entry["number"], {}), bases)
    for link in stored.get_rows(ACTOR_LINK):
        link["base"] = deepcopy(bases.get(link["id"], link["base"]))


def _record_bases(entry: Values, new_bases: dict[str, Values], bases: dict[str, Values]) -> None:
    """Make `entry` set `new_bases`, so that undoing an import also restores the base before it."""
    changes = {change["id"]: change for change in entry["changes"] if change["model"] == ACTOR_LINK}
    for link_id, base in new_bases.items():
        if (change := changes.get(link_id)) is None:
            entry["changes"].append(change := {"model": ACTOR_LINK, "id": link_id, "before": {}, "after": {}})
        if change["before"] is not None:
            change["before"]["base"] = deepcopy(bases.get(link_id, {}))
        change["after"]["base"], bases[link_id] = deepcopy(base), base


def _build_unknown_base(link: Values) -> Values:
    """Return a merge base with only the names in the link's legacy `brought` field.

    `brought` has a line such as "item: rope" for each belonging, and the key of each material.
    """
    lines = [line.partition(": ") for line in link.get("brought", "").splitlines()]
    return {
        "stock": {material: None for material, _, name in lines if not name},
        "belongings": [{"model_name": model_name, "name": name} for model_name, _, name in lines if name],
    }


def _replay_imports(stored: StoredCampaign) -> dict[int, dict[str, Values]]:
    """Return the bases by the number of the import's ledger entry and the key of the link."""
    rows: dict[tuple[str, str], Values] = {}
    bases: dict[str, Values] = {}
    recovered = {}
    for entry in stored.ledger:
        changes = [c for c in entry["changes"] if c["model"] in OWNER_FIELDS and entry["state"] == "done"]
        previous_rows = {(c["model"], c["id"]): rows.get((c["model"], c["id"])) for c in changes}
        owner_ids = {_apply_change(rows, change) for change in changes}
        if not (entry["summary"].startswith("Imported ") and entry["summary"].endswith(" from Foundry")):
            continue
        rows_by_owner: defaultdict[str, defaultdict[str, list[Values]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for (label, _), row in rows.items():
            rows_by_owner[row[OWNER_FIELDS[label]]][label].append(row)
        new_bases = {}
        for owner_id, rows_by_label in rows_by_owner.items():
            target_label = next((label for label in NUMBER_FIELDS if rows_by_label[label]), None)
            if owner_id in owner_ids and rows_by_label[ACTOR_LINK] and target_label:
                link_id = rows_by_label[ACTOR_LINK][0]["id"]
                before = previous_rows.get((target_label, owner_id), rows_by_label[target_label][0])
                new_bases[link_id] = _build_base(
                    target_label, rows_by_label, before or {}, bases.get(link_id, {})
                )
        bases |= new_bases
        recovered[entry["number"]] = new_bases
    return recovered


def _apply_change(rows: dict[tuple[str, str], Values], change: Values) -> str | None:
    """Apply `change` to `rows`, and return the key of the PC, NPC or community that owns the row."""
    key = (change["model"], change["id"])
    if change["after"] is None:
        row = rows.pop(key, {})
    elif change["before"] is None or key in rows:
        row = rows[key] = {"id": change["id"], **rows.get(key, {}), **change["after"]}
    else:
        return None
    return row.get(OWNER_FIELDS[change["model"]])


def _build_base(
    label: str, rows_by_label: dict[str, list[Values]], before: Values, previous_base: Values
) -> Values:
    """Reconstruct an actor's merge base from its rows as they were just after an import."""
    row, base = rows_by_label[label][0], _build_unknown_base(rows_by_label[ACTOR_LINK][0])
    values = {name: row[name] for name in NUMBER_FIELDS[label] if name in row}
    for pool in (pool for pool in POOLS if pool in row):
        values[pool] = row[pool] + sum(
            b["amount"] for b in rows_by_label["characters.boon"] if b["pool"] == pool
        )
    for name in (name for name in TEXT_FIELDS if name in row):
        old_text = before.get(name, "")
        # A file without the field left the old text in place, so only a replaced text is surely Foundry's.
        if (
            not old_text
            or not row[name].startswith(old_text)
            or previous_base.get("values", {}).get(name) == old_text
        ):
            values[name] = row[name]
    holdings = [*rows_by_label["characters.holding"], *rows_by_label["communities.commonholding"]]
    units = {holding["material"]: holding["units"] for holding in holdings}
    for belonging in base["belongings"]:
        _recover_belonging(belonging, rows_by_label[f"characters.{belonging['model_name']}"])
    old_secrets = split_paragraphs(before.get("gm_notes", ""))
    new_secrets = [text for text in split_paragraphs(row.get("gm_notes", "")) if text not in old_secrets]
    modifiers = rows_by_label["communities.modifier"]
    return base | {
        "values": values,
        "stock": {material: units.get(material, 0) for material in base["stock"]},
        "modifications": [m["label"] for m in modifiers if (m["source"], m["stat"]) == ("foundry", "note")],
        "secrets": [*previous_base.get("secrets", []), *new_secrets],
    }


def _recover_belonging(belonging: Values, unclaimed_rows: list[Values]) -> None:
    """Fill `belonging` from the row of its name, and remove that row from `unclaimed_rows`."""
    if row := next((row for row in unclaimed_rows if normalize_name(row["name"]) == belonging["name"]), None):
        unclaimed_rows.remove(row)
        values = {name: row[name] for name in BELONGING_FIELDS[belonging["model_name"]]}
        belonging.update(name=row["name"], row_id=row["id"], values=values)


def warn_of_published_information(stored: StoredCampaign) -> None:
    """Add a secret chronicle warning for each imported community that has an overview.

    Format 1 joined a Numenera community's secret tab to its overview, with nothing to mark where.
    """
    linked_ids = {link["row_id"] for link in stored.get_rows(ACTOR_LINK)}
    for community in stored.get_rows(COMMUNITY):
        if community["id"] in linked_ids and community.get("overview"):
            text = (
                f"If {community['name']} came from Foundry’s Numenera system, its overview includes the "
                "Information tab. Import its file again to move that text to its secrets."
            )
            stored.add_chronicle_line("campaigns.happening", text, [community["id"]], secret=True)


FORMAT_UPGRADES = {
    1: [relabel_actor_links, recover_merge_bases, warn_of_published_information],
    2: [relabel_actor_links],
}
