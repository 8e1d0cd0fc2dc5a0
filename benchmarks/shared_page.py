"""The shared page: requests per second, and bytes transferred on a first visit."""

import re
from statistics import median
from urllib.parse import urljoin, urlsplit

from benchmarks.load_generator import measure_request_rate
from tests.http_client import ServerClient
from tests.site.markup import ParsedPage

ROUND_COUNT = 5


def run_benchmark(runner):
    path = urlsplit(runner.site.get_printed_link("Shared page")).path
    # Interleaved, so that background load affects both equally.
    rounds = [
        (measure_request_rate(runner.site.port, path), measure_request_rate(runner.bare_port, "/"))
        for _ in range(ROUND_COUNT)
    ]
    note = f"{median(shared for shared, _ in rounds):,.0f} requests a second"
    ratio = median(shared / bare for shared, bare in rounds)
    runner.report("Shared page against the bare view", ratio, "times", at_least=0.75, note=note)
    runner.report(
        "A first visit transfers", measure_first_visit_bytes(runner.site, path) / 1000, "KB", at_most=80
    )


def measure_first_visit_bytes(site, path):
    """Return the total size of the page, its static files, their headers and the first stream event."""
    client = ServerClient(site.build_url(), headers={"Accept-Encoding": "gzip"})
    page = client.get(path)
    static_urls = {link for link in ParsedPage(path, page.text).links if link.startswith("/static/")}
    responses = [page, *map(client.get, static_urls)]
    for response in responses:
        if response.url.path.endswith(".css"):
            names = re.findall(r"""url\(["']?(?!data:)([^"')]+)""", response.text)
            responses += [client.get(urljoin(response.url.path, name)) for name in set(names)]
    stream_url = re.search(r'data-stream="(.*?)"', page.text)[1]
    with client.open_event_stream(stream_url) as events:
        first_event_bytes = len(next(events)[1].encode())
    headers = sum(
        len(name) + len(value) + 4 for response in responses for name, value in response.headers.items()
    )
    return sum(response.num_bytes_downloaded for response in responses) + headers + first_event_bytes
