"""A network of hosts on one machine, made of network namespaces. It has no route to anywhere else."""

import ctypes
import os
import secrets
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pytest

from tests.support.servers import program

SUBNET = "10.35.8.0/24"
HUB = "10.35.8.1"
_NAMESPACES = Path("/run/netns")


@dataclass(frozen=True)
class Host:
    namespace: str
    address: str
    port: str
    """The name of its port on the hub's bridge."""

    def command(self, *words):
        """Return a command that runs these words on this host."""
        return [program("nsenter"), f"--net={_NAMESPACES / self.namespace}", *words]

    def cut_off(self):
        """Drop its packets in both directions, without telling either end."""
        _ip(f"link set {self.port} nomaster")

    def reconnect(self):
        _ip(f"link set {self.port} master bridge0")

    def forget_connections(self):
        """Make the hub drop its end of each connection, as it would in time during a long cut."""
        subprocess.run(
            [program("ss"), "--kill", "--tcp", "dst", self.address], check=True, capture_output=True
        )


@contextmanager
def private_network():
    """Move this thread to the hub of a new network, and yield a function that adds a host to it.

    Threads and processes that it starts are on the hub too, which has a loopback of its own.
    """
    prefix, numbers = f"sgtmajor-{secrets.token_hex(4)}", count(2)
    with ExitStack() as stack:

        def add_namespace(name):
            added = subprocess.run([program("ip"), "netns", "add", name], capture_output=True, text=True)
            if added.returncode:
                pytest.skip(f"Making a network namespace needs root: {added.stderr.strip()}")
            stack.callback(_ip, f"netns delete {name}")
            _ip(f"-netns {name} link set lo up")

        def add_host():
            number = next(numbers)
            host = Host(f"{prefix}-{number}", f"{HUB[:-1]}{number}", f"port{number}")
            add_namespace(host.namespace)
            _ip(f"link add {host.port} up master bridge0 type veth peer eth0 netns {host.namespace}")
            _ip(f"-netns {host.namespace} address add {host.address}/24 dev eth0")
            _ip(f"-netns {host.namespace} link set eth0 up")
            return host

        add_namespace(prefix)
        stack.callback(_enter, stack.enter_context(Path("/proc/thread-self/ns/net").open()))
        _enter(stack.enter_context((_NAMESPACES / prefix).open()))
        # A bridge with no hardware address of its own takes a port's, and so changes as hosts come and go.
        _ip("link add bridge0 up address 02:00:00:00:03:58 type bridge")
        _ip(f"address add {HUB}/24 dev bridge0")
        yield add_host


def _ip(arguments):
    subprocess.run([program("ip"), *arguments.split()], check=True)


def _enter(namespace):
    if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), 0):  # Python 3.11 has no `os.setns`.
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
