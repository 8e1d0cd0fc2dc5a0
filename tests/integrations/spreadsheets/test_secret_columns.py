"""A column that is marked as the GM's never fills a field that players read."""

import pytest

from characters.services import stock
from communities.models import Resident
from conflicts.models import Threat
from crafting.models import Plan
from tests.integrations.spreadsheets.test_import import import_sheet, upload_sheet

SECRET_TEXT = "He poisoned the well"


@pytest.fixture(autouse=True)
def community(campaign_fixture):
    return campaign_fixture.create_community()


@pytest.mark.parametrize(
    "heading",
    [
        "Notes (GM only)",
        "Notes (secret)",
        "Notes [DM]",
        "gm_notes",
        "GMNotes",
        "G.M.’s notes",
        "Description (hidden from players)",
        "Notes (don’t share)",
        "Notes (nur Spielleiter)",
        "Private notes",
        "Secret",
        "GM only",
    ],
)
def test_a_secret_column_goes_to_the_gm_notes(campaign_fixture, gm, heading):
    import_sheet(gm, campaign_fixture, "residents", f"Name,Role,{heading}\nBram,Miller,{SECRET_TEXT}\n")
    import_sheet(
        gm, campaign_fixture, "creatures", f"Name,Level,Description,{heading}\nOx,2,Large,{SECRET_TEXT}\n"
    )
    resident, creature = (
        campaign_fixture.load_game().first(Resident),
        campaign_fixture.load_game().first(Threat),
    )
    assert (resident.role, resident.notes, resident.gm_notes) == ("Miller", "", SECRET_TEXT)
    assert (creature.notes, creature.gm_notes) == ("Large", SECRET_TEXT)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Description,Notes", ("", "A", "B")),
        ("Notes (public),Role (true)", ("", "A", "Role: B")),
        ("GM notes,Motive (secret)", ("", "", "A\n\nMotive: B")),
        ("Role,Notes", ("A", "B", "")),
    ],
)
def test_two_text_columns(campaign_fixture, gm, header, expected):
    import_sheet(gm, campaign_fixture, "residents", f"Name,{header}\nBram,A,B\n")
    resident = campaign_fixture.load_game().first(Resident)
    assert (resident.role, resident.notes, resident.gm_notes) == expected


def test_any_flag_column_can_hide_a_row(campaign_fixture, gm):
    import_sheet(
        gm, campaign_fixture, "residents", "Name,Secret (y/n),Hidden from players?\nA,y,no\nB,n,TRUE\nC,n,\n"
    )
    assert [row.secret for row in campaign_fixture.load_game().all(Resident)] == [True, True, False]
    for data in ('Name,Secret\nD,"yes, for now"\n', "Name,Hidden\nD,until spring\n"):
        assert "neither yes nor no" in upload_sheet(gm, campaign_fixture, "residents", data).text


def test_a_list_without_gm_notes_leaves_a_secret_column_out(campaign_fixture, gm):
    data = f"Name,Kind,Level,Description (GM only),Special ability (secret)\nLamp,Cypher,1,{SECRET_TEXT},x\n"
    assert (
        "this list has no GM notes: “Description (GM only)”"
        in upload_sheet(gm, campaign_fixture, "plans", data).text
    )
    import_sheet(gm, campaign_fixture, "plans", data)
    assert [(plan.about, plan.note) for plan in campaign_fixture.load_game().all(Plan)] == [("", "")]
    pc, cove = campaign_fixture.create_character(), campaign_fixture.create_community("Secret Cove")
    import_sheet(gm, campaign_fixture, "stock", "Material,Ketta (secret),Secret Cove\nIo,4,2\n")
    assert [stock.get_stock(campaign_fixture.load_game(), holder) for holder in (pc, cove)] == [{}, {"io": 2}]


def test_captions_and_empty_checkbox_rows_are_not_residents(campaign_fixture, gm):
    rows = [
        "Name,Role,Description,Notes (secret),Hidden",
        "THE DOCKS,,,,",
        'Ilse,Pilot,"Owns:\n- a boat\n- a net",A smuggler,FALSE',
        "Tov,,,,",
        ",,,,FALSE",
        "Updated in spring,,,,",
    ]
    import_sheet(gm, campaign_fixture, "residents", "\n".join(rows))
    assert [(row.name, row.notes, row.gm_notes) for row in campaign_fixture.load_game().all(Resident)] == [
        ("Ilse", "Owns:\n- a boat\n- a net", "A smuggler"),
        ("Tov", "", ""),
    ]
