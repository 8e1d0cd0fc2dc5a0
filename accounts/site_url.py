"""The base URLs at which this site can be reached."""

from urllib.parse import urlsplit

from django.conf import settings

from accounts import network

WILDCARD_HOSTS = {"0.0.0.0", "::"}


def get_site_urls() -> list[str]:
    """Return the base URLs at which the server can be reached now, with the preferred one first."""
    if settings.SITE_URL:
        return [settings.SITE_URL]
    host = settings.LISTEN_HOST
    if host in WILDCARD_HOSTS:
        hosts = network.get_lan_addresses() or ["127.0.0.1"]
    else:
        hosts = [f"[{host}]" if ":" in host else host]
    return [f"http://{host}:{settings.LISTEN_PORT}" for host in hosts]


def build_absolute_url(path: str) -> str:
    """Return `path` appended to the site's preferred base URL."""
    return get_site_urls()[0] + path


def is_reachable_from_other_devices() -> bool:
    """Return whether the site's preferred URL has a host other than loopback."""
    return not network.is_loopback_host(urlsplit(build_absolute_url("/")).hostname or "")
