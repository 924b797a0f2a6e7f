"""The files in deploy/, changed only in paths, name and ports, with real Caddy and a real mail server."""

import email
import email.policy
import os
import re
import shlex
import ssl
import subprocess
import sys
import urllib.request
from contextlib import suppress
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urlencode

import pytest
from aiosmtpd.controller import Controller

from tests.support.servers import free_port, listening, program, until
from tests.support.site import ROOT, Site

pytestmark = pytest.mark.journey

DEPLOY = ROOT / "deploy"


def localised(name, folder, **more):
    text = (DEPLOY / name).read_text()
    places = {
        "/opt/sgtmajor/venv/bin": str(Path(sys.executable).parent),
        "/var/lib/sgtmajor": str(folder / "data"),
        "/var/backups/sgtmajor": str(folder),
    }
    for old, new in (places | more).items():
        text = text.replace(old, new)
    return text


def command_of(unit):
    return shlex.split(re.search(r"ExecStart=(.*)", unit)[1].replace("%%", "%").replace("$$", "$"))


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def inbox():
    messages = Inbox()
    controller = Controller(messages, hostname="127.0.0.1", port=free_port(), ready_timeout=60)
    controller.start()
    messages.url = f"smtp://127.0.0.1:{controller.port}"
    yield messages
    controller.stop()


class Visitor:
    def __init__(self, origin, root_certificate):
        trusting = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=root_certificate))
        cookies = urllib.request.HTTPCookieProcessor(CookieJar())
        self.origin, self._opener = (
            origin,
            urllib.request.build_opener(urllib.request.ProxyHandler({}), trusting, cookies),
        )

    def open(self, path, data=None):
        request = urllib.request.Request(
            self.origin + path.removeprefix(self.origin), data, {"Origin": self.origin}
        )
        with self._opener.open(request, timeout=60) as reply:
            self.headers = reply.headers
            return reply.read().decode()

    def submit(self, path, **fields):
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.open(path))[1]
        return self.open(path, urlencode({"csrfmiddlewaretoken": token, **fields}).encode())


def test_systemd_finds_nothing_wrong_with_the_units(tmp_path):
    units = [tmp_path / path.name for path in DEPLOY.iterdir() if path.suffix in (".service", ".timer")]
    for unit in units:
        unit.write_text(localised(unit.name, tmp_path))
    checked = subprocess.run([program("systemd-analyze"), "verify", *units], capture_output=True, text=True)
    assert (len(units), checked.returncode, re.findall(".*sgtmajor.*", checked.stderr)) == (3, 0, [])


def test_behind_caddy_someone_signs_up_resets_their_password_and_is_in_the_backup(
    new_site_folder, inbox, tmp_path
):
    folder, port, secure_port = new_site_folder(), free_port(), free_port()
    here = {"cards.example.org": f"localhost:{secure_port}", "8000": str(port)}
    lines = localised("sgtmajor.env", folder, **here).replace("#SGTMAJOR_FOOTER", "SGTMAJOR_FOOTER")
    settings = dict(word.split("=", 1) for word in shlex.split(lines, comments=True))
    options = "admin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1"
    (folder / "Caddyfile").write_text(f"{{\n{options}\n}}\n{localised('Caddyfile', folder, **here)}")
    with Site(folder, **settings, EMAIL_URL=inbox.url) as site:
        site.spawn(*command_of(localised("sgtmajor.service", folder, **here)))
        site.spawn(program("caddy"), "run", XDG_DATA_HOME=str(folder), XDG_CONFIG_HOME=str(folder))
        root = folder / "caddy" / "pki" / "authorities" / "local" / "root.crt"
        until(lambda: listening(port) and listening(secure_port) and root.exists(), 120)
        origin = settings["SGTMAJOR_PUBLIC_URL"]
        first, second = Visitor(origin, root), Visitor(origin, root)

        def front_page():
            with suppress(OSError):
                return first.open("/")

        assert '<a href="mailto:secretary@example.org">' in until(front_page, 120)
        assert "max-age" in first.headers["Strict-Transport-Security"]
        account = {"handle": "forgetful", "password": "a long sample password", "email": "sample@example.org"}
        assert "forgetful" in first.submit("/sign-up/", **account)

        assert "on its way" in second.submit("/password/", who="Sample@example.org")
        [message] = until(lambda: inbox)
        assert message["To"] == "sample@example.org"
        link = re.search(rf"{origin}/password/\S+", message.get_content())[0]
        assert "Your account" in second.submit(link, new_password="another long password")
        assert "forgetful" not in first.open("/")

        assert site.spawn(*command_of(localised("sgtmajor-backup.service", folder))).wait() == 0
    with Site(tmp_path) as restored:
        restored.run("restore", *folder.glob("day-??.jsonl.gz"))
        assert "/password/" in restored.run("resetlink", "forgetful").stdout
    assert os.access(DEPLOY / "sgtmajorctl", os.X_OK)
