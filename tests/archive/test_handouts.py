import re

from django.contrib.staticfiles import finders
from markdown_it import MarkdownIt
from PIL import Image

from campaigns.persistence.game import Game
from campaigns.services import memberships
from characters.services import stock
from communities.models import Community, Modifier, Structure
from destiny_site import demo
from tests.fixtures import create_client, get_or_create_user


def test_the_chronicle_is_markdown_in_order(campaign_fixture, gm, player):
    with campaign_fixture.edit_and_commit() as game:
        game.add_chronicle_entry("The well is dug.")
        game.add_chronicle_entry("Vexmarrow stirs.", secret=True)
        game.world.today = 32
        game.add_chronicle_entry("Rain.")
    url = campaign_fixture.build_url("archive:chronicle")
    public = (
        "# Test\n\n## Month 1, year 1\n\n**Month 1, day 1, year 1**\n\n- The well is dug.\n\n"
        "## Month 2, year 1\n\n**Month 2, day 2, year 1**\n\n- Rain.\n"
    )
    assert gm.get(url).text == player.get(f"{url}?secrets").text == public
    assert "- *(Secret)* Vexmarrow stirs." in gm.get(f"{url}?secrets").text


def test_users_words_stay_words_in_markdown(campaign_fixture, gm):
    with campaign_fixture.edit_and_commit() as game:
        game.add_chronicle_entry("1. <b>*K*</b> [a](b) &amp;\n\n# two\n- three\n===")
    html = MarkdownIt().render(gm.get(campaign_fixture.build_url("archive:chronicle")).text)
    assert (
        "<li>1. &lt;b&gt;*K*&lt;/b&gt; [a](b) &amp;amp;<br />\n# two<br />\n- three<br />\n===</li>" in html
    )


def test_the_sheet_adds_up_without_naming_a_secret(campaign_fixture, gm):
    town = campaign_fixture.create_community(base_rank=2)
    campaign_fixture.add(Structure(community_id=town.pk, name="Clinic", health=2))
    campaign_fixture.add(Modifier(community_id=town.pk, label="Vexmarrow", amount=-1, secret=True))
    text = gm.get(campaign_fixture.build_url("archive:print", town)).text
    assert "7 / 7" in text
    assert re.search(r"<dt>Clinic</dt>\s*<dd>\+2</dd>\s*<dt>Other</dt>\s*<dd>−1</dd>", text)


def test_only_a_gm_who_asks_gets_a_sheet_with_secrets(db):
    game = Game(demo.create_campaign())
    url = f"/c/demo/communities/{game.first(Community).pk}/print/"
    gm, player = (
        create_client(get_or_create_user(demo.GM_USERNAME)),
        create_client(get_or_create_user(demo.PLAYER_USERNAME)),
    )
    for text in (gm.get(url).text, player.get(f"{url}?secrets").text):
        assert "Dusk beacon" in text
        assert "Vexmarrow" not in text
    assert "Vexmarrow listening post" in gm.get(f"{url}?secrets").text


def test_players_see_no_neighbours_stock_in_print_or_search(campaign_fixture, gm, player):
    ford = campaign_fixture.create_community("Ford", standing="neighbour")
    with campaign_fixture.edit_and_commit() as game:
        stock.add_stock(game, game.get(Community, ford.pk), "quantium", 4, "Hoarded")
    for url in (
        campaign_fixture.build_url("archive:print", ford) + "?secrets",
        campaign_fixture.build_url("search:search") + "?q=quant",
    ):
        assert "Quantium ×4" in gm.get(url).text
        assert "Quantium ×4" not in player.get(url).text


def test_a_base_prints_too(campaign_fixture, player):
    assert (
        "A base"
        in player.get(
            campaign_fixture.build_url("archive:print", campaign_fixture.create_community(is_base=True))
        ).text
    )


def test_the_shared_page_can_sit_on_a_home_screen(campaign_fixture, client):
    shared = campaign_fixture.campaign.shared_path
    assert f'rel="manifest" href="{shared}app.webmanifest"' in client.get(shared).text
    manifest = client.get(f"{shared}app.webmanifest").json()
    assert (manifest["name"], manifest["start_url"]) == ("Test", shared)
    for icon in manifest["icons"]:
        with Image.open(finders.find(icon["src"].removeprefix("/static/"))) as image:
            assert f"{image.width}x{image.height}" == icon["sizes"]
    memberships.set_share_token(campaign_fixture.load_game(), None)
    assert client.get(f"{shared}app.webmanifest").status_code == 404
    assert client.get("/app.webmanifest").json()["start_url"] == "/"
