import re

import pytest
from django.core.exceptions import NON_FIELD_ERRORS
from django.test import Client

from api import tokens
from api.models import Token
from campaigns.persistence import undo
from characters.models import Item
from communities.models import Modifier
from destiny_site import demo
from downtime.models import Task
from downtime.rules import house_rules
from tests.fixtures import CampaignFixture, get_or_create_user, parse_form_data, submit_form
from tests.integrations.discord.test_delivery import create_and_accept_event


class ApiClient:
    def __init__(self, account, slug, *, may_write=True):
        self.key = tokens.issue_token(account, "Bot", may_write=may_write)
        self.client = Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.key}"})
        self.root = f"/api/v1/campaigns/{slug}"

    def get(self, path="", **query):
        return self.client.get(self.root + path, query)

    def post(self, path, body):
        return self.client.post(self.root + path, body, content_type="application/json")

    def delete(self, path):
        return self.client.delete(self.root + path)


@pytest.fixture
def gm_api(campaign_fixture):
    return ApiClient(campaign_fixture.gm.user, campaign_fixture.campaign.slug)


@pytest.fixture
def player_api(campaign_fixture):
    return ApiClient(campaign_fixture.player.user, campaign_fixture.campaign.slug)


@pytest.fixture
def ketta(campaign_fixture):
    campaign_fixture.create_community(base_rank=2)
    return campaign_fixture.create_character(type="nano")


def test_a_token_is_shown_once_stored_as_a_digest_and_can_be_revoked(campaign_fixture, gm, player):
    key = re.search(r"aldeia_[\w-]{43}", submit_form(gm, "/tokens/new/", name="Dice bot").text)[0]
    token = Token.objects.get()
    assert key not in gm.get("/").text + str(Token.objects.values().get())
    bot = Client(headers={"Authorization": f"Bearer {key}"})
    assert bot.get("/api/v1/campaigns").json() == [
        {"slug": campaign_fixture.campaign.slug, "name": "Test", "role": "gm"}
    ]
    assert "last used on" in gm.get("/").text
    assert player.post(f"/tokens/{token.pk}/revoke/").status_code == 404
    gm.post(f"/tokens/{token.pk}/revoke/")
    assert bot.get("/api/v1/campaigns").status_code == 401


def test_reloading_the_token_page_creates_no_second_token(campaign_fixture, gm):
    data = parse_form_data(gm.get("/tokens/new/")) | {"name": "Dice bot"}
    key = re.search(r"aldeia_[\w-]{43}", gm.post("/tokens/new/", data).text)[0]
    reloaded = gm.post("/tokens/new/", data, follow=True)
    assert "was made already" in reloaded.text
    assert tokens.find_token(key) == Token.objects.get()
    submit_form(gm, "/tokens/new/", name="Dice bot")
    assert Token.objects.count() == 2


def test_a_new_token_comes_with_the_url_of_a_first_request(gm):
    assert "/api/v1/campaigns" in submit_form(gm, "/tokens/new/", name="Dice bot").text


def test_campaigns_are_listed_in_collation_order(db):
    for name in ("Zora", "Émile", "anse"):
        table = CampaignFixture(name)
    response = ApiClient(table.gm.user, "").client.get("/api/v1/campaigns")
    assert [entry["name"] for entry in response.json()] == ["anse", "Émile", "Zora"]


def test_every_campaign_operation_needs_a_token_and_a_seat(campaign_fixture, gm, ketta):
    stranger = ApiClient(get_or_create_user("outsider"), campaign_fixture.campaign.slug).client
    paths = gm.get("/api/v1/openapi.json").json()["paths"]
    operations = [(method, path) for path, methods in paths.items() if "{slug}" in path for method in methods]
    assert len(operations) == 16
    for method, path in operations:
        url = path.format(slug=campaign_fixture.campaign.slug, pk=ketta.pk, number=1)
        body = '{"kind": "relax"}' if "tasks" in path else '{"since": 0, "until": 1, "digest": ""}'
        assert gm.generic(method.upper(), url, body).status_code == 401
        assert stranger.generic(method.upper(), url, body).status_code == 404


def test_a_closed_account_and_too_many_tokens(campaign_fixture, gm, gm_api):
    for _ in range(tokens.MAX_TOKENS - 1):
        tokens.issue_token(campaign_fixture.gm.user, "Bot")
    form = submit_form(gm, "/tokens/new/", name="One more").context["form"]
    assert (form.has_error(NON_FIELD_ERRORS, "too_many_tokens"), Token.objects.count()) == (True, 20)
    type(campaign_fixture.gm.user).objects.update(is_active=False)
    assert gm_api.get().status_code == 401


