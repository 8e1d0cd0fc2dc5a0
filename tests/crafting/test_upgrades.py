"""Format 1 rows, which named their plans and could hold a vehicle twice."""

from uuid import uuid4

from campaigns.persistence.upgrading.stored_campaign import StoredCampaign
from crafting import upgrades
from crafting.upgrades import DAMAGED_ITEM, ITEM, PLAN, PROJECT, STRUCTURE, VEHICLE

KNOWN_PLAN = "characters.knownplan"
DEFAULTS = {
    ITEM: {"character_id": "ketta", "kind": "gear", "level": 3, "quantity": 1, "notes": ""},
    STRUCTURE: {
        "community_id": "thawl",
        "kind": "vehicle",
        "level": 3,
        "condition": "sound",
        "secret": False,
    },
    PLAN: {"replaces": "", "secret": False},
    PROJECT: {"crafter_id": "ketta", "helper_id": None, "item_id": None, "mends": "", "plan_name": ""},
}


class OldCampaign(StoredCampaign):
    def __init__(self):
        rows = {
            "campaigns.world": [{"id": "world"}],
            "communities.community": [{"id": "thawl", "secret": False}],
            "characters.character": [{"id": "ketta", "name": "Ketta"}, {"id": "dorrun", "name": "Dorrun"}],
        }
        super().__init__(rows, [{"changes": []}], 1)

    def start_entry(self):
        self.ledger.append({"changes": []})

    def insert(self, label, **values):
        values, key = DEFAULTS.get(label, {}) | values, str(uuid4())
        self.ledger[-1]["changes"].append({"model": label, "id": key, "before": None, "after": values})
        self.get_rows(label).append(row := {"id": key, **values})
        return row

    def edit(self, label, row, **values):
        before = {name: row[name] for name in values}
        self.ledger.append(
            {"changes": [{"model": label, "id": row["id"], "before": before, "after": values}]}
        )
        row.update(values)

    def upgrade(self):
        for upgrade in upgrades.FORMAT_UPGRADES[1]:
            upgrade(self)


def test_rows_are_linked_to_their_plans_in_the_ledger_too():
    stored = OldCampaign()
    stored.insert(PLAN, name="Spark post", replaces="lightning-turret")
    rows = [
        stored.insert(KNOWN_PLAN, name="SPARK POST"),
        stored.insert(STRUCTURE, name="Old Sparky", design="Spark post", kind="installation"),
        stored.insert(PROJECT, plan_name="Spark post"),
        item := stored.insert(ITEM, name="Bessie"),
        stored.insert(KNOWN_PLAN, name="Something typed"),
    ]
    stored.insert(DAMAGED_ITEM, item_id=item["id"], design="Hover disc")
    stored.upgrade()
    expected_keys = [*["lightning-turret"] * 3, "hover-disc", ""]
    assert [row["plan_key"] for row in rows] == expected_keys
    assert [change["after"]["plan_key"] for change in stored.ledger[0]["changes"][1:-1]] == expected_keys


def test_plan_that_was_renamed_and_hidden_is_known_again():
    stored = OldCampaign()
    plan, known = stored.insert(PLAN, name="Fog still"), stored.insert(KNOWN_PLAN, name="Fog still")
    stored.edit(PLAN, plan, name="Vexmarrow", secret=True)
    structure = stored.insert(STRUCTURE, name="Tower", design="Vexmarrow", kind="civic")
    stored.upgrade()
    assert (known["plan_key"], structure["plan_key"], structure["design"]) == (plan["id"], plan["id"], "")


def test_pc_named_as_an_ally_is_linked():
    stored = OldCampaign()
    projects = [stored.insert(PROJECT, ally=name) for name in ("dorrun", "Sefa")]
    stored.upgrade()
    assert [(row["ally"], row.get("ally_character_id")) for row in projects] == [
        ("", "dorrun"),
        ("Sefa", None),
    ]


def test_vehicle_stored_twice_becomes_one_with_its_damage_and_repair():
    stored = OldCampaign()
    item = stored.insert(ITEM, name="Hover disc", notes="Painted red")
    structure = stored.insert(STRUCTURE, name="Hover disc", design="Hover disc")
    stored.edit(ITEM, item, name="Bessie")
    damage = stored.insert(DAMAGED_ITEM, item_id=item["id"], condition="major", design="")
    repair = stored.insert(PROJECT, item_id=damage["id"], structure_id=None, mends="major")
    stored.upgrade()
    [vehicle], [line] = stored.rows[VEHICLE], stored.rows["campaigns.happening"]
    assert (stored.rows[ITEM], stored.rows[DAMAGED_ITEM], structure["condition"]) == ([], [], "major")
    assert (vehicle["character_id"], vehicle["structure_id"]) == ("ketta", structure["id"])
    assert (repair["item_id"], repair["structure_id"]) == (None, structure["id"])
    [damage_change] = [change for change in stored.ledger[1]["changes"] if change["model"] == STRUCTURE]
    assert (damage_change["before"], damage_change["after"]) == (
        {"condition": "sound"},
        {"condition": "major"},
    )
    assert "Painted red" in line["text"]
    assert "Bessie" in line["text"]
    assert [change["model"] for change in stored.ledger[0]["changes"]] == [STRUCTURE, VEHICLE]


def test_namesake_vehicles_from_different_entries_stay_apart():
    stored = OldCampaign()
    item = stored.insert(ITEM, name="Hover disc")
    stored.start_entry()
    stored.insert(STRUCTURE, name="Hover disc", design="Hover disc")
    stored.upgrade()
    assert (stored.rows[ITEM], stored.rows[VEHICLE]) == ([item], [])
