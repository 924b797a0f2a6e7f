"""A client generated from the OpenAPI document. The generator needs an older httpx, so it is kept apart."""

import os
import subprocess
import sys

import pytest

from tests.support.site import ROOT, Site, fetch

pytestmark = [pytest.mark.journey, pytest.mark.timeout(600)]

UPLOAD = """
import sys
from client import AuthenticatedClient
from client.api.bots import bots_create
from client.models import UploadedBotRequest
from client.types import File

url, token, path = sys.argv[1:]
body = UploadedBotRequest(name="generated", file=File(open(path, "rb"), "bot.js"))
reply = bots_create.sync_detailed(client=AuthenticatedClient(url, token), body=body)
assert reply.status_code == 201, reply.content
assert reply.parsed.handle == "generated"
"""


def test_a_generated_client_uploads_a_bot(tmp_path):
    python = tmp_path / "environment" / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", python.parents[1]], check=True)
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, "openapi-python-client==0.29.1"], check=True)
    with Site(tmp_path, SGTMAJOR_UPLOADS="true") as site:
        site.serve()
        author = site.sign_up("author")
        (tmp_path / "api.json").write_bytes(fetch(f"{site.url}/api/v1/schema/")[2])
        (tmp_path / "config.json").write_text('{"post_hooks": []}')
        options = [
            "--path",
            "api.json",
            "--config",
            "config.json",
            "--meta",
            "none",
            "--output-path",
            "client",
        ]
        subprocess.run(
            [python, "-m", "openapi_python_client", "generate", *options], cwd=tmp_path, check=True
        )
        command = [python, "-c", UPLOAD, site.url, author.token, ROOT / "examples/starter_bot.js"]
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"no_proxy": "*"}, check=True)
        assert author.get("bots/generated/")["kind"] == "upload"
