"""Large and chunked bodies, from a client that sends everything before it reads the reply."""

import json
import socket

import pytest

from sgtmajor.server.middleware import MOST_BODY_BYTES
from tests.support.api import error_of
from tests.support.site import Site, fetch

pytestmark = [pytest.mark.journey, pytest.mark.xdist_group("bodies")]

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def site(new_site_folder):
    with Site(new_site_folder()) as running:
        running.serve()
        yield running
        assert "Traceback" not in running.log.read_text()


def test_a_chunked_body_is_read_whole(site):
    chunks = iter([b'{"rules": {"pre', b'set": "classic"}}'])
    status, _, reply = fetch(f"{site.url}/api/v1/rules/resolve/", "POST", chunks, JSON)
    assert status == 200
    assert b'"preset":"classic"' in reply


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("size", [MOST_BODY_BYTES, MOST_BODY_BYTES + 1, 3 * MOST_BODY_BYTES])
def test_only_a_body_over_the_limit_is_refused_for_it(site, size, chunked):
    body = b" " * size
    status, _, reply = fetch(f"{site.url}/api/v1/clubs/", "POST", iter([body]) if chunked else body, JSON)
    expected = (413, "too_large") if size > MOST_BODY_BYTES else (401, "not_authenticated")
    assert (status, error_of(json.loads(reply))["code"]) == expected


def test_a_stated_length_is_refused_before_the_body_is_sent(site):
    with socket.create_connection(("127.0.0.1", site.port), 20) as connection:
        head = f"POST /api/v1/clubs/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: {10**12}\r\n"
        connection.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
        assert connection.recv(65536).startswith(b"HTTP/1.1 413")
