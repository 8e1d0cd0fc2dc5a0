"""Tasks, bonds and chronicle lines that were stored in format 1."""

from campaigns.persistence.upgrading.stored_campaign import StoredCampaign
from downtime import upgrades
from downtime.upgrades import BOND, CHARACTER, HAPPENING, TASK


def build_campaign(rows, *changes):
    """Each change is `(label, key, before, after)`, in a ledger entry of its own, numbered from 1."""
    names = ("model", "id", "before", "after")
    ledger = [
        {"number": number, "state": "done", "changes": [dict(zip(names, change, strict=True))]}
        for number, change in enumerate(changes, 1)
    ]
    return StoredCampaign({"campaigns.world": [{"id": "world", "today": 5}], **rows}, ledger, len(ledger))


def test_a_waiting_tasks_sentence_becomes_a_code_in_rows_and_ledger():
    leave = "Scavenge Iotum is done elsewhere, so both at once need the GM's leave."
    tasks = [
        {"id": str(index), "state": state, "waits_for": text}
        for index, (state, text) in enumerate(
            [("queued", leave), ("queued", ""), ("queued", "Thawl has fallen."), ("running", "")]
        )
    ]
    change = (TASK, "0", {"state": "running", "waits_for": ""}, {"state": "queued", "waits_for": leave})
    stored = build_campaign({TASK: tasks}, change)
    upgrades.add_blocked_reasons(stored)
    assert [task["blocked_reason"] for task in tasks] == ["needs_leave", "slots_full", "unmet_condition", ""]
    [upgraded] = stored.iter_changes(TASK)
    assert (upgraded["before"]["blocked_reason"], upgraded["after"]["blocked_reason"]) == ("", "needs_leave")


def test_research_gets_its_plans_key_and_other_names_stay():
    requests = [("find_plan", "Dart turret"), ("find_plan", "Needler"), ("recruit", "Needler")]
    tasks = [{"id": kind + name, "kind": kind, "choices": {"name": name}} for kind, name in requests]
    stored = build_campaign({TASK: tasks, "crafting.plan": [{"id": "own", "name": "Needler"}]})
    upgrades.replace_plan_names_with_keys(stored)
    assert [task["choices"]["name"] for task in tasks] == ["dart-turret", "own", "Needler"]


def test_a_bond_gets_upkeep_unless_it_has_some_or_that_was_cancelled():
    def build_care(bond):
        return {"character_id": "pc", "kind": "keep_bond", "choices": {"bond": bond}, "repeat": True}

    rows = {
        CHARACTER: [{"id": "pc", "name": "Ketta"}],
        BOND: [{"id": name, "name": name, "character_id": "pc"} for name in ("Ansa", "Bree", "Cael")],
        TASK: [build_care("Bree") | {"id": "care", "serial": 1, "position": 1}],
    }
    stored = build_campaign(rows, (TASK, "cancelled", build_care("Cael"), None))
    upgrades.add_missing_upkeep_tasks(stored)
    [_, added] = stored.get_rows(TASK)
    assert added.items() >= (build_care("Ansa") | {"position": 0}).items()
    [line] = stored.get_rows(HAPPENING)
    assert line["text"] == "Ketta now has Care for Someone queued, to keep Ansa."


def test_lines_are_linked_to_whoever_had_the_name_when_they_were_told():
    texts = [(0, "Ketta rests."), (0, "Ketta Vane and Kettanor rest."), (3, "Ketta helps Ysolde.")]
    lines = [{"id": text, "entry": entry, "text": text} for entry, text in texts]
    characters = [{"id": "first", "name": "Ysolde"}, {"id": "second", "name": "Ketta"}]
    stored = build_campaign(
        {CHARACTER: characters, HAPPENING: lines},
        (CHARACTER, "first", {"name": "Ketta"}, {"name": "Ysolde"}),
        (CHARACTER, "second", {"name": "Ketta Vane"}, {"name": "Ketta"}),
    )
    upgrades.add_character_subjects(stored)
    assert [line["subjects"] for line in lines] == [["first"], ["second"], ["first", "second"]]
