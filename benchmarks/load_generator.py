"""An HTTP load generator that uses far less CPU than the server that it measures."""

import asyncio
import re
from time import perf_counter

CONNECTION_COUNT = 8


def build_request(path):
    """Return the raw bytes of an HTTP GET request for `path`."""
    return f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip\r\n\r\n".encode()


def measure_request_rate(port, path, seconds=1.0):
    """Return the requests per second that `path` serves over a period of `seconds`."""

    async def send_requests(deadline):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        served = 0
        while perf_counter() < deadline:
            writer.write(build_request(path))
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200"), head
            await reader.readexactly(int(re.search(rb"(?i)content-length: (\d+)", head)[1]))
            served += 1
        writer.close()
        return served

    async def run_clients():
        start = perf_counter()
        served = await asyncio.gather(*(send_requests(start + seconds) for _ in range(CONNECTION_COUNT)))
        return sum(served) / (perf_counter() - start)

    return asyncio.run(run_clients())