def test_a_secret_bonus_counts_but_is_not_named(campaign_fixture, gm_api, player_api):
    thawl, hidden = (
        campaign_fixture.create_community(base_rank=2),
        campaign_fixture.create_community("Vexmarrow", secret=True),
    )
    campaign_fixture.add(Modifier(community=thawl, label="Vexmarrow’s gift", amount=2, secret=True))
    [community] = player_api.get("/communities").json()
    lines = [{"label": "3 × rank 2", "amount": 6}, {"label": "Other", "amount": 2}]
    assert community["stats"]["health"] == {"value": 8, "lines": lines}
    assert player_api.get(f"/communities/{hidden.pk}").status_code == 404
    assert "Vexmarrow" in gm_api.get(f"/communities/{thawl.pk}").text


def test_a_community_lists_the_open_events_that_the_viewer_may_see(campaign_fixture, gm_api, player_api):
    thawl, event = campaign_fixture.create_community(base_rank=2), create_and_accept_event(campaign_fixture)
    [expected] = gm_api.get(f"/communities/{thawl.pk}").json()["events"]
    assert (expected["id"], expected["name"]) == (str(event.pk), event.name)
    assert player_api.get(f"/communities/{thawl.pk}").json()["events"] == [expected]
    with campaign_fixture.edit_and_commit() as game:
        game.get(type(event), event.pk).secret = True
    assert player_api.get(f"/communities/{thawl.pk}").json()["events"] == []


def test_the_detail_of_an_item_ends_with_its_notes(campaign_fixture, player_api, ketta):
    campaign_fixture.add(Item(character_id=ketta.pk, name="Rope", kind="cypher", level=2, notes="Glows"))
    items = player_api.get(f"/characters/{ketta.pk}").json()["items"]
    assert {"name": "Rope", "detail": "Cypher · level 2 · Glows"} in items


def test_no_reply_to_the_demos_player_holds_a_secret(db):
    demo.create_campaign()
    api = ApiClient(get_or_create_user(demo.PLAYER_USERNAME), demo.SLUG)
    paths = ["", "/communities", "/characters", "/queues"]
    for pc in api.get("/characters").json():
        paths += [f"/characters/{pc['id']}", *[f"/characters/{pc['id']}/offers"] * pc["playable"]]
    responses = [api.get(path) for path in paths] + [api.get("/chronicle", limit=500)]
    assert {response.status_code for response in responses} == {200}
    assert "Vexmarrow" not in "".join(response.text for response in responses)
    assert "Vexmarrow" in ApiClient(get_or_create_user(demo.GM_USERNAME), demo.SLUG).get("/communities").text


def test_another_campaigns_row_is_not_found(gm_api):
    other = CampaignFixture("Other").create_character()
    assert gm_api.get(f"/characters/{other.pk}").status_code == 404


def test_the_chronicle_pages_without_a_gap_or_a_secret(campaign_fixture, player_api):
    for batch in ("abc", "de"):
        with campaign_fixture.edit_and_commit() as game:
            for text in batch:
                game.add_chronicle_entry(text)
                game.add_chronicle_entry("Vexmarrow", secret=True)
    texts, query = [], {}
    for _ in range(3):
        page = player_api.get("/chronicle", limit=2, **query).json()
        texts += [line["text"] for line in page["lines"]]
        query = {"before": page["next"]}
    assert ("".join(texts), page["next"]) == ("edcba", None)


def test_a_player_queues_and_cancels_for_their_own_character_only(campaign_fixture, player_api, ketta):
    other = campaign_fixture.create_character("Orrin", player_id=None)
    assert player_api.post(f"/characters/{other.pk}/tasks", {"kind": "happiness"}).status_code == 403
    queue = player_api.post(f"/characters/{ketta.pk}/tasks", {"kind": "happiness", "repeat": True}).json()
    [task] = queue["running"]
    assert (task["kind"], task["repeat"], task["days_needed"]) == ("happiness", True, 31)
    assert campaign_fixture.campaign.ledger.latest("number").actor == "player"
    assert player_api.delete(f"/tasks/{task['id']}").json()["running"] == []


def test_a_queued_task_outlives_the_undo_of_an_earlier_change(campaign_fixture, player_api, ketta):
    campaign_fixture.create_community("Later")
    earlier = campaign_fixture.campaign.revision
    player_api.post(f"/characters/{ketta.pk}/tasks", {"kind": "happiness"})
    undo.undo_entry(campaign_fixture.load_game(), earlier)
    assert len(campaign_fixture.load_game().all(Task)) == 1


