"""Every route of the resolver, as each kind of visitor, with GET and POST."""

from copy import deepcopy
from uuid import UUID

import pytest
from django.http import HttpResponse
from django.test import Client
from django.urls import get_resolver, path, resolve

from accounts.access import AccessRule
from campaigns.registry import RULE_SETS
from campaigns.services import memberships
from destiny_site.urls import urlpatterns as site_patterns
from tests.fixtures import create_client, get_or_create_user
from tests.site.crawl import SECRET_MARKER, get_body_text, rollback_changes, select_url_per_route
from tests.site.routes import ROUTES, build_placeholder_url, iter_routes

SIGN_IN_RULES = {AccessRule.SIGNED_IN, AccessRule.OWNER, AccessRule.MEMBER, AccessRule.GM}
CAMPAIGN_ROUTE_PREFIX = "c/<slug:slug>/"
urlpatterns = [path("careless/", lambda request: HttpResponse("ok")), *site_patterns]


@pytest.fixture(scope="module")
def urls_by_route(module_demo):
    """For each route that the demo links to, a URL that refers to existing rows."""
    return select_url_per_route(url.partition("?")[0] for url in module_demo.gm_urls)


def send_request(client, method, url):
    with rollback_changes():
        return client.generic(method, url)


def test_every_route_declares_a_rule():
    assert [route for route, rule in ROUTES.items() if rule is None] == []


def test_a_campaigns_routes_are_for_its_members():
    rules = {route: rule for route, rule in ROUTES.items() if route.startswith(CAMPAIGN_ROUTE_PREFIX)}
    assert {route for route, rule in rules.items() if rule not in {AccessRule.MEMBER, AccessRule.GM}} == set()


@pytest.mark.urls(__name__)
def test_a_route_with_no_rule_is_found_and_refused(gm):
    assert ("careless/", None) in iter_routes(get_resolver())
    assert gm.get("/careless/").status_code == 403


@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize("visitor", ["anonymous", "link holder", "outsider", "player", "GM"])
def test_each_visitor_gets_what_the_rule_allows(demo, urls_by_route, visitor, method):
    account = {"outsider": get_or_create_user("outsider"), "player": demo.player, "GM": demo.gm}.get(visitor)
    link_holder = Client()
    if visitor == "link holder":
        assert link_holder.get(demo.campaign.shared_path).status_code == 200
    failures = []
    for route, rule in ROUTES.items():
        # A new client each time, because one of the routes signs out.
        client = create_client(account) if account else Client()
        client.raise_request_exception = False
        client.cookies.update(deepcopy(link_holder.cookies))
        response = send_request(client, method, urls_by_route.get(route) or build_placeholder_url(route))
        if not is_status_expected(response, rule, visitor) or has_leak(demo, response, visitor, rule):
            failures.append(f"{route} ({rule}): {response.status_code}")
    assert failures == []


def is_status_expected(response, rule, visitor):
    status = response.status_code
    if rule in SIGN_IN_RULES and visitor in {"anonymous", "link holder"}:
        return status == 302 and response.url.startswith("/accounts/login/")
    if rule in {AccessRule.MEMBER, AccessRule.GM} and visitor == "outsider":
        return status == 404
    if rule is AccessRule.OWNER or (rule is AccessRule.GM and visitor == "player"):
        return status == 403
    if rule in SIGN_IN_RULES and visitor == "GM":
        return status < 500 and status != 403
    return status < 500


def has_leak(demo, response, visitor, rule):
    """Return whether `response` shows a secret or the campaign's name to a `visitor` who may not see it."""
    text = get_body_text(response)
    if visitor != "GM" and SECRET_MARKER in text.lower():
        return True
    return visitor not in {"player", "GM"} and rule is not AccessRule.LINK and demo.campaign.name in text


def test_a_made_up_token_opens_nothing(demo):
    routes = [route for route, rule in ROUTES.items() if rule is AccessRule.LINK]
    assert {
        route: send_request(Client(), "GET", build_placeholder_url(route)).status_code for route in routes
    } == dict.fromkeys(routes, 404)


def test_a_post_from_another_site_is_refused(demo, urls_by_route):
    client = Client(enforce_csrf_checks=True)
    client.force_login(demo.gm)
    protected_urls = [
        urls_by_route.get(route) or build_placeholder_url(route)
        for route, rule in ROUTES.items()
        if rule in SIGN_IN_RULES
    ]
    assert [url for url in protected_urls if client.post(url).status_code != 403] == []


def test_another_campaigns_id_in_a_path_is_not_found(demo, urls_by_route):
    rule_sets = [rule_set.key for rule_set in RULE_SETS]
    memberships.create_campaign("Other", demo.gm, slug="other", rule_sets=rule_sets)
    client = create_client(demo.gm)
    failures = []
    for url in urls_by_route.values():
        arguments = resolve(url).kwargs.values()
        if url.startswith("/c/demo/") and any(isinstance(value, UUID) for value in arguments):
            foreign_url = url.replace("/c/demo/", "/c/other/")
            statuses = {send_request(client, method, foreign_url).status_code for method in ("GET", "POST")}
            if statuses - {405} != {404}:
                failures.append(f"{foreign_url}: {statuses}")
    assert failures == []
