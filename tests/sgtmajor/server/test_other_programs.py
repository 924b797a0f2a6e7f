"""What our settings and build steps assume of other programs."""

import re
import runpy
import shutil
import ssl
import subprocess
import sys
import tomllib

import pytest
from kombu.utils.url import parse_url
from redis import ConnectionPool

from sgtmajor.server.web import KEEP_ALIVE_SECONDS
from tests.support.servers import program
from tests.support.site import ROOT

CADDY_KEEPS_SECONDS = 120


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("", ssl.CERT_REQUIRED),
        ("?ssl_cert_reqs=CERT_REQUIRED", ssl.CERT_REQUIRED),
        ("?ssl_cert_reqs=required", ssl.CERT_REQUIRED),
        ("?ssl_ca_certs=ca.pem&ssl_cert_reqs=CERT_NONE", ssl.CERT_NONE),
    ],
)
def test_celery_and_the_redis_client_check_certificates_alike(monkeypatch, query, wanted):
    monkeypatch.setenv("REDIS_URL", f"rediss://127.0.0.1:6380/0{query}")
    settings = runpy.run_path(ROOT / "sgtmajor/settings/workers.py")
    assert parse_url(settings["CELERY_BROKER_URL"])["ssl"]["ssl_cert_reqs"] == wanted
    assert ConnectionPool.from_url(settings["REDIS_CLIENT_URL"]).make_connection().cert_reqs == wanted


def test_caddy_gives_up_an_idle_connection_before_we_do():
    assert "keepalive" not in (ROOT / "deploy/Caddyfile").read_text()
    assert KEEP_ALIVE_SECONDS > CADDY_KEEPS_SECONDS


def test_make_goes_on_where_numba_does_not_install(tmp_path):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / ".venv/bin").mkdir(parents=True)
    for name, script in {"pip": 'case "$*" in *fast*) exit 1;; esac', "sgtmajor": 'echo "ran $1"'}.items():
        (tmp_path / ".venv/bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / ".venv/bin" / name).chmod(0o755)
    command = [program("make"), "run", f"PYTHON={sys.executable}"]
    output = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert "house-expert will not play" in output
    assert "ran serve" in output


def test_the_image_installs_every_dependency_before_it_copies_the_source():
    before_source = (ROOT / "Dockerfile").read_text().partition("COPY . ")[0]
    script = re.search('python -c "(.*)" > needed.txt', before_source)[1]
    listed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert listed.splitlines() == project["dependencies"]
    for requirement in project["optional-dependencies"]["fast"]:
        assert f"constraints.txt {re.match('[a-z_-]+', requirement)[0]} " in before_source
