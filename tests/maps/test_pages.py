import pytest

from maps.models import District, Exemption, Layout, Placement, Shape
from tests.fixtures import CampaignFixture, count_uncached_queries, parse_form_data, submit_form

ODD_NAME = 'K\'thal & "Sons" <3 @everyone'


def get_position(campaign_fixture, structure):
    return campaign_fixture.load_game().first(Placement, structure=structure).position


def get_shared_map_url(campaign_fixture, town):
    return f"{campaign_fixture.campaign.shared_path}map/{town.pk}/"


def test_an_empty_campaign_says_what_to_do(campaign_fixture, gm):
    assert "Found a base" in gm.get(campaign_fixture.build_url("maps:index")).text


def test_a_move_shows_its_overlap_and_can_be_undone(campaign_fixture, town, gm, fabricator, add_structure):
    rain_caller, before = add_structure("Rain caller"), campaign_fixture.read_rows()
    gm.post(campaign_fixture.build_url("maps:move", rain_caller), {"x": 200, "y": 0})
    assert "200 ft apart; they need 230 ft" in gm.get(campaign_fixture.build_url("maps:index")).text
    gm.post(campaign_fixture.build_url("campaigns:undo", campaign_fixture.campaign.revision))
    assert campaign_fixture.read_rows() == before


def test_moving_to_the_nearest_safe_site(campaign_fixture, gm, fabricator, add_structure):
    rain_caller = add_structure("Rain caller", (-100, 0))
    gm.post(campaign_fixture.build_url("maps:safe_site", rain_caller))
    assert get_position(campaign_fixture, rain_caller) == (-230, 0, 0)
    assert (
        "clear of every field already"
        in gm.post(campaign_fixture.build_url("maps:safe_site", rain_caller), follow=True).text
    )


def test_exempting_a_pair_and_ending_that(campaign_fixture, town, gm, fabricator, add_structure):
    slab = add_structure("Slab", (10, 0))
    for _ in range(2):
        gm.post(campaign_fixture.build_url("maps:exempt", fabricator, slab))
    assert len(campaign_fixture.load_game().all(Exemption)) == 1
    assert (
        "They ignore each other"
        in gm.get(campaign_fixture.build_url("maps:map", town), {"selected": slab.pk}).text
    )
    gm.post(campaign_fixture.build_url("maps:exempt", slab, fabricator), {"end": "1"})
    assert campaign_fixture.load_game().all(Exemption) == []


@pytest.mark.parametrize("x", ["", "far", "1e9", "100001", "nan", "\0"])
def test_an_odd_move_changes_nothing(campaign_fixture, gm, fabricator, x):
    assert (
        "off the map"
        in gm.post(campaign_fixture.build_url("maps:move", fabricator), {"x": x, "y": 0}, follow=True).text
    )
    assert get_position(campaign_fixture, fabricator) == (0, 0, 0)


def test_a_site_is_typed_in_the_maps_unit(campaign_fixture, town, gm, fabricator):
    submit_form(gm, campaign_fixture.build_url("maps:settings", town), units="metres", scale="10")
    url = campaign_fixture.build_url("maps:site", fabricator)
    submit_form(gm, url, x="69", y="-1.5", height="3", rod="on")
    assert get_position(campaign_fixture, fabricator) == (230, -5, 10)
    assert parse_form_data(gm.get(url))["x"] == ["69"]
    assert "13.5 m" in gm.get(campaign_fixture.build_url("maps:map", town), {"selected": fabricator.pk}).text
    assert "Give both" in submit_form(gm, url, y="").text
    submit_form(gm, url, x="", y="")
    assert get_position(campaign_fixture, fabricator) is None


def test_drawing_and_reshaping_a_ring(campaign_fixture, town, gm):
    gm.post(
        campaign_fixture.build_url("maps:draw", town),
        {"terrain": "wall", "points": "0, 0\n50,0\n\n50, −50\n0,0"},
    )
    [wall] = campaign_fixture.load_game().all(Shape)
    gm.post(campaign_fixture.build_url("maps:move_corner", wall), {"corner": 0, "x": -5, "y": 5})
    assert campaign_fixture.reload_row(wall).points == [[-5, 5], [50, 0], [50, -50], [-5, 5]]
    stale = gm.post(
        campaign_fixture.build_url("maps:move_corner", wall), {"corner": 4, "x": 0, "y": 0}, follow=True
    )
    assert "no longer there" in stale.text


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ("0,0\n1,1", "at least 3 corners, not 2"),
        ("0,0\nnorth\n1,1", "“north” is not two numbers"),
        ("0,0\n1,1\n0,100001", "more than 100,000 ft"),
        ("1,1\n" * 201, "201 corners, and the limit is 200"),
    ],
    ids=["few", "words", "far", "many"],
)
def test_bad_corners_are_refused(campaign_fixture, town, gm, points, message):
    assert (
        message
        in submit_form(
            gm, campaign_fixture.build_url("maps:new_shape", town), terrain="area", points=points
        ).text
    )
    assert (
        message
        in gm.post(
            campaign_fixture.build_url("maps:draw", town), {"terrain": "area", "points": points}, follow=True
        ).text
    )
    assert campaign_fixture.load_game().all(Shape) == []


