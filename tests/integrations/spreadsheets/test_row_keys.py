"""A downloaded sheet that is edited and imported, perhaps long after the download."""

import csv
from io import StringIO

import pytest

from characters.models import Character, Follower
from characters.services import stock
from communities.models import Community, Resident, Structure
from conflicts.models import Threat
from crafting.models import Plan
from crafting.services import plans
from downtime import catalogue
from downtime.events import roll_table
from downtime.models import CustomEvent
from settlements.rules.roll_tables import RollTable
from settlements.services import roll_tables
from tests.fixtures import CampaignFixture, parse_form_data
from tests.integrations.spreadsheets.test_import import build_workbook, import_sheet, upload_sheet


def download_rows(client, campaign, key):
    text = client.get(campaign.build_url("integrations:sheet_csv", key)).content.decode("utf-8-sig")
    return list(csv.DictReader(StringIO(text)))


def format_csv(rows):
    writer = csv.DictWriter(text := StringIO(), rows[0].keys())
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def import_rows(client, campaign, key, rows, resolution=None):
    """Return the option texts of each conflict by its label."""
    preview = upload_sheet(client, campaign, key, format_csv(rows))
    report = preview.context["report"]
    assert [result.error for result in report.refused.values()] == []
    conflicts = [c for source in (report, *report.rows.values()) for c in source.conflicts]
    chosen = {conflict.field_name: resolution for conflict in conflicts if resolution}
    assert client.post(preview.request["PATH_INFO"], parse_form_data(preview) | chosen).status_code == 302
    return {conflict.label: [option.text for option in conflict.options] for conflict in conflicts}


def give_stock(campaign, holder, units, material="io"):
    with campaign.edit_and_commit() as game:
        stock.add_stock(game, game.get(type(holder), holder.pk), material, units, "Found")


@pytest.fixture
def campaign_fixture(db):
    campaign = CampaignFixture(rule_sets=["destiny", "settlements"])
    campaign.create_community()
    return campaign


@pytest.fixture
def resident(campaign_fixture):
    community = campaign_fixture.load_game().first(Community)
    hall = campaign_fixture.add(Structure(community=community, name="Hall"))
    return campaign_fixture.add(
        Resident(community=community, name="Oda", role="Smith", notes="Loud", structure=hall)
    )


def test_a_renamed_and_moved_resident_is_the_same_resident(campaign_fixture, gm, resident):
    other = campaign_fixture.create_community("Other")
    [row] = download_rows(gm, campaign_fixture, "residents")
    for _ in range(2):
        assert (
            import_rows(gm, campaign_fixture, "residents", [row | {"Name": "Odalie", "Community": "Other"}])
            == {}
        )
        [stored] = campaign_fixture.load_game().all(Resident)
        assert (stored.pk, stored.name, stored.community) == (resident.pk, "Odalie", other)
        assert stored.structure is None


def test_a_deputy_is_renamed_with_the_follower_and_an_administrator_cannot_move(
    campaign_fixture, gm, resident
):
    campaign_fixture.create_community("Other")
    follower = campaign_fixture.add(Follower(character=campaign_fixture.create_character(), name="Pell"))
    with campaign_fixture.edit_and_commit() as game:
        game.first(Resident).follower_id, game.first(Resident).is_administrator = follower.pk, True
    [row] = download_rows(gm, campaign_fixture, "residents")
    moved = format_csv([row | {"Community": "Other"}])
    assert "Pell administers Thawl" in upload_sheet(gm, campaign_fixture, "residents", moved).text
    import_rows(gm, campaign_fixture, "residents", [row | {"Name": "Pellam"}])
    assert (row["Name"], campaign_fixture.reload_row(follower).name) == ("Pell", "Pellam")


def test_a_key_survives_a_workbook_that_retypes_the_cells(campaign_fixture, gm, resident):
    [row] = download_rows(gm, campaign_fixture, "residents")
    with campaign_fixture.edit_and_commit() as game:
        game.first(Resident).secret, game.first(Resident).level = True, 5
    row |= {"Name": "Odalie", "Secret": False, "Level": 2.0}
    import_sheet(gm, campaign_fixture, "residents", build_workbook([[*row], [*row.values()]]))
    assert [(r.name, r.secret, r.level) for r in campaign_fixture.load_game().all(Resident)] == [
        ("Odalie", True, 5)
    ]


