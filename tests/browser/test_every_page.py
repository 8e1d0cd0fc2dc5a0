"""Each kind of page that the demo links to, with every name at its longest."""

from collections import Counter

import pytest

from tests.browser.checks import (
    DESKTOP_WIDTH,
    PHONE_WIDTH,
    find_color_errors,
    find_markup_errors,
    find_overflow_errors,
)
from tests.site.crawl import classify_url, walk_urls
from tests.site.markup import ParsedPage

SET_LONGEST_NAMES_CODE = """
from django.apps import apps
from campaigns.models import GameRow
Campaign.objects.update(name="W" * 60)
for model in apps.get_models():
    if issubclass(model, GameRow) and any(field.name == "name" for field in model._meta.fields):
        for row in game.all(model):
            row.name = row.name and row.name.ljust(60, "w")
"""
OPEN_DETAILS_SCRIPT = (
    "document.querySelectorAll('details').forEach((panel) => (panel.name = '', panel.open = true))"
)
# For each element, the tags, classes and attribute names of it and its ancestors, which select its colors.
LIST_ELEMENT_PATHS_SCRIPT = """() => {
  const describe = (element) => [element.tagName, ...element.classList, ...element.getAttributeNames()];
  const getPath = (element) => (element ? `${getPath(element.parentElement)} ${describe(element)}` : "");
  return [...new Set([...document.querySelectorAll("body *")].map(getPath))].join("\\n");
}"""
# Pages of one route share a template, and axe takes half a second for each.
MAX_AXE_RUNS_PER_ROUTE = 2


def audit_reachable_pages(page, *start_urls):
    urls_by_error, route_counts, checked_element_paths = {}, Counter(), set()

    def audit_url(url):
        response = page.request.get(url)
        # Downloads and htmx's fragments are not pages.
        if (
            not response.body().lstrip().lower().startswith(b"<!doctype")
            or "content-disposition" in response.headers
        ):
            return []
        page.goto(url)
        page.evaluate(OPEN_DETAILS_SCRIPT)
        route = classify_url(url)[0]
        route_counts[route] += 1
        errors = find_overflow_errors(page)
        if route_counts[route] <= MAX_AXE_RUNS_PER_ROUTE:
            errors += find_markup_errors(page)
            element_paths = set(page.evaluate(LIST_ELEMENT_PATHS_SCRIPT).splitlines())
            if not element_paths <= checked_element_paths:
                checked_element_paths.update(element_paths)
                errors += find_color_errors(page)
        for error in errors:
            urls_by_error.setdefault(error, url)
        return ParsedPage(url, response.text()).links

    walk_urls(start_urls, audit_url, per_kind=1, per_route=6)
    assert route_counts
    assert not urls_by_error, "\n".join(f"{url}\n    {error}" for error, url in urls_by_error.items())


@pytest.mark.parametrize(
    ("who", "width"), [("GM", DESKTOP_WIDTH), ("Player", PHONE_WIDTH), ("Shared page", PHONE_WIDTH)]
)
def test_every_page_passes_axe_and_fits_a_phone(site, open_page, who, width):
    site.run_and_commit(SET_LONGEST_NAMES_CODE)
    page = open_page(site.get_printed_link(who), width)
    audit_reachable_pages(page, page.url.removeprefix(site.build_url("")))


def test_so_do_the_pages_before_the_first_campaign(empty_site, open_page):
    open_page.allow_errors("404")
    link = empty_site.get_printed_link("owner")
    page = open_page(link, PHONE_WIDTH)
    audit_reachable_pages(
        page, link.removeprefix(empty_site.build_url("")), "/accounts/login/", "/join/dead/", "/nowhere/"
    )
    page.goto(link)
    page.get_by_label("Username").fill("w" * 30)
    page.get_by_label("Password").fill("amber-and-teal")
    page.get_by_role("button", name="Make my account").click()
    page.wait_for_url("/")
    audit_reachable_pages(page, "/")
