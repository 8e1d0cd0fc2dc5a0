"""What events left behind in format 1."""

from campaigns.persistence.upgrading.stored_campaign import StoredCampaign
from downtime.event_upgrades import COMMUNITY, MODIFIER, mark_trade_modifiers, record_rank_floors


def build_modifier(key, amount, **fields):
    defaults = {"community_id": "town", "stat": "rank", "scope": "outright", "can_wither": False}
    return {"id": key, "amount": amount, "label": "", "source": "", **defaults, **fields}


def build_campaign(base_rank, modifiers, changes=()):
    town = {"id": "town", "base_rank": base_rank, "fate": "", "is_base": False, "standing": "fostered"}
    ledger = [{"state": "done", "changes": [change]} for change in changes]
    return StoredCampaign({COMMUNITY: [town], MODIFIER: modifiers}, ledger, len(ledger))


def test_trade_is_recorded_in_the_source_of_rows_and_of_the_ledger():
    trade = build_modifier("trade", 2, label="Trade Disruption: Trade flows", source="after:event:1")
    creation = {"model": MODIFIER, "id": "trade", "before": None, "after": dict(trade)}
    stored = build_campaign(2, [trade, build_modifier("own", 1, label="Trade flows")], [creation])
    mark_trade_modifiers(stored)
    assert [row["source"] for row in stored.get_rows(MODIFIER)] == ["trade:event:1", ""]
    assert creation["after"]["source"] == "trade:event:1"


def test_the_newest_losses_are_recorded_as_absorbed():
    stored = build_campaign(
        3, [build_modifier("first", -1), build_modifier("second", -2), build_modifier("third", -1)]
    )
    record_rank_floors(stored)
    assert [row.get("absorbed", 0) for row in stored.get_rows(MODIFIER)] == [0, 1, 1]
    assert stored.get_rows(COMMUNITY)[0]["fate"] == ""


def test_a_town_at_rank_0_withers_in_the_entry_that_took_its_last_rank():
    strike = {"model": MODIFIER, "id": "thirst", "before": {"amount": -1}, "after": {"amount": -2}}
    rename = {"model": COMMUNITY, "id": "town", "before": {"name": "A"}, "after": {"name": "B"}}
    stored = build_campaign(2, [build_modifier("thirst", -2, can_wither=True)], [strike, rename])
    record_rank_floors(stored)
    withering = {"model": COMMUNITY, "id": "town", "before": {"fate": ""}, "after": {"fate": "withered"}}
    assert stored.get_rows(COMMUNITY)[0]["fate"] == "withered"
    assert [entry["changes"] for entry in stored.ledger] == [[strike, withering], [rename]]
