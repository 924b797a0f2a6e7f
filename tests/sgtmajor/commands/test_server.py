import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from sgtmajor.commands.server import Server, ServerError

REPLIES = {
    "moved": (307, {"Location": "/api/v1/elsewhere"}, b""),
    "refused": (409, {}, b'{"errors": [{"detail": "Not now."}]}'),
    "broken": (502, {}, b"<html>"),
    "page": (200, {}, b"<html>"),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = REPLIES[self.path.removeprefix("/api/v1/")]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture(scope="module")
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.01]).start()
        yield Server(f"http://127.0.0.1:{listener.server_port}", "token", "", timeout=10)
        listener.shutdown()


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("moved", 307, "redirects to /api/v1/elsewhere"),
        ("refused", 409, "^Not now.$"),
        ("broken", 502, "answered 502 Bad Gateway"),
        ("page", None, "does not answer as sgtmajor does"),
    ],
)
def test_a_failed_call_says_why(server, path, status, message):
    with pytest.raises(ServerError, match=message) as raised:
        server.get(path)
    assert raised.value.status == status
