"""The Dockerfile's steps and the hosting guide's, as last committed, each followed in a minimal Debian.

These need root and download a gigabyte, so only `make test-bare` runs them.
"""

import io
import json
import re
import shlex
import ssl
import subprocess
import tempfile
import urllib.request
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image

from tests.support import site as site_module
from tests.support.debian import RELEASE, REPOSITORY, Debian, bootstrap
from tests.support.main_job import EXAMPLES, check_standings_against_records, wait_for_finish
from tests.support.network import private_network
from tests.support.servers import until
from tests.support.site import HttpClient, Site, fetch
from tests.support.uploading import upload

pytestmark = [pytest.mark.journey, pytest.mark.timeout(2400)]

BASE_IMAGE = f"python:3.11-slim-{RELEASE}"
LIKE_THE_BASE_IMAGE = "apt-get install -y --no-install-recommends python3-venv && python3 -m venv /usr/local"


@pytest.fixture(scope="module")
def minimal():
    with tempfile.TemporaryDirectory(prefix="sgtmajor-debian-") as folder:
        bootstrap(Path(folder, "root"))
        yield Path(folder, "root")


@pytest.fixture
def debian(minimal):
    with tempfile.TemporaryDirectory(prefix="sgtmajor-debian-") as folder:
        subprocess.run(["cp", "--archive", minimal, folder], check=True)
        yield Debian(Path(folder, "root"))


def build_image(debian):
    """Follow the Dockerfile. Return the image's command, with its user, folder and environment."""
    context, command = {"user": "root", "folder": "/", "environment": {}}, None
    allowed = re.findall(r"^!(.*)", debian.committed(".dockerignore"), re.MULTILINE)
    for step, rest in re.findall(
        r"^([A-Z]+) (.*)", debian.committed("Dockerfile").replace("\\\n", ""), re.MULTILINE
    ):
        match step:
            case "FROM":
                assert rest == BASE_IMAGE
                debian.run(LIKE_THE_BASE_IMAGE)
            case "ENV":
                context["environment"] |= dict(word.split("=", 1) for word in shlex.split(rest))
            case "WORKDIR":
                debian.path(rest).mkdir(exist_ok=True)
                context["folder"] = rest
            case "USER":
                context["user"] = rest
            case "COPY":
                *sources, target = rest.split()
                names = allowed if sources == ["."] else sources
                assert set(names) <= set(allowed)
                archive = subprocess.check_output(
                    ["git", "-C", debian.path(REPOSITORY), "archive", "HEAD", *names]
                )
                subprocess.run(
                    ["tar", "-xC", debian.path(context["folder"]) / target], input=archive, check=True
                )
            case "RUN":
                debian.run(rest, **context)
            case "CMD":
                command = json.loads(rest)
            case _:
                assert step in ("VOLUME", "EXPOSE")
    return command, context


def steps_under(heading, guide):
    """Return the shell blocks of one section of the guide."""
    section = guide.partition(f"# {heading}\n")[2].partition("\n## ")[0]
    return re.findall(r"```sh\n(.*?)```", section, re.DOTALL)


def wait_until_healthy(url):
    def healthy():
        with suppress(OSError):
            return fetch(f"{url}/healthz")[0] == 200

    until(healthy, 180, "the service")


