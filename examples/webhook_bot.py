"""A webhook bot: the server posts an observation, and the reply is the choice.

SIGNING_SECRET=whsec_... python3 webhook_bot.py [PORT]
"""

import base64
import hmac
import json
import os
import sys
import time
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = os.environ.get("SIGNING_SECRET", "")
RANKS = "23456789TJQKA"


def choose(observation: dict) -> list[str]:
    """Your bot goes here. Any `min` to `max` of the options are legal."""
    decision, hand = observation["decision"], observation["hand"]
    options = decision["options"]
    if decision["type"] == "trump":
        return [max(options, key=lambda suit: sum(card[1] == suit for card in hand))]
    if decision["type"] in ("bid", "meez"):
        return ["5" if decision["type"] == "bid" else "pass"]
    lowest_first = sorted(options, key=lambda card: (card[1] == observation["trump"], RANKS.index(card[0])))
    return lowest_first[-1:] if decision["type"] == "play" else lowest_first[: decision["min"]]


def is_signed(headers: Message, body: bytes) -> bool:
    """The Standard Webhooks check: the call is recent, and comes from someone who has the secret."""
    sent_at = headers.get("webhook-timestamp", "")
    if not sent_at.isdecimal() or abs(time.time() - int(sent_at)) > 300:
        return False
    key = base64.b64decode(SECRET.removeprefix("whsec_"))
    signed = f"{headers.get('webhook-id')}.{sent_at}.".encode() + body
    expected = b"v1," + base64.b64encode(hmac.digest(key, signed, "sha256"))
    return any(
        hmac.compare_digest(expected, each) for each in headers.get("webhook-signature", "").encode().split()
    )


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # Keeps the connection open between moves.
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if SECRET and not is_signed(self.headers, body):
            self.send_error(401, "Bad signature")
            return
        observation = json.loads(body)
        # With no decision, this is the wake-up call before a match.
        reply = json.dumps({"choice": choose(observation)} if observation["decision"] else {}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_request(self, *arguments: object) -> None:
        """A line for every move would bury your own output."""


class Server(ThreadingHTTPServer):
    request_queue_size = 128  # Many matches may call at once, and the default keeps all but five waiting.


if __name__ == "__main__":
    port = int(sys.argv[1]) if len(sys.argv) > 1 else 9000
    print(
        f"Listening on http://127.0.0.1:{port}/", "" if SECRET else "(no SIGNING_SECRET, so anyone may call)"
    )
    Server(("127.0.0.1", port), Handler).serve_forever()
