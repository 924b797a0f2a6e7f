"""The service on several hosts of a private network. PostgreSQL, Redis, Caddy and the bots are on its hub."""

import secrets
import shutil
import sys
from contextlib import ExitStack, contextmanager, suppress

from bots.sandbox import runner
from tests.support import servers
from tests.support.mock_bots import MockBots
from tests.support.network import HUB, SUBNET, private_network
from tests.support.site import ROOT, Site, fetch

DOUBLING = [sys.executable, ROOT / "tests" / "support" / "doubling.py"]


class Machine(Site):
    """A host with a data folder and a cache of its own. Every task that it sends is delivered twice."""

    def __init__(self, folder, host, settings):
        (folder / "cache").mkdir(parents=True)
        shutil.copy(runner.path(), folder / "cache")
        super().__init__(
            folder, host.command(*DOUBLING), SGTMAJOR_CACHE_DIR=str(folder / "cache"), **settings
        )
        self.host = host

    def start_web(self):
        self.web = self.start("web", "--host", self.host.address)

    def wait_for_web(self):
        self.wait_until_ready(self.web)


class Hosts:
    """`front` is the site as visitors reach it. Each web host's `url` goes through Caddy to it alone."""

    def __init__(self, folder, stack, dump):
        self._folder, self._stack, self.machines = folder, stack, []
        self._add_host = stack.enter_context(private_network())
        self.database_url = stack.enter_context(servers.Postgres(HUB)).restore(dump)
        self.bots = stack.enter_context(MockBots(HUB))
        self.front = stack.enter_context(Site(folder))
        self._settings = {
            "DATABASE_URL": self.database_url,
            "REDIS_URL": stack.enter_context(servers.Redis(HUB)).url,
            "SGTMAJOR_SECRET_KEY": secrets.token_urlsafe(50),
            "SGTMAJOR_PUBLIC_URL": self.front.url,
            "SGTMAJOR_PROXIES": "1",
            "SGTMAJOR_BOT_NETWORKS": SUBNET,
            "SGTMAJOR_UPLOADS": "true",
            "SGTMAJOR_LADDER": "true",
        }

    def add(self, name, **settings):
        machine = Machine(self._folder / name, self._add_host(), self._settings | settings)
        self.machines.append(self._stack.enter_context(machine))
        return machine

    def start_caddy(self, webs):
        text = (ROOT / "deploy" / "Caddyfile.several-hosts").read_text()
        text = text.replace("cards.example.org {", f"{self.front.url} {{").replace(
            "cards.example.org", "127.0.0.1"
        )
        for number, web in enumerate(webs, 1):
            text = text.replace(f"web{number}.internal", web.host.address)
            text += f"{web.url} {{\nreverse_proxy {web.host.address}:8000\n}}\n"
        (self._folder / "Caddyfile").write_text(f"{{\nadmin off\n}}\n{text}")
        homes = dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self._folder))
        self.front.spawn(servers.program("caddy"), "run", **homes)

        def answers():
            with suppress(OSError):
                return fetch(f"{self.front.url}/healthz?strict")[0] == 200

        for web in webs:
            web.wait_for_web()
        servers.until(answers, 120, "the site")

    def wait_for_call_from(self, *workers):
        """Wait until one of these workers asks a bot for a move that nobody has asked for, and return it."""
        known, by_address = len(self.bots.requests), {worker.host.address: worker for worker in workers}

        def caller():
            asked = set()
            for number, call in enumerate(self.bots.requests):
                turn = call.observation["match"], call.observation["version"]
                if number >= known and turn not in asked and call.sender in by_address:
                    return by_address[call.sender]
                asked.add(turn)
            return None

        return servers.until(caller, 120, f"a call from {' or '.join(by_address)}")


@contextmanager
def running_hosts(folder, dump):
    with ExitStack() as stack:
        yield Hosts(folder, stack, dump)
