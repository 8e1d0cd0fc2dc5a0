"""Upgrades of stored campaigns, which both migrations and the import of older files run."""

from collections import Counter, defaultdict

from campaigns.persistence.upgrading.stored_campaign import StoredCampaign
from campaigns.rules.name_patterns import compile_name_pattern


def convert_ledger_to_reverts(stored: StoredCampaign) -> None:
    """Convert format 1's linear undo history, so that each undone or abandoned entry can be redone."""
    undo_number, undone_counts = stored.revision, Counter[int]()
    for entry in reversed(stored.ledger):
        entry.update(toggled_in=entry["number"], toggle_index=0, undo_changes=[])
        if entry["state"] == "remark" and entry["summary"].startswith("Undid"):
            undo_number = entry["number"]
        elif entry["state"] in {"undone", "abandoned"}:
            inverse = [c | {"before": c["after"], "after": c["before"]} for c in entry["changes"]]
            entry.update(state="undone", undo_changes=inverse, toggled_in=undo_number)
            entry["toggle_index"] = undone_counts[undo_number]
            undone_counts[undo_number] += 1


def conceal_lines_about_secrets(stored: StoredCampaign) -> None:
    """Conceal the chronicle lines that named a row before it was made secret."""
    names, hidden_in = defaultdict(set), {}
    for entry in stored.ledger:
        for change in entry["changes"] if entry["state"] == "done" else ():
            values = change["after"] or {}
            names[change["id"]].add(values.get("name", ""))
            if change["before"] and "secret" in values:
                hidden_in[change["id"]] = entry["number"] if values["secret"] else 0
    for key, number in hidden_in.items():
        if not (number and (pattern := compile_name_pattern(names[key]))):
            continue
        for line in stored.get_rows("campaigns.happening"):
            if line.get("entry", 0) <= number and pattern.search(line["text"]):
                line["concealed_by"] = f"{line.get('concealed_by', '')} {key}".strip()


def rename_stored_names(stored: StoredCampaign) -> None:
    """Replace format 2's labels of the chronicle entry, roll counter and roll override models."""
    stored.rename_model("campaigns.happening", "campaigns.chronicleentry")
    stored.rename_model("campaigns.tally", "campaigns.rollcounter")
    stored.rename_model("campaigns.tableroll", "campaigns.rolloverride")


FORMAT_UPGRADES = {1: [convert_ledger_to_reverts, conceal_lines_about_secrets], 2: [rename_stored_names]}
