"""Upgrades of stored tasks, bonds and chronicle lines. Each runs in a migration and on an older export."""

from collections.abc import Iterator

from campaigns.persistence.upgrading.stored_campaign import StoredCampaign, Upgrade, Values
from campaigns.rules.name_patterns import compile_name_pattern
from campaigns.rules.text_normalization import normalize_name
from crafting.upgrades import get_plan_keys_by_name
from downtime.event_upgrades import mark_trade_modifiers, record_rank_floors

TASK, BOND, CHARACTER = "downtime.task", "downtime.bond", "characters.character"
HAPPENING = "campaigns.happening"


def add_blocked_reasons(stored: StoredCampaign) -> None:
    """Set each stored task's `blocked_reason` code from its `waits_for` message."""
    stored.update_rows(TASK, lambda task: {"blocked_reason": _parse_blocked_reason(task)})


def _parse_blocked_reason(task: Values) -> str:
    message = task.get("waits_for", "")
    if task.get("state", "queued") != "queued":
        return ""
    if message.endswith("so both at once need the GM's leave."):
        return "needs_leave"
    if " can run only one of these at a time. " in message:
        return "duplicate"
    return "unmet_condition" if message else "slots_full"


def replace_plan_names_with_keys(stored: StoredCampaign) -> None:
    keys_by_name = get_plan_keys_by_name(stored)

    def get_updates(task: Values) -> Values:
        if task["kind"] != "find_plan":
            return {}
        return {"choices": {"name": keys_by_name.get(normalize_name(task["choices"].get("name", "")), "")}}

    stored.update_rows(TASK, get_updates)


def add_missing_upkeep_tasks(stored: StoredCampaign) -> None:
    """Queue Care for Someone for each bond without it, unless the ledger shows that it was cancelled."""
    tasks, characters = stored.get_rows(TASK), stored.get_known_rows(CHARACTER)
    handled_bond_ids = {
        task.get("choices", {}).get("bond") for task in (*tasks, *_iter_cancelled_repeats(stored))
    }
    for bond in stored.get_rows(BOND):
        if bond["id"] in handled_bond_ids:
            continue
        character_id = bond["character_id"]
        positions = [task.get("position", 0) for task in tasks if task["character_id"] == character_id]
        task = {"character_id": character_id, "kind": "keep_bond", "choices": {"bond": bond["id"]}}
        task |= {"repeat": True, "position": min(positions, default=1) - 1}
        stored.add_row(TASK, task | {"waits_for": "It takes a slot when it is needed."})
        text = f"{characters[character_id]['name']} now has Care for Someone queued, to keep {bond['name']}."
        stored.add_chronicle_line("campaigns.happening", text, [character_id, bond["id"]])


def _iter_cancelled_repeats(stored: StoredCampaign) -> Iterator[Values]:
    """Yield the last values of each repeating task that the ledger shows as removed."""
    for change in _iter_applied_changes(stored, TASK):
        if change["after"] is None and change["before"].get("repeat"):
            yield change["before"]


def _iter_applied_changes(stored: StoredCampaign, label: str) -> Iterator[Values]:
    """Yield the changes to `label` that are not undone, oldest first, each with its entry's `number`."""
    for entry in stored.ledger:
        for change in entry.get("changes", ()) if entry.get("state", "done") == "done" else ():
            if change["model"] == label:
                yield change | {"number": entry["number"]}


def add_character_subjects(stored: StoredCampaign) -> None:
    """Link each chronicle line to the characters that it names, by their names when it was written."""
    latest_names = {key: row["name"] for key, row in stored.get_known_rows(CHARACTER).items()}
    changes = [
        change
        for change in _iter_applied_changes(stored, CHARACTER)
        if "name" in (change["before"] or change["after"])
    ]

    def get_names(entry_number: int) -> dict[str, str]:
        names = dict(latest_names)
        for change in changes:
            if change["after"] is None and change["number"] < entry_number:
                names.pop(change["id"], None)
        for change in reversed(changes):
            if change["number"] > entry_number:
                names[change["id"]] = (change["before"] or {}).get("name", "")
        return names

    def get_updates(line: Values) -> Values:
        named_ids = _find_named_ids(line["text"], get_names(line.get("entry", 0)))
        return {"subjects": list(dict.fromkeys([*line.get("subjects", ()), *named_ids]))}

    if latest_names:
        stored.update_rows(HAPPENING, get_updates)


def _find_named_ids(text: str, names_by_id: dict[str, str]) -> list[str]:
    """Return the IDs in `names_by_id` whose names occur in `text`."""
    # Longest first, so that "Ketta Vane" is not also a match for "Ketta".
    matches = set()
    for name in sorted(set(names_by_id.values()), key=len, reverse=True):
        if name in text and (pattern := compile_name_pattern([name])) and pattern.search(text):
            matches.add(name)
            text = pattern.sub(" ", text)
    return [key for key, name in names_by_id.items() if name in matches]


def rename_stored_names(stored: StoredCampaign) -> None:
    """Rename the model and the fields whose names changed after export format 2."""
    stored.rename_model("downtime.memory", "downtime.payoutrecord")
    stored.rename_field("downtime.event", "drafted", "start_day")
    stored.rename_field("downtime.event", "aftermath", "conflict_result")
    stored.rename_field("downtime.task", "leave", "allow_concurrent")
    stored.rename_field("downtime.task", "leave_refused", "concurrency_refused")
    stored.rename_field("downtime.task", "waits_for", "blocked_message")
    stored.rename_field("downtime.bond", "grown", "adult_day")


FORMAT_UPGRADES: dict[int, list[Upgrade]] = {
    1: [
        add_character_subjects,
        replace_plan_names_with_keys,
        add_missing_upkeep_tasks,
        add_blocked_reasons,
        mark_trade_modifiers,
        record_rank_floors,
    ],
    2: [rename_stored_names],
}
