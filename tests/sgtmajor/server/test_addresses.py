"""What follows from where `serve` listens. No socket is opened."""

from types import SimpleNamespace

import pytest

from games.web.outbound.addresses import is_allowed
from games.web.pages import origin_of
from sgtmajor.server.addresses import adopt_listener


@pytest.fixture
def listen_on(settings, monkeypatch):
    settings.PUBLIC_URL, settings.BOT_NETWORKS, settings.ALLOWED_HOSTS = "", [], ["localhost"]
    monkeypatch.delenv("SGTMAJOR_BOT_NETWORKS")
    ips = [SimpleNamespace(ip=ip) for ip in ("127.0.0.1", ("::1", 0, 0), "172.17.0.1", "192.168.1.20")]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [SimpleNamespace(ips=ips)])
    return lambda host, lan=False: adopt_listener(SimpleNamespace(getsockname=lambda: (host, 8000)), lan=lan)


def test_on_loopback_alone_bots_may_live_on_loopback(listen_on, settings):
    assert listen_on("127.0.0.1") == "http://127.0.0.1:8000"
    assert is_allowed("127.0.0.1", settings.BOT_NETWORKS)


def test_open_to_the_hall_links_carry_its_address_and_loopback_is_closed(listen_on, settings):
    assert listen_on("0.0.0.0", lan=True) == settings.PUBLIC_URL == "http://192.168.1.20:8000"
    assert "192.168.1.20" in settings.ALLOWED_HOSTS
    assert not is_allowed("127.0.0.1", settings.BOT_NETWORKS)


def test_in_a_container_links_carry_the_address_that_the_visitor_used(listen_on, rf):
    listen_on("0.0.0.0")
    assert origin_of(rf.get("/", HTTP_HOST="localhost:9000")) == "http://localhost:9000"