def test_the_gms_approval_is_asked_for_as_on_the_page(campaign_fixture, player_api, ketta):
    with campaign_fixture.edit_and_commit() as game:
        game.world.house_rules[house_rules.APPROVAL.key] = 1
    queue = player_api.post(f"/characters/{ketta.pk}/tasks", {"kind": "happiness"}).json()
    assert [task["state"] for task in queue["waiting"]] == ["proposed"]


def test_every_open_offer_can_be_queued_from_what_it_lists(player_api, ketta):
    offers = [o for o in player_api.get(f"/characters/{ketta.pk}/offers").json() if not o["refusal"]]
    assert len(offers) > 8
    for offer in [offer for offer in offers if offer["kind"] != "craft"]:
        required_choices = {
            c["name"]: "Words" for c in offer["choices"] if c["required"] and c["default"] is None
        }
        response = player_api.post(
            f"/characters/{ketta.pk}/tasks", {"kind": offer["kind"], "choices": required_choices}
        )
        assert response.status_code == 200, (offer, response.text)
        [task] = response.json()["running"] + response.json()["waiting"]
        player_api.delete(f"/tasks/{task['id']}")


@pytest.mark.parametrize(
    ("body", "place"),
    [
        ({"kind": "nothing"}, "kind"),
        ({"kind": "\ud800"}, "kind"),
        ({"kind": "happiness", "repeats": True}, "repeats"),
        ({"kind": "happiness", "choices": {"colour": "red"}}, "colour"),
        ({"kind": "relationship", "choices": {"name": "a\0b"}}, "name"),
        ({"kind": "relationship", "choices": {"name": "\ud800"}}, "name"),
        ({"kind": "relationship", "choices": {"name": "x" * 61}}, "name"),
        ({"kind": "relationship", "choices": {"name": ["x"]}}, "name"),
        ({"kind": "relationship", "choices": {"name": True}}, "name"),
        ({"kind": "relationship"}, "name"),
        ({"kind": "craft", "repeat": True}, "repeat"),
    ],
)
def test_a_bad_task_names_its_field_and_changes_nothing(campaign_fixture, player_api, ketta, body, place):
    before = campaign_fixture.read_rows()
    response = player_api.post(f"/characters/{ketta.pk}/tasks", body)
    assert response.status_code == 422
    assert place in response.json()["detail"][0]["loc"]
    assert campaign_fixture.read_rows() == before


def test_the_rules_refusal_comes_with_its_numbers(player_api, ketta):
    responses = [player_api.post(f"/characters/{ketta.pk}/tasks", {"kind": "scavenge"}) for _ in range(13)]
    assert responses[-1].status_code == 409
    assert "12 tasks" in responses[-1].json()["detail"]


def test_a_token_that_only_reads_cannot_write(campaign_fixture, ketta):
    api = ApiClient(campaign_fixture.gm.user, campaign_fixture.campaign.slug, may_write=False)
    assert api.post(f"/characters/{ketta.pk}/tasks", {"kind": "happiness"}).status_code == 403
    assert api.post("/advance", api.get("/advance").json()["confirm"]).status_code == 403


def test_an_advance_is_its_preview_and_happens_once(campaign_fixture, gm_api, player_api, ketta):
    player_api.post(f"/characters/{ketta.pk}/tasks", {"kind": "happiness"})
    before = campaign_fixture.read_rows()
    preview = gm_api.get("/advance").json()
    assert campaign_fixture.read_rows() == before
    confirm = preview.pop("confirm")
    assert (player_api.get("/advance").status_code, player_api.post("/advance", confirm).status_code) == (
        403,
        403,
    )
    assert gm_api.post("/advance", confirm).json() == preview
    assert "moved already" in gm_api.post("/advance", confirm).json()["detail"]
    assert gm_api.get().json()["day"] == 31


def test_an_outdated_preview_advances_nothing(campaign_fixture, gm_api, player_api, ketta):
    confirm = gm_api.get("/advance").json()["confirm"]
    player_api.post(f"/characters/{ketta.pk}/tasks", {"kind": "happiness"})
    assert gm_api.post("/advance", confirm).status_code == 409
    assert campaign_fixture.load_game().today == 0


@pytest.mark.parametrize(
    ("query", "status"), [({"amount": 0}, 422), ({"unit": "eon"}, 422), ({"amount": 11, "unit": "year"}, 409)]
)
def test_a_span_past_the_limits_is_refused(gm_api, query, status):
    assert gm_api.get("/advance", **query).status_code == status


def test_a_first_try_that_goes_wrong_is_told_what_to_do(gm_api, client):
    assert "Authorization: Bearer" in client.get("/api/v1/campaigns").json()["detail"]
    for response in (gm_api.get("/"), gm_api.get("/nothing"), client.get("/api/v1/")):
        assert response.status_code == 404
        assert "/api/v1/docs" in response.json()["detail"]
