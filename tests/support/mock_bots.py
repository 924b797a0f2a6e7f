"""Webhook bots on loopback, sound and unsound. The last part of a URL's path names the behaviour."""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import urlsplit

from tests.support.servers import free_port


class MockBots:
    def __init__(self, address="127.0.0.1"):
        self.address, self.requests = address, []
        self.scripts = {}
        """Extra behaviours: name to function(observation), which returns the reply as bytes or JSON."""
        self.starting = []
        """Statuses for the next wake-up calls, as from a host that is not up yet."""
        self.closing = threading.Event()
        self._server = _Server((address, 0), _Handler)
        self._server.bots = self
        self.port = self._server.server_port

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def url(self, behaviour="sound"):
        return f"http://{self.address}:{free_port() if behaviour == 'down' else self.port}/{behaviour}"


def first_options(observation):
    decision = observation["decision"]
    return {"choice": decision["options"][: decision["min"]]}


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        bots = self.server.bots
        body = self.rfile.read(int(self.headers["Content-Length"]))
        observation = json.loads(body)
        sent = {"sender": self.client_address[0], "path": self.path, "headers": self.headers, "body": body}
        bots.requests.append(SimpleNamespace(**sent, observation=observation))
        behaviour = urlsplit(self.path).path.rpartition("/")[2]
        with suppress(OSError):
            if observation["decision"] is None:
                self._send(b"", status=bots.starting.pop(0) if bots.starting else 200)
            elif behaviour in bots.scripts:
                self._send(bots.scripts[behaviour](observation))
            else:
                getattr(self, f"_{behaviour}")(observation)

    def _send(self, reply, status=200, length=None, **headers):
        body = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"Content-Length": length or len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def _sound(self, observation):
        self._send(first_options(observation) | {"note": "first option"}, Set_Cookie="visit=1")

    def _hangs(self, observation):
        self.server.bots.closing.wait()

    def _drips(self, observation):
        self._send(b"", length=10_000)
        while not self.server.bots.closing.is_set():
            self.wfile.write(b" ")
            time.sleep(0.02)

    def _redirects(self, observation):
        self._send(b"", status=307, Location="/sound")

    def _floods(self, observation):
        self._send(b"", length=100 * 2**20)
        for _ in range(100):
            self.wfile.write(b" " * 2**20)

    def _continues(self, observation):
        while not self.server.bots.closing.is_set():
            self.wfile.write(b"HTTP/1.1 100 Continue\r\n\r\n" * 1000)

    def _cheats(self, observation):
        self._send({"choice": ["AS", "AS", "AS", "AS", "AS"]})

    def _garbles(self, observation):
        self._send(b"<html>\xff\x00</html>")

    def _crashes(self, observation):
        self._send(b"Traceback", status=500)

    def _drops(self, observation):
        """Hangs up on the first try of each call."""
        tries = [each.headers["webhook-id"] for each in self.server.bots.requests]
        if tries.count(self.headers["webhook-id"]) == 1:
            self.close_connection = True
        else:
            self._sound(observation)

    def log_message(self, *arguments):
        pass
