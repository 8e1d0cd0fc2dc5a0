import csv
from datetime import date
from io import BytesIO, StringIO
from itertools import product
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook, load_workbook

from campaigns.persistence import undo
from campaigns.persistence.game import Game
from characters.rules.iotum import MATERIAL_NAMES
from characters.services import stock
from communities.models import CommonHolding, Community, Resident, Structure
from conflicts.models import Threat
from crafting.models import Plan
from crafting.services import plans
from destiny_site import demo
from downtime import catalogue
from downtime.events import roll_table
from integrations.spreadsheets import parsing
from integrations.spreadsheets.views import SHEET_CLASSES
from settlements.rules.roll_tables import RollTable
from settlements.services import roll_tables
from tests.fixtures import CampaignFixture, create_client

SHEET_KEYS = [sheet.key for sheet in SHEET_CLASSES]


@pytest.fixture
def campaign_fixture(db):
    campaign = CampaignFixture(rule_sets=["destiny", "settlements"])
    campaign.create_community()
    return campaign


def upload_sheet(client, campaign_fixture, key, data):
    file = SimpleUploadedFile("sheet", data.encode() if isinstance(data, str) else data)
    return client.post(campaign_fixture.build_url("integrations:sheet", key), {"file": file}, follow=True)


def import_sheet(client, campaign_fixture, key, data):
    preview = upload_sheet(client, campaign_fixture, key, data)
    assert preview.redirect_chain, preview.context["form"].errors
    return client.post(preview.request["PATH_INFO"])


def build_workbook(rows, **other_tabs):
    book = Workbook()
    for title, tab_rows in {**other_tabs, "Mine": rows}.items():
        tab = book.create_sheet(title)
        for row in tab_rows:
            tab.append(row)
    book.save(buffer := BytesIO())
    return buffer.getvalue()


def build_zip(**members):
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


PLAN_CSV = 'Name,Kind,Level,Iotum,Parts,Health\nCafé still,Installation,3,"4 io, 2 apt clay",1200,-1\n'
PLAN_FILE_VARIANTS = {
    "clean": PLAN_CSV,
    "Excel's plain CSV": PLAN_CSV.encode("cp1252"),
    "Excel's Unicode text": PLAN_CSV.encode("utf-16"),
    "words beside numbers": "Plan,Type,Lvl,Iotum,Parts,Health\n"
    'Café still,Installation,Level 3 (9),4 io and 2 apt clay,"1,200 units",-1 point\n',
    "full-width digits": PLAN_CSV.replace("1200", "１２００"),
    "a row of totals": PLAN_CSV + "Total,,3,,1200,-1\n",
    "byte-order mark and CRLF": "\ufeff" + PLAN_CSV.replace("\n", "\r\n"),
    "semicolons": "sep=;\nName;Kind;Level;Iotum;Parts;Health\n"
    "Café still;Installation;3,0;4 io, 2 apt clay;1 200;−1",
    "tabs and another order": "Health\tName\tKind\tLevel\tIotum\tParts\n"
    "-1\tCafé still\tinstallation\t3\tIo x4; Apt Clay: 2\t1,200",
    "a title and empty rows": "Our plans, by name\n\n,,,\n" + PLAN_CSV.replace("\n", "\n,,,,,\n\n"),
    "letter case and spaces": " NAME , type , LEVEL ,iotum,parts,Health,Page\n"
    ' Café  still , INSTALLATION , 3 , "4×Io, 2 apt clay",1200,-1,88\n',
    "a workbook": build_workbook(
        [
            ["Plans"],
            [],
            [None, *PLAN_CSV.split("\n")[0].split(",")],
            [None, "Café still", "Installation", 3.0, "4 io\n2 apt clay", 1200, -1],
        ],
        Notes=[["Name"], ["Not these"]],
    ),
}


@pytest.mark.parametrize("how", PLAN_FILE_VARIANTS)
def test_a_file_as_people_save_it_gives_the_same_plan(campaign_fixture, gm, how):
    import_sheet(gm, campaign_fixture, "plans", PLAN_FILE_VARIANTS[how])
    [plan] = campaign_fixture.load_game().all(Plan)
    assert (plan.name, plan.kind, plan.level) == ("Café still", "installation", 3)
    assert (plan.iotum, plan.parts, plan.health) == ({"io": 4, "apt_clay": 2}, 1200, -1)


