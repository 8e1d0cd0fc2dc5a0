"""Stalled, oversized and chunked request bodies."""

import asyncio
import errno
import socket
from contextlib import ExitStack
from http.client import HTTPResponse
from tempfile import SpooledTemporaryFile
from types import SimpleNamespace
from unittest.mock import Mock
from uuid import UUID

import pytest

from destiny_site import request_bodies
from tests.http_client import ServerClient
from tests.server import ServerProcess

UPLOAD_LIMITS_MB = {
    "/import/": 100,
    "/c/demo/characters/foundry/": 10,
    "/c/demo/settings/spreadsheets/residents/": 5,
    f"/c/demo/map/{UUID(int=1)}/picture/": 10,
}


def post_body(path, headers, chunks, *, delay=0, is_disconnected=False):
    """Send `chunks` through the middleware. With fewer bytes than Content-Length, the client stalls."""
    result = SimpleNamespace(status=None, text="", body=None, bytes_before_response=0)
    pending_chunks = list(chunks)
    is_truncated = sum(map(len, chunks)) < int(headers.get("content-length", 0))

    async def receive_chunk():
        if not pending_chunks:
            if not is_disconnected:
                await asyncio.Event().wait()
            return {"type": "http.disconnect"}
        await asyncio.sleep(delay)
        chunk = pending_chunks.pop(0)
        if result.status is None:
            result.bytes_before_response += len(chunk)
        return {"type": "http.request", "body": chunk, "more_body": bool(pending_chunks) or is_truncated}

    async def record_response(message):
        result.status = message.get("status", result.status)
        result.text += message.get("body", b"").decode()

    async def read_body(scope, receive, send):
        result.headers, result.body, message = dict(scope["headers"]), b"", {"more_body": True}
        while message["more_body"]:
            message = await receive()
            result.body += message["body"]

    encoded_headers = [(name.encode(), str(value).encode()) for name, value in headers.items()]
    scope = {"type": "http", "method": "POST", "path": path, "headers": encoded_headers}
    asyncio.run(request_bodies.BodyBufferMiddleware(read_body)(scope, receive_chunk, record_response))
    return result


@pytest.fixture(autouse=True)
def disable_linger(monkeypatch):
    monkeypatch.setattr(request_bodies, "LINGER_SECONDS", 0)


@pytest.mark.parametrize(
    ("path", "limit_mb"), [*UPLOAD_LIMITS_MB.items(), ("/accounts/login/", 2.5), ("/x", 2.5)]
)
def test_a_body_past_its_routes_limit_is_refused_unread(path, limit_mb):
    result = post_body(path, {"content-length": int(limit_mb * 1_000_000) + 100_000}, [b"x"])
    assert (result.status, result.body, result.bytes_before_response) == (413, None, 0)
    assert f"That is {limit_mb + 0.1:.1f} MB, and the limit is {limit_mb} MB." in result.text


def test_a_signed_out_upload_is_refused_unread(transactional_db):
    result = post_body("/import/", {"content-length": 90_000_000, "cookie": f"sessionid={'a' * 32}"}, [b"x"])
    assert (result.status, result.body, result.bytes_before_response) == (403, None, 0)


def test_a_chunked_body_is_cut_off_at_the_limit_and_the_api_answers_in_json():
    result = post_body("/api/v1/calculators/craft", {"transfer-encoding": "chunked"}, [bytes(1_000_000)] * 9)
    assert (result.status, result.body, result.bytes_before_response) == (413, None, 3_000_000)
    assert result.text == '{"detail": "That is too large, and the limit is 2.5 MB. Nothing was saved."}'


def test_a_chunked_body_is_passed_on_whole_with_its_length():
    chunks = [b"a" * 700_000, b"b" * 700_000, b""]
    result = post_body("/accounts/login/", {"transfer-encoding": "chunked"}, chunks)
    assert (result.body, result.headers) == (b"".join(chunks), {b"content-length": b"1400000"})


@pytest.mark.parametrize("chunks", [[b"x" * 5_000], [b"x"] * 10_000], ids=["stalled", "trickled"])
def test_a_slow_body_times_out(monkeypatch, chunks):
    monkeypatch.setattr(request_bodies, "IDLE_TIMEOUT_SECONDS", 0.1)
    result = post_body("/import/", {"content-length": 10_000}, chunks, delay=0.02)
    assert (result.status, result.body) == (408, None)
    assert "The upload stalled" in result.text


def test_a_truncated_body_never_reaches_a_view():
    result = post_body("/accounts/login/", {"content-length": 100}, [b"login=an"], is_disconnected=True)
    assert (result.status, result.body) == (None, None)


def test_a_full_disk_is_reported(monkeypatch):
    monkeypatch.setattr(SpooledTemporaryFile, "rollover", Mock(side_effect=OSError(errno.ENOSPC, "Full")))
    result = post_body("/import/", {"content-length": 2_000_000}, [bytes(2_000_000)])
    assert (result.status, result.body) == (503, None)
    assert "disk is full" in result.text


def test_a_real_server_serves_pages_and_uploads_while_other_uploads_stall(demo_copy):
    with ServerProcess(demo_copy, "--demo") as site, ExitStack() as stack:

        def start_post(content_length):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", site.port), 60))
            connection.sendall(
                f"POST /import/ HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: csrftoken={'a' * 32}\r\n"
                f"Content-Type: multipart/form-data; boundary=b\r\nContent-Length: {content_length}\r\n"
                "\r\n--b\r\n".encode()
            )
            return connection

        for _ in range(20):
            start_post(1_000_000)
        gm = ServerClient.sign_in(site, "GM")
        assert gm.get("/c/demo/").status_code == 200
        response = gm.post("/import/", files={"file": ("big.json", b" " * 4_000_000)})
        assert (response.status_code, 'class="errorlist"' in response.text) == (200, True)

        rejection = HTTPResponse(start_post(400_000_000))
        rejection.begin()
        assert rejection.status == 413
        assert "That is 400.0 MB, and the limit is 100 MB." in rejection.read().decode()
