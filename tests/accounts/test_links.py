from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.auth import get_user
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from accounts import links
from accounts.models import Link, User
from tests.fixtures import create_client, get_or_create_user

pytestmark = pytest.mark.django_db
PASSWORD = "amber-and-teal"


def test_the_owners_link_makes_the_owner_once(client):
    path = links.create_link_path(Link.Purpose.OWNER)
    assert client.get(path).status_code == 200
    assert client.post(path, {"username": "ana", "password": PASSWORD}).url == "/"
    assert get_user(client).is_superuser
    assert Client().post(path, {"username": "bo", "password": PASSWORD}).status_code == 404
    assert User.objects.count() == 1


def test_an_account_link_makes_no_owner_and_leaves_other_links_alone(client):
    first, second = (links.create_link_path(Link.Purpose.ACCOUNT) for _ in range(2))
    client.post(first, {"username": "ana", "password": PASSWORD})
    assert not User.objects.get(username="ana").is_superuser
    assert Client().get(second).status_code == 200


@pytest.mark.parametrize(
    ("overrides", "field"),
    [
        ({"username": "TAKEN"}, "username"),
        ({"username": "two words"}, "username"),
        ({"username": "ﷺ" * 30}, "username"),
        ({"password": "short"}, "password"),
        ({"password": "password123"}, "password"),
    ],
)
def test_bad_input_does_not_spend_the_link(client, overrides, field):
    get_or_create_user("taken")
    path = links.create_link_path(Link.Purpose.ACCOUNT)
    response = client.post(path, {"username": "ana", "password": PASSWORD} | overrides)
    assert list(response.context["form"].errors) == [field]
    assert (User.objects.count(), Link.objects.count()) == (1, 1)


def test_a_username_taken_at_the_last_moment_is_a_field_error(client, monkeypatch):
    get_or_create_user("ana")
    monkeypatch.setattr("accounts.forms.NewAccountForm.clean_username", lambda form: "ana")
    response = client.post(
        links.create_link_path(Link.Purpose.ACCOUNT), {"username": "ana", "password": PASSWORD}
    )
    assert response.context["form"].has_error("username", "username_taken")
    assert Link.objects.count() == 1


def test_a_link_expires(client):
    path = links.create_link_path(Link.Purpose.SIGN_IN, get_or_create_user("ana"))
    Link.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(path).status_code == 404


def test_a_newer_link_replaces_the_older(client):
    older, newer = (
        links.create_link_path(Link.Purpose.SIGN_IN, get_or_create_user("ana"), "/about/") for _ in range(2)
    )
    assert client.get(older).status_code == 404
    assert client.get(newer).url == "/about/"
    assert get_user(client).username == "ana"
    assert Client().get(newer).status_code == 404


def test_the_database_holds_no_token():
    token = links.create_link_path(Link.Purpose.OWNER).split("/")[-2]
    assert token not in str(list(Link.objects.values()))


def test_a_reset_from_the_command_line_signs_out_everywhere_else(client):
    other_client, stdout = create_client(get_or_create_user("ana")), StringIO()
    call_command("reset_password", "ANA", stdout=stdout)
    client.post(stdout.getvalue().strip(), {"password": PASSWORD})
    assert User.objects.get().check_password(PASSWORD)
    assert client.get("/").status_code == 200
    assert other_client.get("/").status_code == 302


def test_a_reset_needs_an_account():
    with pytest.raises(CommandError, match="no account named nobody"):
        call_command("reset_password", "nobody")


def test_the_owner_makes_reset_links_and_a_gm_cannot(campaign_fixture, gm):
    url = f"/accounts/all/{campaign_fixture.player.user_id}/reset/"
    assert gm.post(url).status_code == 403
    owner = create_client(User.objects.create_superuser("owner"))
    assert owner.get(url).context["link"] is None
    assert not Link.objects.exists()
    assert "New password for player" in Client().get(owner.post(url).context["link"]).text


def test_guessing_links_is_rate_limited(client):
    statuses = [client.get(f"/accounts/link/guess{n}/").status_code for n in range(31)]
    assert statuses == [404] * 30 + [429]