def test_a_stale_download_applies_only_its_edited_cells(campaign_fixture, gm, resident):
    [row] = download_rows(gm, campaign_fixture, "residents")
    with campaign_fixture.edit_and_commit() as game:
        stored = game.first(Resident)
        stored.name, stored.notes, stored.secret, stored.community.name = "Oda Red", "Quiet", True, "Newthawl"
    assert import_rows(gm, campaign_fixture, "residents", [row | {"Role": "Mayor"}]) == {}
    [stored] = campaign_fixture.load_game().all(Resident)
    assert (stored.name, stored.notes, stored.secret, stored.role) == ("Oda Red", "Quiet", True, "Mayor")


@pytest.mark.parametrize(
    ("resolution", "expected"), [(None, "Quiet"), ("incoming", "Tall"), ("both", "Quiet\n\nTall")]
)
def test_a_cell_edited_on_both_sides_is_a_conflict(campaign_fixture, gm, resident, resolution, expected):
    [row] = download_rows(gm, campaign_fixture, "residents")
    with campaign_fixture.edit_and_commit() as game:
        game.first(Resident).notes = "Quiet"
    assert import_rows(gm, campaign_fixture, "residents", [row | {"Notes": "Tall"}], resolution).keys() == {
        "Notes"
    }
    assert campaign_fixture.reload_row(resident).notes == expected


@pytest.mark.parametrize(("resolution", "expected_count"), [(None, 0), ("incoming", 1)])
def test_a_row_removed_since_the_download_stays_removed(
    campaign_fixture, gm, resident, resolution, expected_count
):
    rows = download_rows(gm, campaign_fixture, "residents")
    with campaign_fixture.edit_and_commit() as game:
        game.remove(game.first(Resident))
    for _ in range(2):
        import_rows(gm, campaign_fixture, "residents", rows, resolution)
        assert len(campaign_fixture.load_game().all(Resident)) == expected_count


def test_a_copied_row_is_a_new_resident_once(campaign_fixture, gm, resident):
    [row] = download_rows(gm, campaign_fixture, "residents")
    for _ in range(2):
        import_rows(
            gm, campaign_fixture, "residents", [row | {"Name": "Bren"}, row | {"Role": "Mayor", "Level": 4}]
        )
        assert [(r.name, r.role) for r in campaign_fixture.load_game().all(Resident)] == [
            ("Oda", "Mayor"),
            ("Bren", "Smith"),
        ]


def test_another_campaigns_download_is_matched_by_name(campaign_fixture, gm):
    campaign_fixture.add(Threat(name="Moths", level=3))
    other = CampaignFixture("Other")
    for _ in range(2):
        assert import_rows(gm, other, "creatures", download_rows(gm, campaign_fixture, "creatures")) == {}
    assert [(row.name, row.level) for row in other.load_game().all(Threat)] == [("Moths", 3)]


def test_a_damaged_key_is_refused(campaign_fixture, gm, resident):
    [row] = download_rows(gm, campaign_fixture, "residents")
    assert (
        "has been edited"
        in upload_sheet(gm, campaign_fixture, "residents", format_csv([row | {"Aldeia key": "7"}])).text
    )


def test_a_renamed_creature_is_the_same_creature(campaign_fixture, gm):
    moths = campaign_fixture.add(Threat(name="Moths"))
    [row] = download_rows(gm, campaign_fixture, "creatures")
    import_rows(gm, campaign_fixture, "creatures", [row | {"Name": "Glass moths"}])
    assert [(row.pk, row.name) for row in campaign_fixture.load_game().all(Threat)] == [
        (moths.pk, "Glass moths")
    ]