def test_the_preview_saves_nothing_and_one_undo_takes_the_import_back(campaign_fixture, gm):
    before = campaign_fixture.read_rows()
    preview = upload_sheet(gm, campaign_fixture, "residents", "Name,Level,Hair\nOda,3,Red\nBren,4,\n")
    assert "2 new and 0 changed" in preview.text
    assert "no such column: “Hair”" in preview.text
    assert campaign_fixture.read_rows() == before
    for _ in range(2):
        gm.post(preview.request["PATH_INFO"])
    assert len(campaign_fixture.load_game().all(Resident)) == 2
    undo.undo_entry(campaign_fixture.load_game(), campaign_fixture.campaign.revision)
    assert campaign_fixture.read_rows() == before


def test_a_guessed_encoding_is_owned_up_to(campaign_fixture, gm):
    assert (
        "read as Western European"
        in upload_sheet(gm, campaign_fixture, "plans", PLAN_CSV.encode("cp1252")).text
    )
    assert "read as Western European" not in upload_sheet(gm, campaign_fixture, "plans", PLAN_CSV).text


def test_the_preview_lists_only_the_rows_that_change_something(campaign_fixture, gm):
    import_sheet(gm, campaign_fixture, "residents", "Name,Level\nOda,3\nBren,4\n")
    preview = upload_sheet(gm, campaign_fixture, "residents", "Name,Level\nOda,3\nBren,5\n")
    assert [result.name for _, result in preview.context["rows"]] == ["Bren"]
    assert "0 new and 1 changed, with 1 the same" in preview.text
    assert (
        "nothing new to import"
        in gm.get(import_sheet(gm, campaign_fixture, "residents", "Name\nOda\n").url).text
    )


def test_stock_is_not_searched_again_for_each_row(campaign_fixture, gm, monkeypatch):
    queried_models, where = [], Game.where
    monkeypatch.setattr(
        Game, "where", lambda game, model, **by: queried_models.append(model) or where(game, model, **by)
    )
    rows = "".join(f"Thawl,{name},1\n" for name in MATERIAL_NAMES.values())
    import_sheet(gm, campaign_fixture, "stock", "Holder,Material,Units\n" + rows)
    assert (
        queried_models.count(CommonHolding)
        < len(campaign_fixture.load_game().all(CommonHolding))
        == len(MATERIAL_NAMES)
    )


def test_every_export_of_the_demo_imports_as_no_change(db):
    table = CampaignFixture.__new__(CampaignFixture)
    table.gm = demo.create_campaign().memberships.get(role="gm")
    gm, before = create_client(table.gm.user), table.read_rows()
    for key in SHEET_KEYS:
        for name in ("integrations:sheet_csv", "integrations:sheet_xlsx"):
            assert import_sheet(gm, table, key, gm.get(table.build_url(name, key)).content).status_code == 302
    assert table.read_rows() == before


@pytest.mark.parametrize("key", SHEET_KEYS)
def test_each_template_imports_as_it_is(campaign_fixture, gm, player, key):
    for name in ("integrations:template_csv", "integrations:template_xlsx"):
        assert (
            import_sheet(
                gm, campaign_fixture, key, gm.get(campaign_fixture.build_url(name, key)).content
            ).status_code
            == 302
        )
    assert player.get(campaign_fixture.build_url("integrations:sheet_csv", key)).status_code == 403


def test_exported_text_never_becomes_a_formula_and_comes_back_as_it_was(campaign_fixture, gm):
    names = ["=1+1", "+1", "-cmd", "@SUM(A1)", "'=quoted", "a;=1+1", 'K\'thal & "Sons" <3 @everyone']
    community = campaign_fixture.create_community("Other")
    with campaign_fixture.edit_and_commit() as game:
        for name in names:
            game.add(Resident(community_id=community.pk, name=name, amount=-1))
    as_csv, as_xlsx = (
        gm.get(campaign_fixture.build_url(f"integrations:sheet_{kind}", "residents")).content
        for kind in ("csv", "xlsx")
    )
    for delimiter in ",;":
        cells = [cell for row in csv.reader(StringIO(as_csv.decode()), delimiter=delimiter) for cell in row]
        assert {cell for cell in cells if cell.startswith(("=", "+", "-", "@"))} <= {"-1"}
    assert [cell.data_type for cell in load_workbook(BytesIO(as_xlsx)).active["A"]] == ["s"] * 8
    for data in (as_csv, as_xlsx):
        import_sheet(gm, campaign_fixture, "residents", data)
        assert [row.name for row in campaign_fixture.load_game().all(Resident)] == names


