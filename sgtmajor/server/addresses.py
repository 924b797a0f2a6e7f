"""The settings that depend on the address at which `serve` listens."""

import os
import socket
from ipaddress import ip_address

import ifaddr
from django.conf import settings
from django.core.management import CommandError

from games.web.outbound.addresses import LOOPBACK

ALL_INTERFACES = "0.0.0.0"


def adopt_listener(listener: socket.socket, *, lan: bool) -> str:
    """Fit the settings to the address at which we listen, and return the address at which people find us.

    With `lan`, links carry this machine's network address. Otherwise they carry the address that the visitor
    used, since in a container the machine's own address is of no use to anyone outside.
    """
    host, port = listener.getsockname()[:2]
    address = ip_address(host)
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    if address.is_loopback:
        # Only this machine can reach the server, so it is safe to let bots run on this machine too.
        if "SGTMAJOR_BOT_NETWORKS" not in os.environ:
            settings.BOT_NETWORKS = list(LOOPBACK)
        return f"http://{_in_url(host)}:{port}"
    reachable = _own_addresses() if address.is_unspecified else [_in_url(host)]
    name = socket.gethostname().lower()
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *reachable, name, f"{name}.local"]
    url = f"http://{reachable[0]}:{port}"
    if lan:
        settings.PUBLIC_URL = url
    return url


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _own_addresses() -> list[str]:
    """Return this machine's IPv4 addresses, starting with the likeliest to be on the local network."""
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    usable = [ip for ip in found if not (ip_address(ip).is_loopback or ip_address(ip).is_link_local)]
    if not usable:
        raise CommandError("This machine is on no network. Join the hall's, or give an address with --host.")
    # Containers and VPNs favour 172.16/12 and 10/8; home and hall routers favour 192.168/16.
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.")))
