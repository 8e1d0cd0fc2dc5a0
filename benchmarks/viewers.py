"""Latency and memory use of one web process with thousands of live streams on one shared page."""

import asyncio
import resource
from statistics import median, quantiles
from time import perf_counter
from urllib.parse import urlsplit

import psutil
import uvloop

from benchmarks.load_generator import build_request
from campaigns.models import Campaign
from communities.models import Community

CHANGE_COUNT, CONNECTION_BATCH_SIZE = 40, 100


class Viewer(asyncio.Protocol):
    def __init__(self):
        self.received_at = asyncio.get_running_loop().create_future()

    def data_received(self, data):
        """Resolve `received_at` with the current time when `data` ends a board event."""
        # A board event ends with an HTML tag, and a heartbeat does not.
        if b">\n\n" in data[-40:] and not self.received_at.done():
            self.received_at.set_result(perf_counter())


async def connect_viewer(port, path):
    """Open an event stream at `path`, and return its `Viewer` once the first board arrives."""
    transport, viewer = await asyncio.get_running_loop().create_connection(Viewer, "127.0.0.1", port)
    transport.write(build_request(path))
    await viewer.received_at
    return viewer


async def connect_viewers(port, path, viewer_count):
    batches = [
        await asyncio.gather(*(connect_viewer(port, path) for _ in range(CONNECTION_BATCH_SIZE)))
        for _ in range(viewer_count // CONNECTION_BATCH_SIZE)
    ]
    return [viewer for batch in batches for viewer in batch]


async def measure_broadcast_delay(viewers, change):
    """Return the seconds from calling `change` until the last of `viewers` receives the new board."""
    for viewer in viewers:
        viewer.received_at = asyncio.get_running_loop().create_future()
    start = perf_counter()
    await asyncio.to_thread(change)
    return max([await viewer.received_at for viewer in viewers]) - start


async def measure_latency_and_memory(runner, site, changes):
    path = urlsplit(site.get_printed_link("Shared page")).path + "stream/"
    viewers = await connect_viewers(site.port, path, 1_000)
    delays = [1000 * await measure_broadcast_delay(viewers, changes[n % 2]) for n in range(CHANGE_COUNT)]
    note = f"median {median(delays):.0f} ms"
    runner.report(
        "A tap reaches the last of 1,000, p95", quantiles(delays, n=20)[-1], "ms", at_most=100, note=note
    )
    viewers += await connect_viewers(site.port, path, 1_000)
    await measure_broadcast_delay(viewers, changes[0])
    await measure_broadcast_delay(viewers, changes[1])
    memory = psutil.Process(site.child.pid).memory_info().rss / 1e6
    runner.report("The whole server with 2,000 streams", memory, "MB", at_most=200)


def run_benchmark(runner):
    resource.setrlimit(resource.RLIMIT_NOFILE, (8_192, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    home = Community.objects.get(campaign=Campaign.objects.get(slug="demo"), name="Lanternfall")
    gm = runner.create_client()
    # Restart the server, so that its memory use excludes the other benchmarks.
    runner.site.stop()
    site = runner.site.start()
    pool_url = site.build_url(f"/c/demo/communities/{home.pk}/pools/health")
    changes = [lambda: gm.post(f"{pool_url}/harm/"), lambda: gm.post(f"{pool_url}/heal/")]
    uvloop.run(asyncio.wait_for(measure_latency_and_memory(runner, site, changes), 300))