def test_plans_can_swap_names_but_not_share_one(campaign_fixture, gm):
    first, second = plans.list_visible_plans(campaign_fixture.load_game())[:2]
    rows = download_rows(gm, campaign_fixture, "plans")
    rows[0]["Name"] = second.name
    assert "Another plan is called" in upload_sheet(gm, campaign_fixture, "plans", format_csv(rows)).text
    rows[1]["Name"] = first.name
    import_rows(gm, campaign_fixture, "plans", rows)
    expected = {first.key: second.name, second.key: first.name}
    assert {plan.key: plan.name for plan in campaign_fixture.load_game().all(Plan)} == expected


@pytest.mark.parametrize(
    ("units", "resolution", "expected"), [(5, None, 7), (8, None, 7), (8, "incoming", 8), (8, "both", 10)]
)
def test_stock_earned_since_the_download_stays(campaign_fixture, gm, units, resolution, expected):
    pc = campaign_fixture.create_character()
    give_stock(campaign_fixture, pc, 5)
    give_stock(campaign_fixture, pc, 2, "parts")
    rows = download_rows(gm, campaign_fixture, "stock")
    give_stock(campaign_fixture, pc, 2)
    give_stock(campaign_fixture, pc, -2, "parts")
    import_rows(gm, campaign_fixture, "stock", [rows[0] | {"Units": units}, rows[1]], resolution)
    assert stock.get_stock(campaign_fixture.load_game(), pc) == {"io": expected}


def test_a_stock_row_with_another_holder_moves_once(campaign_fixture, gm):
    ketta, orrin = campaign_fixture.create_character(), campaign_fixture.create_character("Orrin")
    give_stock(campaign_fixture, ketta, 5)
    give_stock(campaign_fixture, orrin, 3)
    rows = download_rows(gm, campaign_fixture, "stock")
    rows[0]["Holder"] = "Orrin"
    import_rows(gm, campaign_fixture, "stock", rows)
    give_stock(campaign_fixture, ketta, 1)
    assert len(import_rows(gm, campaign_fixture, "stock", rows)) == 1
    game = campaign_fixture.load_game()
    assert [stock.get_stock(game, pc) for pc in game.all(Character)] == [{"io": 1}, {"io": 8}]


def test_a_settlement_table_keeps_what_changed_since_the_download(campaign_fixture, gm):
    def rewrite_table(*texts):
        with campaign_fixture.edit_and_commit() as game:
            roll_tables.replace_table_entries(game, RollTable.SIGHT, texts)

    rewrite_table("Bell", "Rain", "Arch")
    rows = [
        row for row in download_rows(gm, campaign_fixture, "settlement-tables") if row["Table"] == "Sight"
    ]
    rewrite_table("Bell", "Rain", "Well")
    assert import_rows(gm, campaign_fixture, "settlement-tables", rows) == {}
    rows[0]["Entry"] = "Gong"
    for _ in range(2):
        import_rows(gm, campaign_fixture, "settlement-tables", rows)
        assert roll_tables.get_table_entries(campaign_fixture.load_game(), RollTable.SIGHT) == [
            "Rain",
            "Well",
            "Gong",
        ]


def test_the_event_table_renames_an_own_event_and_keeps_later_ranges(campaign_fixture, gm):
    first = campaign_fixture.add(CustomEvent(name="Fog"))
    rows = download_rows(gm, campaign_fixture, "event-table")
    later = campaign_fixture.add(CustomEvent(name="Comet"))
    with campaign_fixture.edit_and_commit() as game:
        kinds = catalogue.get_event_kinds(game)
        roll_table.set_roll_range(game, kinds[later.key], (7, 7))
        roll_table.set_roll_range(game, kinds[first.key], (8, 8))
    expected = roll_table.get_roll_table(campaign_fixture.load_game())
    rows = [row | {"Event": "Iron fog"} if row["Event"] == "Fog" else row for row in rows]
    assert import_rows(gm, campaign_fixture, "event-table", rows).keys() == {"Comet"}
    assert (
        campaign_fixture.reload_row(first).name,
        roll_table.get_roll_table(campaign_fixture.load_game()),
    ) == ("Iron fog", expected)
