"""A real server tells a player of their turn over TLS, through a kill and past a receiver that hangs."""

import os
import re
import signal
from urllib.parse import quote

import pytest
from standardwebhooks import Webhook

from tests.support.api import HOUSE
from tests.support.receivers import MAIL_PASSWORD, Phone, Receiver, certificate, mail_server
from tests.support.servers import until
from tests.support.site import Site, fetch

pytestmark = pytest.mark.journey

ROUTE = "notifications/destinations/"


def test_a_turn_reaches_every_destination_through_a_kill(new_site_folder):
    folder = new_site_folder()
    tls = certificate(folder / "cert.pem")
    with (
        Receiver(tls) as receiver,
        mail_server(tls, starttls=True) as inbox,
        Site(
            folder,
            SSL_CERT_FILE=str(folder / "cert.pem"),
            SGTMAJOR_BOT_NETWORKS="127.0.0.1/32",
            EMAIL_URL=f"smtp+tls://club:{quote(MAIL_PASSWORD, safe='')}@127.0.0.1:{inbox.port}",
        ) as site,
    ):
        server = site.serve()
        ada = site.sign_up("ada")
        receiver.stalled.add("/slow")
        slow = ada.post(ROUTE, {"kind": "webhook", "address": f"{receiver.url}/slow"})
        phone = Phone(receiver).subscribe(ada)
        ada.post(ROUTE, {"kind": "email", "address": "ada@example.org"})
        [request] = until(lambda: inbox, what="the request to confirm")
        assert fetch(re.search(r"http\S+/confirm/", request.get_content())[0], "POST", b"")[0] == 200
        ada.post("matches/", {"seats": ["ada", *HOUSE], "first_dealer": 0, "seconds_per_move": 3600})

        until(lambda: phone.messages and inbox[1:] and receiver.at("/slow"), what="the messages")
        assert ada.get(f"{ROUTE}{slow['id']}/")["last_error"] == ""  # The others did not wait for it to fail.
        os.killpg(server.pid, signal.SIGKILL)
        server.wait()
        receiver.stalled.clear()
        site.serve()

        until(lambda: receiver.at("/slow")[1:], what="the webhook's second try")
        first, second = receiver.at("/slow")
        assert first.headers["webhook-id"] == second.headers["webhook-id"]
        [sent] = Webhook(slow["signing_secret"]).verify(second.body, second.headers)["notifications"]
        assert sent["title"] == phone.messages[0]["title"] == inbox[1]["Subject"] == "It is your turn"
        assert len(ada.list("notifications/")) == 1
        assert (
            fetch(inbox[1]["List-Unsubscribe"].strip("<>"), "POST", b"List-Unsubscribe=One-Click")[0] == 200
        )
        assert ada.list(ROUTE)[-1]["status"] == "unsubscribed"
