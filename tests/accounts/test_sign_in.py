import pytest
from django.contrib.auth import get_user
from django.core.exceptions import NON_FIELD_ERRORS

from accounts.forms import NewAccountForm
from accounts.models import User
from accounts.site_url import is_reachable_from_other_devices
from tests.fixtures import create_client, get_or_create_user

pytestmark = pytest.mark.django_db
PASSWORD = "amber-and-teal"


@pytest.fixture
def ana():
    return User.objects.create_user("Ana", password=PASSWORD)


def submit_login(client, password=PASSWORD, **extra_fields):
    return client.post("/accounts/login/", {"login": "ana", "password": password, **extra_fields})


def is_rate_limited(response):
    return response.context["form"].has_error(NON_FIELD_ERRORS, "too_many_login_attempts")


def test_signing_in_ignores_the_case_of_the_name_and_signing_out_needs_a_post(client, ana):
    assert submit_login(client, next="/about/").url == "/about/"
    client.get("/accounts/logout/")
    assert get_user(client) == ana
    client.post("/accounts/logout/")
    assert get_user(client).is_anonymous


def test_usernames_ignore_case_in_every_script(client, settings):
    settings.OPEN_SIGNUP = True
    account = User.objects.create_user("šárka", password=PASSWORD)
    assert "username" in NewAccountForm({"username": "Šárka", "password": PASSWORD}).errors
    client.post("/accounts/signup/", {"username": "ŠÁRKA", "password1": PASSWORD})
    assert User.objects.count() == 1
    submit_login(client, login="š.rka")
    assert get_user(client).is_anonymous
    submit_login(client, login="Šárka")
    assert get_user(client) == account


def test_accounts_are_listed_in_alphabetical_order():
    owner = User.objects.create_superuser("Zora")
    for username in ("Émile", "dara"):
        User.objects.create_user(username)
    text = create_client(owner).get("/accounts/all/").text
    assert text.index("dara") < text.index("Émile") < text.index("Zora")


def test_signing_in_never_leads_to_another_site(client, ana):
    assert submit_login(client, next="https://elsewhere.example/").url == "/"


def test_guessing_a_password_locks_even_the_right_one_out(client, ana):
    for _ in range(5):
        submit_login(client, "a wrong guess")
    assert is_rate_limited(submit_login(client))
    assert get_user(client).is_anonymous


@pytest.mark.parametrize("is_open", [False, True])
def test_strangers_can_sign_up_only_if_the_host_says_so(client, settings, is_open):
    settings.OPEN_SIGNUP = is_open
    client.post("/accounts/signup/", {"username": "bo", "password1": PASSWORD})
    assert User.objects.filter(username="bo", is_superuser=False).exists() == is_open


def test_changing_a_password_needs_the_old_one(ana):
    client, new = create_client(ana), {"password1": "slate-and-glass", "password2": "slate-and-glass"}
    assert client.post("/accounts/password/", {"oldpassword": "wrong", **new}).status_code == 200
    assert client.post("/accounts/password/", {"oldpassword": PASSWORD, **new}).url == "/"
    assert User.objects.get().check_password("slate-and-glass")


def test_an_account_with_no_password_can_choose_one():
    client = create_client(User.objects.create_user("demo-gm"))
    url = client.get("/accounts/password/").url
    client.post(url, {"password1": PASSWORD, "password2": PASSWORD})
    assert get_or_create_user("demo-gm").check_password(PASSWORD)


@pytest.mark.parametrize(
    ("site_url", "is_reachable"),
    [
        ("", False),
        ("http://localhost:8000", False),
        ("http://[::1]:8000", False),
        ("http://127.0.0.2:8000", False),
        ("https://aldeia.example", True),
    ],
)
def test_whether_phones_can_reach_the_site(settings, site_url, is_reachable):
    settings.SITE_URL = site_url
    assert is_reachable_from_other_devices() is is_reachable
