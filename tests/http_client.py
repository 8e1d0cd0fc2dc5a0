"""An HTTP client for tests against a real server, without a browser."""

from contextlib import contextmanager

import httpx

from tests.processes import TIMEOUT_SECONDS


class ServerClient(httpx.Client):
    """Keeps cookies and sends the CSRF token, as a page would."""

    def __init__(self, url, **options):
        super().__init__(base_url=url, **{"timeout": TIMEOUT_SECONDS, "trust_env": False, **options})
        self.cookies["csrftoken"] = self.headers["X-CSRFToken"] = "a" * 32

    @classmethod
    def sign_in(cls, site, label, **options):
        """Return a client that is signed in as the demo account `label`: "GM" or "Player"."""
        client = cls(site.build_url(), **options)
        session = httpx.get(site.get_printed_link(label), trust_env=False, timeout=TIMEOUT_SECONDS).cookies[
            "sessionid"
        ]
        client.cookies["sessionid"] = session
        return client

    @contextmanager
    def open_event_stream(self, url):
        """Open the server-sent event stream at `url`, and yield an iterator of (name, data) pairs."""
        with self.stream("GET", url) as response:
            response.raise_for_status()
            yield _parse_events(response.iter_lines())


def _parse_events(lines):
    name, data = "message", []
    for line in lines:
        key, _, value = line.partition(":")
        if key == "event":
            name = value.strip()
        elif key == "data":
            data.append(value.removeprefix(" "))
        elif not line:
            yield name, "\n".join(data)
            name, data = "message", []