def test_an_empty_cell_keeps_a_value_and_a_dash_clears_it(campaign_fixture, gm):
    community = campaign_fixture.create_community("Other", standing="neighbour")
    hall = campaign_fixture.add(Structure(community=community, name="Hall"))
    oda = campaign_fixture.add(
        Resident(community=community, name="Oda", role="Smith", notes="Loud", secret=True)
    )
    import_sheet(
        gm, campaign_fixture, "residents", "Name,Community,Role,Notes,Secret,Found at\nODA,other,,-,,hall\n"
    )
    oda = campaign_fixture.reload_row(oda)
    assert (oda.name, oda.role, oda.notes, oda.secret, oda.structure) == ("Oda", "Smith", "", True, hall)


def test_namesakes_stay_two_people(campaign_fixture, gm):
    for _ in range(2):
        import_sheet(gm, campaign_fixture, "residents", "Name,Level\nGuard,2\nGuard,3\n")
    assert [row.level for row in campaign_fixture.load_game().all(Resident)] == [2, 3]


def test_a_row_can_change_a_starter_plan(campaign_fixture, gm):
    starter = plans.list_visible_plans(campaign_fixture.load_game())[0]
    import_sheet(gm, campaign_fixture, "plans", f"Name,Kind,Level\n{starter.name},,9\n")
    changed = plans.get_plan_or_404(campaign_fixture.load_game(), starter.key)
    assert (changed.level, changed.needs) == (9, starter.needs)


def test_stock_is_set_and_not_added(campaign_fixture, gm):
    pc = campaign_fixture.create_character()
    with campaign_fixture.edit_and_commit() as game:
        for material in ("io", "parts", "apt_clay"):
            stock.add_stock(game, game.get(type(pc), pc.pk), material, 5, "Found")
    import_sheet(
        gm, campaign_fixture, "stock", "Owner,Iotum,Qty\nKetta,IO,2\nketta,parts,0\nKetta,Plan seeds,1\n"
    )
    assert stock.get_stock(campaign_fixture.load_game(), pc) == {"io": 2, "apt_clay": 5, "plan_seed": 1}


def test_creatures_are_secret_unless_their_row_says_no(campaign_fixture, gm):
    import_sheet(
        gm,
        campaign_fixture,
        "creatures",
        "Name,Level,Number,Traits,Secret\nMoths,2,1500,flying; Stealthy,\nOx,3,,,no\n",
    )
    moths, ox = campaign_fixture.load_game().all(Threat)
    assert (moths.base_rank, moths.traits, moths.secret, ox.secret) == (
        3,
        ["flying", "stealthy"],
        True,
        False,
    )


def test_ranges_weigh_a_settlement_table(campaign_fixture, gm):
    import_sheet(
        gm,
        campaign_fixture,
        "settlement-tables",
        "d100,Table,Entry\n01–25,sights,Bell\n26-00,Sight,Rain\n,NPC,Oda\n",
    )
    assert roll_tables.get_table_entries(campaign_fixture.load_game(), RollTable.SIGHT) == [
        "Bell",
        "Rain",
        "Rain",
        "Rain",
    ]
    assert roll_tables.get_table_entries(campaign_fixture.load_game(), RollTable.NPC) == ["Oda"]


def test_the_event_table_takes_ranges_as_people_write_them(campaign_fixture, gm):
    kinds = list(catalogue.get_event_kinds(campaign_fixture.load_game()).values())[:4]
    rows = [
        ["d100", "Event"],
        *zip(["01–03", "4 - 97", 98, 0], (kind.name.upper() for kind in kinds), strict=True),
    ]
    assert (
        "Gap: 99 brings a quiet month"
        in upload_sheet(gm, campaign_fixture, "event-table", build_workbook(rows)).text
    )
    import_sheet(gm, campaign_fixture, "event-table", build_workbook(rows))
    roll_ranges = [
        faces for faces in roll_table.get_roll_table(campaign_fixture.load_game()).values() if faces
    ]
    assert roll_ranges == [(1, 3), (4, 97), (98, 98), (100, 100)]