def run_main_job(url):
    """Upload two bots, play against one, run an arena and draw its standings. Return its author and id."""
    account = {"handle": "author", "password": "a long sample password"}
    author = HttpClient(url, HttpClient(url).post("accounts/", account)["token"])
    bots = {"in-python": "starter_bot.py", "in-javascript": "starter_bot.js"}
    for name, file in bots.items():
        upload(author, "bots/", (EXAMPLES / file).read_text(), file, name=name)

    def checks():
        passed = [author.list(f"bots/{name}/checks/")[0]["passed"] for name in bots]
        return None not in passed and passed

    assert until(checks, 600, "the checks") == [True, True]

    terms = {"seats": ["author", "in-python", "house-expert"], "rules": {"rounds": 1}}
    path, seen = f"matches/{author.post('matches/', terms)['id']}/", {"version": -1, "status": ""}
    while seen["status"] != "finished":
        seen = author.get(f"{path}observation/?after={seen['version']}&wait=20")
        if seen["decision"]:
            author.move(seen)
            seen["version"] -= 1

    terms = {"name": "Première", "kind": "arena", "sittings": 2, "rules": {"rounds": 3}}
    arena = author.post("tournaments/", terms)["id"]
    for player in (*bots, "house-expert"):
        author.post(f"tournaments/{arena}/entries/", {"player": player})
    author.post(f"tournaments/{arena}/start/")
    wait_for_finish(author, arena, 600)
    rows = check_standings_against_records(author, arena)
    assert [(row["rounds"], row["penalties"]) for row in rows.values()] == [(6, 0)] * 3
    standings = f"tournaments/{arena}/standings/"
    until(lambda: all(row["luck_measured"] == 2 for row in author.list(standings)), 600, "luck")

    status, _, content = fetch(f"{url}/tournaments/{arena}/picture/")
    assert status == 200
    assert len(Image.open(io.BytesIO(content)).convert("L").getcolors()) > 100  # Letters have soft edges.
    for page in ("/", f"/tournaments/{arena}/", "/admin/login/", "/api/v1/docs/"):
        assets = re.findall(r'"(/static/[^"]+)"', fetch(url + page)[2].decode())
        assert {fetch(url + asset)[0] for asset in assets} == {200}
    return author, arena


def test_the_image(debian, tmp_path):
    command, context = build_image(debian)
    assert context["user"] != "root"

    def compiled_code():
        files = [*debian.path("/cache").glob("runner-*.cwasm"), *debian.path("/home").rglob("*.nbc")]
        return {(path.suffix, path.name) for path in files}

    built = compiled_code()
    assert {suffix for suffix, _ in built} == {".cwasm", ".nbc"}
    with private_network(), Site(tmp_path) as site:
        container = site.spawn(*debian.command(*command, **context))
        wait_until_healthy("http://127.0.0.1:8000")
        run_main_job("http://127.0.0.1:8000")
        container.terminate()
        container.wait(60)
    assert compiled_code() == built
    assert not re.findall("Traceback|ERROR|Building the runner", site.log.read_text())


def test_the_hosting_guide(debian, monkeypatch):
    guide, url = debian.committed("docs/hosting.md"), "https://localhost"
    install, start = steps_under("Hosting it for a club", guide)
    [upgrade], [restore] = steps_under("Upgrade", guide), steps_under("Restore", guide)
    debian.run("apt-get install -y --no-install-recommends systemd-sysv")
    # For this name Caddy makes its own certificate. Nothing starts yet, since systemd is not running.
    install = re.sub(
        "REPOSITORY=.*", f"REPOSITORY={REPOSITORY}", re.sub("NAME=.*", "NAME=localhost", install)
    )
    token = re.search(r"sgt_\S+", debian.run(install))[0]
    debian.run("/opt/sgtmajor/venv/bin/pip download --dest /srv/wheels setuptools")  # The upgrade is offline.

    with private_network(), debian.booted() as run:
        run(start)
        root = debian.path("/var/lib/caddy/.local/share/caddy/pki/authorities/local/root.crt")
        until(root.exists, what="Caddy's certificate")
        trusting = urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=root))
        monkeypatch.setattr(
            site_module, "DIRECT", urllib.request.build_opener(urllib.request.ProxyHandler({}), trusting)
        )
        wait_until_healthy(url)
        assert HttpClient(url, token).get("me/")["is_admin"]
        assert run("stat -c %U /proc/$(systemctl show --value --property MainPID sgtmajor)") == "sgtmajor\n"
        author, arena = run_main_job(url)
        standings = check_standings_against_records(author, arena)
        run("sgtmajorctl health && systemctl start sgtmajor-backup")

        [backup] = debian.path("/var/backups/sgtmajor").iterdir()
        offline = "export PIP_NO_INDEX=1 PIP_FIND_LINKS=/srv/wheels\n"
        for steps in (offline + upgrade, restore.replace("day-07.jsonl.gz", backup.name)):
            run(steps)
            wait_until_healthy(url)
            assert check_standings_against_records(author, arena) == standings
        assert not re.findall(
            ".*(?:Traceback|ERROR|Failed).*", run("journalctl --no-pager --unit 'sgtmajor*'")
        )