def test_an_abstract_layout_lists_districts_by_direction(campaign_fixture, town, gm, client, add_structure):
    kitchen = add_structure("Kitchen", kind="civic")
    submit_form(gm, campaign_fixture.build_url("maps:settings", town), style="abstract")
    submit_form(
        gm, campaign_fixture.build_url("maps:new_district", town), name="Cliffside", direction="north"
    )
    submit_form(
        gm,
        campaign_fixture.build_url("maps:site", kitchen),
        district=campaign_fixture.load_game().first(District).pk,
    )
    text = client.get(get_shared_map_url(campaign_fixture, town)).text
    assert text.index(">north<") < text.index("Cliffside") < text.index("Kitchen") < text.index(">northeast<")
    assert "map-viewer" not in text


def test_players_draw_only_when_allowed(campaign_fixture, town, gm, player, fabricator):
    move = campaign_fixture.build_url("maps:move", fabricator)
    assert player.post(move, {"x": 5, "y": 5}).status_code == 403
    assert player.get(campaign_fixture.build_url("maps:new_shape", town)).status_code == 403
    submit_form(gm, campaign_fixture.build_url("maps:settings", town), players_draw="on")
    player.post(move, {"x": 5, "y": 5})
    assert get_position(campaign_fixture, fabricator) == (5, 5, 0)
    submit_form(player, campaign_fixture.build_url("maps:site", fabricator), rod="on")
    assert not campaign_fixture.load_game().first(Placement).rod


def test_secrets_leave_no_trace(campaign_fixture, town, gm, player, client, fabricator, add_structure):
    def get_public_pages():
        pages = [
            client.get(get_shared_map_url(campaign_fixture, town)),
            player.get(campaign_fixture.build_url("maps:table", town)),
        ]
        own = player.get(campaign_fixture.build_url("maps:map", town), {"selected": fabricator.pk}).text
        return [page.text for page in pages], own[own.index("</form>") : own.index("</main>")]

    before = get_public_pages()
    post = add_structure("Vexmarrow post", (900, 0), level=10, size=100, secret=True)
    campaign_fixture.add(
        Shape(community_id=town.pk, name="Vexmarrow way", points=[[0, 0], [-900, 9]], secret=True)
    )
    campaign_fixture.add(District(community_id=town.pk, name="Vexmarrow row", secret=True))
    assert get_public_pages() == before
    campaign_fixture.add(Exemption(first_id=post.pk, second_id=fabricator.pk))
    assert get_public_pages() == before
    assert gm.get(campaign_fixture.build_url("maps:map", town)).text.count("Vexmarrow") >= 3
    assert player.get(campaign_fixture.build_url("maps:site", post)).status_code == 404


def test_a_hidden_layout_is_nowhere(campaign_fixture, town, player, client, fabricator):
    assert "Map of Thawl" in client.get(campaign_fixture.campaign.shared_path).text
    campaign_fixture.add(Layout(community_id=town.pk, secret=True))
    assert "Map of Thawl" not in player.get(campaign_fixture.build_url("campaigns:table")).text
    urls = (
        campaign_fixture.build_url("maps:map", town),
        campaign_fixture.build_url("maps:table", town),
        get_shared_map_url(campaign_fixture, town),
    )
    assert [player.get(url).status_code for url in urls] == [404] * 3


def test_the_shared_page_loads_nothing_of_the_map_until_it_is_opened(campaign_fixture, client, fabricator):
    text = client.get(campaign_fixture.campaign.shared_path).text
    assert "Map of Thawl" in text
    assert "static/maps/" not in text


def test_another_campaigns_things_are_not_found(campaign_fixture, town, gm, fabricator):
    other = CampaignFixture("Other")
    assert gm.get(other.build_url("maps:map", town)).status_code == 404
    assert gm.post(other.build_url("maps:move", fabricator), {"x": 1, "y": 1}).status_code == 404
    assert gm.get(get_shared_map_url(other, town)).status_code == 404


def test_names_stay_text(campaign_fixture, town, gm, add_structure):
    add_structure(ODD_NAME, (0, 0))
    text = gm.get(campaign_fixture.build_url("maps:map", town)).text
    assert "K&#x27;thal &amp; &quot;Sons&quot; &lt;3" in text
    assert "<3" not in text


def test_queries_do_not_grow_with_the_map(campaign_fixture, town, gm, add_structure):
    def count_queries():
        return count_uncached_queries(gm, campaign_fixture.build_url("maps:map", town))

    add_structure("First", (0, 0))
    few = count_queries()
    for x in range(10):
        add_structure("Another", (x, 0))
    assert count_queries() == few
