"""Submits edge-case values to every form of the demo. None may cause a 500 or unescaped markup."""

import re
import traceback
from copy import deepcopy
from itertools import islice
from random import Random
from urllib.parse import parse_qs, urlencode, urlsplit
from uuid import UUID

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from campaigns.models import Invite
from campaigns.persistence.game import Game
from campaigns.services import memberships
from tests.fixtures import create_client
from tests.site.crawl import (
    classify_url,
    crawl_pages,
    get_body_text,
    list_forms,
    parse_response,
    rollback_changes,
    select_url_per_route,
)
from tests.site.routes import ROUTES, build_placeholder_url

MARKUP = "\"'><blink>{{ 7 }} & @everyone"
NUMBER_VALUES = ["", "0", "-1", "2147483648", "-" + "9" * 30, "9" * 5_000, "1e308", "nan", "1.5", "²", "٣"]
TEXT_VALUES = [
    "",
    " ",
    "a\0b",
    MARKUP,
    "🐙\u202eﷺ" * 9,
    "x" * 30_000,
    "a\r\nb",
    "[]",
    "%s {0} \\",
    str(UUID(int=1)),
]
FILE_CONTENTS = [b"", b"\0\xff" * 100, b"{}", b"[" * 5_000, b"PK\x03\x04", b"\x89PNG\r\n\x1a\n", b"name\n\0"]
MAX_CONTROLS = 10
SHARD_COUNT = 4


def build_boundary_data(form, limit):
    """Return data with every control of `form` at its `limit`, which is "min" or "max"."""
    data = form.build_valid_data()
    for name, control in form.controls.items():
        if limit in control.attributes:
            data[name] = control.attributes[limit]
        elif control.options and control.type != "checkbox":
            data[name] = control.options[-1 if limit == "max" else 0]
        elif limit == "max" and "maxlength" in control.attributes:
            data[name] = MARKUP.ljust(int(control.attributes["maxlength"]), "W")
    return data


def choose_edge_values(control, rng):
    if control.type == "file":
        names = control.attributes.get("accept", "").replace("/", ".").split(",")
        return [SimpleUploadedFile("odd" + rng.choice(names), content) for content in FILE_CONTENTS]
    typed_values = NUMBER_VALUES if control.type == "number" else TEXT_VALUES
    return [rng.choice(typed_values), rng.choice(NUMBER_VALUES + TEXT_VALUES)]


def generate_form_data(form):
    rng = Random(str(classify_url(form.action)))
    controls = [control for name, control in form.controls.items() if name != "csrfmiddlewaretoken"]
    if controls:
        yield from ({}, build_boundary_data(form, "min"), build_boundary_data(form, "max"))
        for value in ("a\0b", MARKUP, NUMBER_VALUES[4]):
            yield {control.name: value for control in controls}
    for control in rng.sample(controls, min(len(controls), MAX_CONTROLS)):
        for value in choose_edge_values(control, rng):
            yield form.build_valid_data() | {control.name: value}


def add_if_new(key, seen):
    is_added = key not in seen
    seen.add(key)
    return is_added


