"""What notifications are sent to, on loopback: a push service, a webhook's receiver and a mail server."""

import email
import email.policy
import json
import os
import ssl
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from typing import NamedTuple

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, utils
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode

from tests.support.servers import free_port

CURVE = ec.SECP256R1()
MAIL_PASSWORD = "p@ss/w#rd+%"


def certificate(path):
    """Write a certificate for 127.0.0.1, for SSL_CERT_FILE, and return a server's context that uses it."""
    key, name, now = (
        ec.generate_private_key(CURVE),
        x509.Name.from_rfc4514_string("CN=test"),
        datetime.now(UTC),
    )
    made = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(made.public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


class Received(NamedTuple):
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Receiver(ThreadingHTTPServer):
    """Keeps every POST. It answers with `status`, and at a path in `stalled` not until it is closed."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.server_port}"
        self.received, self.status, self.stalled, self.closing = [], 201, set(), threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def at(self, path):
        return [each for each in self.received if each.path == path]

    def server_close(self):
        self.closing.set()
        self.shutdown()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, stalls = self.rfile.read(int(self.headers["Content-Length"])), self.path in self.server.stalled
        self.server.received.append(
            Received(self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        )
        if stalls:
            self.server.closing.wait()
            return
        self.send_response(self.server.status)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *arguments):
        pass


class Phone:
    """A push subscription. It reads messages by RFCs 8291 and 8292, without the libraries that wrote them."""

    def __init__(self, service, path="/push"):
        self.service, self.path = service, path
        self.key, self.auth = ec.generate_private_key(CURVE), os.urandom(16)
        self.point = self.key.public_key().public_bytes(
            serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
        )
        keys = {"p256dh": urlsafe_base64_encode(self.point), "auth": urlsafe_base64_encode(self.auth)}
        self.order = {"kind": "push", "address": service.url + path, "keys": keys}

    def subscribe(self, client):
        self.site_key = client.get("notifications/options/")["push_key"]
        self.route = (
            f"notifications/destinations/{client.post('notifications/destinations/', self.order)['id']}/"
        )
        return self

    @property
    def messages(self):
        return [self._read(each) for each in self.service.at(self.path)]

    def _read(self, request):
        assert request.headers["content-encoding"] == "aes128gcm"
        assert int(request.headers["ttl"]) > 0
        assert len(request.body) <= 4096
        self._check_sender(request.headers["authorization"])
        salt, sender, sealed = request.body[:16], request.body[21:86], request.body[86:]
        shared = self.key.exchange(ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(CURVE, sender))
        secret = HKDF(hashes.SHA256(), 32, self.auth, b"WebPush: info\0" + self.point + sender).derive(shared)
        key = HKDF(hashes.SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(hashes.SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        plain = AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")
        assert plain.endswith(b"\2")
        return json.loads(plain[:-1])

    def _check_sender(self, authorization):
        token, key = authorization.removeprefix("vapid t=").split(",k=")
        assert key == self.site_key
        signed, _, signature = token.rpartition(".")
        raw = urlsafe_base64_decode(signature)
        ec.EllipticCurvePublicKey.from_encoded_point(CURVE, urlsafe_base64_decode(key)).verify(
            utils.encode_dss_signature(int.from_bytes(raw[:32]), int.from_bytes(raw[32:])),
            signed.encode(),
            ec.ECDSA(hashes.SHA256()),
        )
        claims = json.loads(urlsafe_base64_decode(signed.split(".")[1]))
        assert claims["aud"] == self.service.url
        assert claims["sub"].startswith(("mailto:", "https:"))
        assert time.time() < claims["exp"] < time.time() + 86400


class Inbox(list):
    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if not session.authenticated:
            return "550 5.7.1 Relaying denied"
        if address.startswith("nobody@"):
            return "550 5.1.1 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@contextmanager
def mail_server(tls, *, starttls):
    """Run a server that takes mail only over TLS, and from `club` with MAIL_PASSWORD."""

    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=given == (b"club", MAIL_PASSWORD.encode()), handled=False)

    inbox = Inbox()
    inbox.port = free_port()
    security = {"tls_context": tls, "require_starttls": True} if starttls else {"ssl_context": tls}
    controller = Controller(
        inbox,
        "127.0.0.1",
        inbox.port,
        authenticator=check,
        auth_require_tls=starttls,
        ready_timeout=60,
        **security,
    )
    controller.start()
    try:
        yield inbox
    finally:
        controller.stop()
