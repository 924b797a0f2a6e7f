"""The settings that face the internet."""

import json
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.support.api import error_of
from tests.support.servers import free_port
from tests.support.site import Site, fetch

pytestmark = pytest.mark.journey

PUBLIC = "https://cards.example.org"
PROXIED = {"Host": "cards.example.org", "X-Forwarded-Proto": "https", "X-Forwarded-For": "203.0.113.9"}


def test_the_deployment_checks_are_clean(tmp_path):
    with Site(tmp_path, SGTMAJOR_PUBLIC_URL=PUBLIC) as site:
        assert "no issues (0 silenced)" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout
        assert (tmp_path / "data" / "secret-key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("environment", "words"),
    [
        ({"SGTMAJOR_SECRET_KEY": "changeme"}, "secret key is unsafe"),
        ({"SGTMAJOR_SECRET_KEY": "ab" * 40}, "secret key is unsafe"),
        ({"SGTMAJOR_PUBLIC_URL": "cards.example.org"}, "SGTMAJOR_PUBLIC_URL must be"),
        ({"SGTMAJOR_PUBLIC_URL": "https://example.org/cards"}, "cannot be served under a path"),
        ({"SGTMAJOR_BOT_NETWORKS": "the office"}, "SGTMAJOR_BOT_NETWORKS"),
        ({"SGTMAJOR_LEASE_SECONDS": "2"}, "SGTMAJOR_LEASE_SECONDS must be"),
    ],
)
def test_it_refuses_to_start_with_a_bad_setting(tmp_path, environment, words):
    with Site(tmp_path, **environment) as site:
        done = site.run("serve", "--port", str(free_port()), check=False)
    assert done.returncode == 1
    assert words in done.stderr
    assert "Traceback" not in done.stderr


def test_behind_a_tls_proxy(new_site_folder):
    with Site(new_site_folder(), SGTMAJOR_PUBLIC_URL=PUBLIC, SGTMAJOR_LOG_LEVEL="DEBUG") as site:
        site.serve()
        status, headers, _ = fetch(f"{site.url}/admin/login/", headers=PROXIED)
        assert (status, "max-age" in headers["Strict-Transport-Security"]) == (200, True)
        assert "Secure" in headers["Set-Cookie"]
        assert f"request={headers['X-Request-ID']}" in site.log.read_text()

        def post(path, body, **more):
            return json.loads(
                fetch(f"{site.url}/api/v1/{path}", "POST", json.dumps(body).encode(), PROXIED | more)[2]
            )

        token = post("accounts/", {"handle": "ada", "password": "a long sample password"})["token"]
        match = post("matches/", {"seats": ["ada", None, None]}, Authorization=f"Bearer {token}")
        assert match["seats"][1]["invitation_url"].startswith(PUBLIC)
        # It listens on loopback, but the public reaches it, so bots may not live there.
        refused = post("bots/", {"name": "bot", "url": site.url}, Authorization=f"Bearer {token}")
        assert error_of(refused)["code"] == "bad_url"
        assert fetch(f"{site.url}/api/v1/rules/", headers=PROXIED | {"Host": "other.example.org"})[0] == 400

        renamed = fetch(f"{site.url}/api/v1/bots/?limit=1", headers={"X-Forwarded-Proto": "https"})
        assert json.loads(renamed[2])["next"] == f"{PUBLIC}/api/v1/bots/?limit=1&offset=1"
        # A connection of our own follows no redirect.
        for proxy, expected in (({"X-Forwarded-Proto": "http"}, 301), ({}, 400)):
            with closing(HTTPConnection("127.0.0.1", site.port)) as connection:
                connection.request("GET", "/", headers={"Host": "cards.example.org", **proxy})
                assert connection.getresponse().status == expected
        assert "no X-Forwarded-Proto" in site.log.read_text()