class FormFuzzer:
    def __init__(self, demo, account):
        self.demo, self.failures, self.request_count, self.accepted_count = demo, {}, 0, 0
        self.client = create_client(account) if account else Client()
        self.stored_values = set()

    def send(self, method, url, data):
        """Return the response, or None on failure. If it stored a new value, also check the shared page."""
        self.request_count += 1
        cookies = deepcopy(self.client.cookies)
        with rollback_changes():
            try:
                response = getattr(self.client, method)(url, data, follow=True)
                self.check_response(url, response)
                if self.demo.get_revision() != self.demo.campaign.revision:
                    self.accepted_count += 1
                    connection.check_constraints()
                    if self.record_stored_values():
                        self.check_response(url, self.client.get(self.demo.campaign.shared_path))
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                locations = [
                    f"{frame.filename}:{frame.lineno}" for frame in frames if ".venv" not in frame.filename
                ]
                sent_data = {name: str(value)[:30] for name, value in data.items()}
                self.failures.setdefault(locations[-1], f"{method} {url} {sent_data}: {error!r:.200}")
                response = None
        self.client.cookies = cookies
        return response

    def record_stored_values(self):
        """Return False if earlier requests stored every value that this one did, in the same fields."""
        campaign = self.demo.campaign
        values = {
            # A new row has a new key each time, so new rows of one model are compared with each other.
            (change["model"], change["before"] and change["id"], name, repr(value))
            for entry in campaign.ledger.filter(number__gt=campaign.revision)
            for change in entry.changes
            for name, value in (change["after"] or {"is_removed": True}).items()
        }
        is_repeat = bool(values) and values <= self.stored_values
        self.stored_values |= values
        return not is_repeat

    def check_response(self, url, response):
        assert response.status_code < 500, response.status_code
        assert "html" not in response.get("Content-Type", "") or "<blink>" not in get_body_text(response), (
            "unescaped"
        )

    def probe_forms(self, forms):
        """Submit each kind of form once with valid data, and fuzz each distinct route and field set once."""
        kinds, signatures, crawled_count = set(), set(), len(forms)
        for index, form in enumerate(forms):
            for url, button_data in form.buttons or [(form.action, {})]:
                kind, fields = classify_url(url), (*form.controls, *button_data)
                if add_if_new((kind, fields), kinds):
                    response = self.send(form.method, url, form.build_valid_data() | button_data)
                    # A response may hold a follow-up form. Only one level is followed, since some forms grow
                    # without limit.
                    if response and not response.redirect_chain and index < crawled_count:
                        forms += [f for f in parse_response(url, response).forms if f.action.startswith(url)]
                if add_if_new((kind[0], fields), signatures):
                    for data in islice(generate_form_data(form), 4 if button_data else None):
                        self.send(form.method, url, data | button_data)

    def assert_no_failures(self):
        assert self.request_count
        assert not self.failures, "\n".join(
            f"{location}\n    {failure}" for location, failure in self.failures.items()
        )


@pytest.mark.parametrize("part", range(SHARD_COUNT))
def test_the_gms_forms(demo, part):
    forms = list_forms(demo.gm_pages)
    routes = sorted({classify_url(form.action)[0] for form in forms})[part::SHARD_COUNT]
    fuzzer = FormFuzzer(demo, demo.gm)
    fuzzer.probe_forms([form for form in forms if classify_url(form.action)[0] in routes])
    fuzzer.assert_no_failures()
    assert fuzzer.accepted_count > 20, "too few attempts got past the forms' own checks"


def test_a_players_forms(demo):
    fuzzer = FormFuzzer(demo, demo.player)
    fuzzer.probe_forms(list_forms(crawl_pages(fuzzer.client, "/c/demo/", per_kind=1, per_route=2)))
    fuzzer.assert_no_failures()


def test_the_forms_that_need_no_account(demo, settings):
    settings.OPEN_SIGNUP = True
    memberships.create_invite(Game(demo.campaign, is_gm=True))
    fuzzer = FormFuzzer(demo, None)
    fuzzer.probe_forms(list_forms(crawl_pages(fuzzer.client, "/", Invite.objects.last().get_absolute_url())))
    fuzzer.assert_no_failures()


def test_paths(demo):
    fuzzer = FormFuzzer(demo, demo.gm)
    for route in ROUTES:
        for parameter in re.findall(r"<(?!uuid|slug:slug).*?>", route):
            for value in ("9" * 30, "a%00b"):
                for method in ("get", "post"):
                    fuzzer.send(method, build_placeholder_url(route.replace(parameter, value)), {})
    fuzzer.assert_no_failures()


def test_query_strings(demo):
    fuzzer = FormFuzzer(demo, demo.gm)
    for url in select_url_per_route(url for url in demo.gm_pages if "?" in url).values():
        parts = urlsplit(url)
        query = parse_qs(parts.query)
        for name in query:
            for value in ("", "-1", NUMBER_VALUES[4], "a\0b", MARKUP):
                fuzzer.send("get", f"{parts.path}?{urlencode(query | {name: value}, doseq=True)}", {})
    for value in NUMBER_VALUES + TEXT_VALUES:
        fuzzer.send("get", "/c/demo/ledger/", {"page": value})
    fuzzer.assert_no_failures()
