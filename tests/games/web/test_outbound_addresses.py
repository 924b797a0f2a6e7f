"""The address check as a plain function. Nothing here opens a socket."""

from ipaddress import ip_network

import pytest

from games.web.outbound.addresses import LOOPBACK, check_url, is_allowed

NOT_PUBLIC = """
    0.0.0.0 127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 192.0.0.8 192.0.2.1
    198.18.0.1 224.0.0.1 239.1.1.1 240.0.0.1 255.255.255.255
    :: ::1 fe80::1 fe80::1%eth0 fc00::1 fec0::1 ff02::1
    ff0e::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::7f00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1
    2001:db8::1 not-an-address
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_these_are_not_public(address):
    assert not is_allowed(address, [])


@pytest.mark.parametrize(
    "address", ["8.8.8.8", "100.128.0.1", "172.32.0.1", "2606:4700::1111", "::ffff:8.8.8.8"]
)
def test_these_are_public(address):
    assert is_allowed(address, [])


def test_the_operator_can_allow_a_network():
    networks = [ip_network("10.1.0.0/16")]
    verdicts = [
        is_allowed(address, networks) for address in ("10.1.2.3", "::ffff:10.1.2.3", "10.2.0.1", "::1")
    ]
    assert verdicts == [True, True, False, False]


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("ftp://example.org/", "http:// or https://"),
        ("example.org/bot", "http:// or https://"),
        ("http:///bot", "name a host"),
        ("http://example.org:99999/", "host or port"),
        ("http://a..b/", "host or port"),
        ("http://[::1/", "host or port"),
        ("http://example.org/a b", "without spaces"),
        ("http://example.org/\r\nX: y", "without spaces"),
        ("http://10.0.0.1/", "not a public address"),
        ("http://[fc00::1]/", "not a public address"),
        ("http://167772161/", "not a public address"),
    ],
)
def test_a_url_that_could_never_be_called_is_refused(url, words):
    with pytest.raises(ValueError, match=words):
        check_url(url, LOOPBACK)
