import re
import runpy
from urllib.parse import quote

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import Client as Browser

from games.notifications.models import Topic
from games.notifications.services import Action, notify
from sgtmajor.settings import mail
from tests.support.api import error_of
from tests.support.receivers import MAIL_PASSWORD, certificate, mail_server
from tests.support.workers import send_notifications

ROUTE = "notifications/destinations/"
ORDER = {"kind": "email", "address": "alice@example.org"}


@pytest.fixture
def sends_email(settings, work):
    settings.SENDS_EMAIL = True


def tell(client, title="News", **more):
    notify(client.player, Topic.NIGHT, title, path="/clubs/", **more)
    send_notifications()


def read_settings(monkeypatch, url):
    monkeypatch.setenv("EMAIL_URL", url)
    return {name: value for name, value in runpy.run_path(mail.__file__).items() if name.startswith("EMAIL_")}


def test_an_address_gets_nothing_until_confirmed_and_nothing_after_one_click(alice, sends_email, mailoutbox):
    alice.post(ROUTE, ORDER)
    tell(alice, "Too early")
    [request] = mailoutbox
    confirm, reader = re.search(r"http\S+/confirm/", request.body)[0], Browser(enforce_csrf_checks=True)
    reader.get(confirm)  # As a mail scanner would.
    tell(alice, "Still too early")
    assert "confirmed" in reader.post(confirm).text
    tell(alice, "Pat O'Neil\r\nBcc: x@example.org", actions=lambda player: [Action("Yes", "/yes/?a&b")])
    _, message = mailoutbox
    assert (message.recipients(), message.subject) == (["alice@example.org"], "Pat O'Neil Bcc: x@example.org")
    assert "Yes: http://testserver/yes/?a&b\n" in message.body
    raw = message.message().as_bytes().decode()
    assert "\nList-Unsubscribe-Post: List-Unsubscribe=One-Click\n" in raw
    unsubscribe = re.search(r"^List-Unsubscribe: <(.+)>$", raw, re.MULTILINE)[1]
    notify(alice.player, Topic.NIGHT, "Waiting", path="/")
    assert reader.post(unsubscribe, {"List-Unsubscribe": "One-Click"}).status_code == 200
    tell(alice, "Too late")
    assert (len(mailoutbox), alice.list(ROUTE)[0]["status"]) == (2, "unsubscribed")


def test_a_link_confirms_only_the_address_that_it_was_sent_to(alice, stranger, sends_email, mailoutbox):
    alice.post(ROUTE, ORDER)
    send_notifications()
    alice.post(ROUTE, ORDER | {"address": "other@example.org"})
    send_notifications()
    old, new = (re.search(r"/mail/(.+)/confirm/", each.body)[1] for each in mailoutbox)
    stranger.post("notifications/address-links/", {"secret": old, "subscribed": True}, expect=410)
    assert [each["status"] for each in alice.list(ROUTE)] == ["unconfirmed"]
    stranger.post("notifications/address-links/", {"secret": new, "subscribed": True})
    assert [(each["address"], each["status"]) for each in alice.list(ROUTE)] == [
        ("other@example.org", "active")
    ]


def test_nobody_can_flood_an_address_with_requests(alice, bob, sends_email):
    for _ in range(3):
        alice.post(ROUTE, ORDER)
    bob.post(ROUTE, ORDER | {"address": "ALICE@example.org"}, expect=429)


def test_a_bad_address_and_a_site_without_mail_are_named(alice):
    assert error_of(alice.post(ROUTE, ORDER | {"address": "a@b\nc"}, expect=400))["attr"] == "address"
    assert error_of(alice.post(ROUTE, ORDER, expect=409))["code"] == "no_email"


@pytest.mark.filterwarnings("ignore:Session.login_data")
@pytest.mark.parametrize("scheme", ["smtps", "smtp+tls"])
def test_a_real_server_outlasts_our_own_faults_and_drops_an_unknown_address(
    alice, bob, sends_email, settings, monkeypatch, tmp_path, scheme
):
    tls = certificate(tmp_path / "cert.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
    alice.post(ROUTE, ORDER)
    with mail_server(tls, starttls=scheme == "smtp+tls") as inbox:
        for user, tries in (("", 8), ("club:wrong@", 1), (f"club:{quote(MAIL_PASSWORD, safe='')}@", 1)):
            assert inbox == []
            for name, value in read_settings(monkeypatch, f"{scheme}://{user}127.0.0.1:{inbox.port}").items():
                setattr(settings, name, value)
            for _ in range(tries):
                send_notifications(86400)
        bob.post(ROUTE, ORDER | {"address": "nobody@example.org"})
        send_notifications()
    assert [each["To"] for each in inbox] == ["alice@example.org"]
    assert [each.list(ROUTE)[0]["status"] for each in (alice, bob)] == ["unconfirmed", "dropped"]


@pytest.mark.parametrize(
    ("scheme", "port", "security"),
    [("smtp", 25, []), ("smtp+tls", 587, ["TLS"]), ("smtps", 465, ["SSL"]), ("smtp+ssl", 465, ["SSL"])],
)
def test_the_scheme_chooses_the_port_and_the_security(monkeypatch, scheme, port, security):
    found = read_settings(monkeypatch, f"{scheme}://mail.example.org")
    assert (found["EMAIL_PORT"], [way for way in ("TLS", "SSL") if found.get(f"EMAIL_USE_{way}")]) == (
        port,
        security,
    )


@pytest.mark.parametrize(
    "url", ["smtps://a:b/c@example.org", "smtps://a:1#c@example.org", "imap://h:1", "smtp://"]
)
def test_an_unreadable_url_says_how_to_write_it(monkeypatch, url):
    with pytest.raises(ImproperlyConfigured, match="percent-encoded"):
        read_settings(monkeypatch, url)