BAD_ROWS = {
    "Level is 11, and must be from 1 to 10": ("residents", "Name,Level\nOda,11"),
    "Level: “1.000” is not a whole number": ("residents", "Name,Level\nOda,1.000"),
    "Name has 61 characters, and the limit is 60": ("residents", "Name\n" + "x" * 61),
    "Name is empty": ("residents", "Name,Level\n,3"),
    "“the smith” has no heading": ("residents", "Name,Role\nOda,Tall, the smith"),
    "No community is called “Nowhere”": ("residents", "Name,Community\nOda,Nowhere"),
    "“maybe” is neither yes nor no": ("residents", "Name,Secret\nOda,maybe"),
    "has the error #REF!": ("residents", "Name,Role\nOda,#REF!"),
    "Did you mean Synthsteel?": ("stock", "Holder,Material,Units\nThawl,Synthsteal,1"),
    "Did you mean Thawl?": ("stock", "Holder,Material,Units\nThawll,Io,1"),
    "has dice. Roll them": ("plans", "Name,Kind,Level,Iotum\nLamp,Cypher,1,Io (1d6 units)"),
    "in digits alone. Secret: “maybe”": ("residents", "Name,Level,Secret\nOda,high,maybe"),
    "Io has -1 units": ("stock", "Holder,Material,Units\nThawl,Io,-1"),
    "the same holder and material": ("stock", "Holder,Material,Units\nThawl,Io,1\nThawl,io,2"),
    "takes no iotum": ("plans", "Name,Kind,Level,Iotum\nHut,Commonplace structure,1,2 io"),
    "needs its units": ("plans", "Name,Kind,Level,Iotum\nLamp,Cypher,1,some io"),
    "cannot make a horde": ("creatures", "Name,Level,Number\nOx,3,2"),
    "overlaps": ("settlement-tables", "Table,Roll,Entry\nSight,1-3,A\nSight,3-6,B"),
    "holds up to 200 entries": ("settlement-tables", "Table,Entry\n" + "Sight,A\n" * 201),
    "turned this into a date": (
        "event-table",
        build_workbook([["Roll", "Event"], [date(2027, 1, 3), "Famine"]]),
    ),
    "an event of your own": ("event-table", "Roll,Event\n1-3,Zzzz"),
}


@pytest.mark.parametrize("cause", BAD_ROWS)
def test_a_bad_row_is_named_and_stops_the_whole_import(campaign_fixture, gm, cause):
    before = campaign_fixture.read_rows()
    assert cause in import_sheet(gm, campaign_fixture, *BAD_ROWS[cause]).text
    assert campaign_fixture.read_rows() == before


