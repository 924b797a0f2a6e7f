"""Which addresses the server may call."""

import re
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from yarl import URL

Network = IPv4Network | IPv6Network

LOOPBACK = (ip_network("127.0.0.0/8"), ip_network("::1/128"))
EVERYWHERE = (ip_network("0.0.0.0/0"), ip_network("::/0"))
URL_LENGTH = 2000

_GLOBAL_UNICAST = ip_network("2000::/3")
# These networks are not public, though some Python versions say that they are. Most wrap another address.
_NOT_PUBLIC = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20"))
)


def is_allowed(address: str, networks: Iterable[Network]) -> bool:
    """Return whether an IP address is public, or in one of the operator's networks."""
    try:
        ip = ip_address(address.partition("%")[0])
    except ValueError:
        return False
    if isinstance(ip, IPv6Address) and ip.ipv4_mapped:
        ip = ip.ipv4_mapped
    return any(ip in network for network in networks) or _is_public(ip)


def _is_public(ip: IPv4Address | IPv6Address) -> bool:
    if isinstance(ip, IPv6Address) and ip not in _GLOBAL_UNICAST:
        return False
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _NOT_PUBLIC)


def check_url(url: str, networks: Iterable[Network]) -> None:
    """Raise ValueError for a URL that could never be called. A host name is checked later, on connecting."""
    if not re.fullmatch(rf"[!-~]{{1,{URL_LENGTH}}}", url):
        raise ValueError("Write the URL in ASCII without spaces, percent-encoding anything else.")
    try:
        parsed = URL(url, encoded=True)
        host, port = parsed.raw_host, parsed.port
        (host or "").encode("idna")
    except ValueError as error:
        raise ValueError("The URL's host or port cannot be read.") from error
    if parsed.scheme not in ("http", "https") or not host or not port:
        raise ValueError("The URL must start with http:// or https:// and name a host.")
    if re.fullmatch(r"[\d.]+|.*:.*", host) and not is_allowed(host, networks):
        raise ValueError(
            f"{host} is not a public address. The operator can allow it in SGTMAJOR_BOT_NETWORKS."
        )
