"""Crawls the demo as each kind of user. Every secret in it contains SECRET_MARKER."""

import re

from django.apps import apps
from django.test import Client

from campaigns.models import GameRow
from campaigns.persistence.game import Game
from campaigns.realtime.hub import load_snapshot
from tests.fixtures import create_client
from tests.site.crawl import (
    SECRET_MARKER,
    classify_url,
    crawl_pages,
    get_body_text,
    list_forms,
    rollback_changes,
    select_url_per_route,
)

UUID_PATTERN = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def list_secret_keys(demo):
    game = Game(demo.campaign, is_gm=True)
    models = [model for model in apps.get_models() if issubclass(model, GameRow)]
    return {str(row.pk) for model in models for row in game.all(model) if row.is_secret}


def list_leaking_urls(pages, keys=frozenset()):
    texts = {url: get_body_text(response) + str(response.headers) for url, response in pages.items()}
    return [
        url
        for url, text in texts.items()
        if SECRET_MARKER in text.lower() or keys & set(UUID_PATTERN.findall(text))
    ]


def get_error_statuses(pages):
    return {url: response.status_code for url, response in pages.items() if response.status_code >= 400}


def test_the_gm_meets_secrets_and_no_broken_link(demo):
    assert get_error_statuses(demo.gm_pages) == {}
    assert len(list_leaking_urls(demo.gm_pages)) > 5


def test_reading_changes_nothing(demo):
    assert demo.get_revision() == demo.campaign.revision


def test_no_page_has_anything_inline(demo):
    inline = re.compile(
        r"<style|<script(?![^>]*\b(?:src=|type=\"application/json))|<[^>]*\s(?:style|on\w+)=\""
    )
    pages = {url: page for url, page in demo.gm_pages.items() if "html" in page["Content-Type"]}
    assert [url for url, page in pages.items() if inline.search(get_body_text(page))] == []
    assert all("default-src 'self'" in page["Content-Security-Policy"] for page in pages.values())


def test_a_player_meets_no_secret_and_no_broken_link(demo):
    pages = crawl_pages(create_client(demo.player), "/", per_kind=40, per_route=80)
    assert len(pages) > 20
    assert list_leaking_urls(pages, list_secret_keys(demo)) == []
    assert get_error_statuses(pages) == {}


def test_a_link_holder_meets_no_secret_and_no_broken_link(demo, monkeypatch):
    pages = crawl_pages(Client(), demo.campaign.shared_path, per_kind=40)
    assert "Lanternfall" in get_body_text(pages[demo.campaign.shared_path])
    assert list_leaking_urls(pages, list_secret_keys(demo)) == []
    assert get_error_statuses(pages) == {}
    assert not [url for url in pages if url.startswith("/c/")]

    monkeypatch.setattr("campaigns.realtime.hub.close_old_connections", lambda: None)
    frame = load_snapshot(demo.campaign.pk, with_board=True).board_frame.decode()
    assert "Lanternfall" in frame
    assert SECRET_MARKER not in frame.lower()


def test_a_player_learns_nothing_at_the_gms_addresses(demo):
    client, keys = create_client(demo.player), list_secret_keys(demo)
    urls = [url for url in demo.gm_urls if SECRET_MARKER not in url.lower()]
    secret_urls = [url for url in urls if keys & set(UUID_PATTERN.findall(url.partition("?")[0]))]
    pages = {url: client.get(url) for url in {*secret_urls, *select_url_per_route(urls).values()}}
    assert list_leaking_urls(pages) == []
    assert secret_urls
    assert [url for url in secret_urls if pages[url].status_code not in {403, 404, 405}] == []


def test_a_player_learns_nothing_by_pressing_buttons(demo):
    client, keys, leaking_urls = create_client(demo.player), list_secret_keys(demo), []
    for form in {
        classify_url(form.action): form for form in list_forms(crawl_pages(client, "/c/demo/"))
    }.values():
        for url, button_data in form.buttons:
            if form.method == "post" and url.startswith("/c/"):
                with rollback_changes():
                    response = client.post(url, form.get_initial_data() | button_data, follow=True)
                leaking_urls += list_leaking_urls({url: response}, keys)
    assert leaking_urls == []