BAD_FILES = {
    "Line 2 cannot be read": PLAN_CSV[:-16],
    "Line 2 seems to be cut off": PLAN_CSV[:-6],
    "damaged or cut off": build_workbook([["Name"]])[:-200],
    "not an .xlsx workbook": build_zip(content="<office/>"),
    "old .xls": b"\xd0\xcf\x11\xe0" + bytes(100),
    "unpacks to 25.0 MB": build_zip(sheet=bytes(25_000_000)),
    "400,001 XML elements": build_zip(sheet="<c/>" * 400_001),
    "the limit is 5 MB": "x" * 5_100_000,
    "more than 5,000 rows": PLAN_CSV + "a,b,c\n" * parsing.MAX_ROW_COUNT,
    "runs past row 50,000": PLAN_CSV + "\n" * 60_000,
    "no column called Kind or Level": "Name\nLamp\n",
    "two columns for Level": "Name,Kind,Level,level\nLamp,Cypher,1,2\n",
    "is a header with Name, Kind and Level": "Lamp,Cypher,1\n",
    "no rows under the header": "Name,Kind,Level\n",
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_with_the_cause(campaign_fixture, gm, cause):
    assert (
        cause
        in upload_sheet(gm, campaign_fixture, "plans", BAD_FILES[cause]).context["form"].errors["file"][0]
    )


CROSSTAB_CSV = "Iotum,Level,Ketta Vos,Orrin,Thawl,Total\nIo,1,4,,1200,1204\nApt clay,3,-,2,0,2\n"
CROSSTAB_VARIANTS = {
    "a column for each holder": CROSSTAB_CSV,
    "an empty corner": CROSSTAB_CSV.replace("Iotum", ""),
    "any word in the corner": CROSSTAB_CSV.replace("Iotum", "Our stuff"),
    "first names and a word for the town": CROSSTAB_CSV.replace(" Vos", " (Ana)").replace("Thawl", "Party"),
    "subheadings, a sum and a remark": CROSSTAB_CSV.replace("Io,", "Low levels\nIo,")
    + "Total,,4,2,1200,1206\nAsk Bo\n",
    "a column for each material": "Who;Apt Clay;IO;Notes\nKetta Vos;0;4;Owes 2\nOrrin;2;;\nThawl;-;1 200;\n",
    "labels in the second column": "Level,Name,Ketta,Orrin,Thawl\n1,Io,4,,1200\n3,Apt clay,0,2,0\n",
    "labels last, under no title": "Thawl,Orrin,Ketta,\n1200,,4,Io\n0,2,0,Apt clay\n",
    "short names down the side": "Name,Io,Apt clay\nKetta,4,0\nOrrin,,2\nParty,1200,0\n",
    "a workbook": build_workbook(
        [
            [None, "Thawl"],
            [None, None, "Ketta", "Orrin", "Thawl"],
            [None, "Io", 4, None, 1200],
            [None, "Apt clay", 0, 2, 0],
        ]
    ),
}


@pytest.fixture
def holders(campaign_fixture):
    rows = [
        campaign_fixture.create_character("Ketta Vos"),
        campaign_fixture.create_character("Orrin"),
        campaign_fixture.load_game().first(Community),
    ]
    with campaign_fixture.edit_and_commit() as game:
        for holder, material in product(rows, ("io", "apt_clay")):
            stock.add_stock(game, game.get(type(holder), holder.pk), material, 7, "Found")
    return rows


@pytest.mark.parametrize("how", CROSSTAB_VARIANTS)
def test_stock_kept_as_a_table(campaign_fixture, gm, holders, how):
    import_sheet(gm, campaign_fixture, "stock", CROSSTAB_VARIANTS[how])
    units_by_holder = [stock.get_stock(campaign_fixture.load_game(), holder) for holder in holders]
    assert units_by_holder == [{"io": 4}, {"io": 7, "apt_clay": 2}, {"io": 1200}]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (CROSSTAB_CSV, "a column for each of Ketta Vos, Orrin and Thawl"),
        (CROSSTAB_CSV.replace("Orrin", "Orin"), "no such holder: “Level”, “Orin” and “Total”"),
        (CROSSTAB_CSV.replace("1200", "lots"), "</span>E2</span>"),
        (CROSSTAB_CSV.replace("Level", "Orrin"), "two columns for Orrin"),
        (CROSSTAB_CSV + "Io,1,5\n", "the same holder and material"),
        ("Holder,Material\nThawl,Io\nOrrin,Io\n", "no column called Units"),
        ("Thawl,Io,1\nOrrin,Io,2\n", "is a header with Holder, Material and Units"),
    ],
)
def test_what_is_said_of_a_table_of_stock(campaign_fixture, gm, holders, data, words):
    assert words in upload_sheet(gm, campaign_fixture, "stock", data).text


def test_a_heading_is_never_given_to_the_wrong_holder(campaign_fixture, gm):
    pcs = [
        campaign_fixture.create_character(name) for name in ("K'thal", "Kthal", "🦊", "Oda Red", "Oda Blue")
    ]
    import_sheet(gm, campaign_fixture, "stock", "Material,Kthal,,K’thal,🦊,Oda\nIo,1,9,2,3,4\n")
    assert [stock.get_stock(campaign_fixture.load_game(), pc).get("io") for pc in pcs] == [
        2,
        1,
        3,
        None,
        None,
    ]
    campaign_fixture.create_character("Kthal")
    assert "More than one" in upload_sheet(gm, campaign_fixture, "stock", "Material,Kthal\nIo,1\n").text
