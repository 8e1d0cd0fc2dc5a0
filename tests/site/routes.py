"""Every route of the site, with the access rule that it declares."""

import re
from uuid import uuid4

from django.urls import URLResolver, get_resolver


def iter_routes(resolver, prefix=""):
    for entry in resolver.url_patterns:
        if isinstance(entry, URLResolver):
            yield from iter_routes(entry, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern), getattr(entry.callback, "access", None)


ROUTES = dict(iter_routes(get_resolver()))


def build_placeholder_url(route):
    """Return a URL for `route` with the demo's slug and a placeholder for every other parameter."""

    def get_placeholder(parameter):
        converter, _, name = parameter[1].rpartition(":")
        return (
            "demo" if name in {"slug", "campaign"} else {"uuid": str(uuid4()), "int": "1"}.get(converter, "x")
        )

    return "/" + re.sub(r"<(.*?)>", get_placeholder, route)
