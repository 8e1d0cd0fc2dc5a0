"""A local fake of Discord's webhook API, so that no test reaches the real one."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

WEBHOOK_ID, WEBHOOK_TOKEN = "123456789012345678", "not-a-real-key_" * 4 + "abcdefgh"
WEBHOOK_URL = f"https://discord.com/api/webhooks/{WEBHOOK_ID}/{WEBHOOK_TOKEN}"
CLOSE_CONNECTION = None
# The request takes effect, and then the connection closes.
LOST_RESPONSE = "lost"


class RecordedRequest(NamedTuple):
    method: str
    path: str
    user_agent: str
    message: dict | None


class FakeDiscordHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        message = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        server.requests.append(RecordedRequest(self.command, self.path, self.headers["User-Agent"], message))
        status, body, headers = server.queued_responses.pop(0) if server.queued_responses else (200, "", {})
        if status in {200, LOST_RESPONSE}:
            result = server.apply_request(self.command, self.path, message)
            status, body = result if status == 200 else (CLOSE_CONNECTION, "")
        if status is CLOSE_CONNECTION:
            return
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    do_PATCH = do_DELETE = do_POST  # noqa: N815

    def log_message(self, *details):
        pass


class FakeDiscordServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), FakeDiscordHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/v10"
        self.requests, self.queued_responses = [], []
        # Content by thread ID and message ID.
        self.messages = {}
        self.is_archived = False

    @property
    def channel(self):
        return list(self.messages.values())

    def apply_request(self, method, path, message):
        url = urlsplit(path)
        thread = dict(parse_qsl(url.query)).get("thread_id")
        message_id = (
            str(10**17 + len(self.requests)) if method == "POST" else url.path.partition("/messages/")[2]
        )
        key = (thread, message_id)
        if method != "POST" and key not in self.messages:
            return 404, {"code": 10008}
        if method == "DELETE":
            del self.messages[key]
            return 204, ""
        if method == "PATCH" and self.is_archived:
            return 400, {"code": 50083}
        if not 0 < len(message["content"].encode("utf-16-le")) <= 2 * 2_000:
            return 400, {"code": 50035}
        self.messages[key], self.is_archived = message["content"], False
        return 200, {"id": message_id}

    def enqueue_response(self, status, body="", **headers):
        self.queued_responses.append(
            (status, body, {name.replace("_", "-"): value for name, value in headers.items()})
        )


@contextmanager
def run_fake_discord_server():
    with FakeDiscordServer() as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
