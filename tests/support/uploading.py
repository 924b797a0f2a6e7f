"""Bots as files, and sending them to the API."""

import io
import json
import shutil
import subprocess
import textwrap
import zipfile
from functools import cache

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.support import servers
from tests.support.site import ROOT, HttpClient, fetch

STARTER = (ROOT / "examples/starter_bot.py").read_text()
FIRST_OPTIONS = 'return observation["decision"]["options"][: observation["decision"]["min"]]'


def python_bot(body="pass", *, top=""):
    """Source that runs `top` as it loads and `body` at each decision, and then takes the first options."""
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"{textwrap.dedent(top).strip()}\ndef choose(observation):\n{body}\n    {FIRST_OPTIONS}\n"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@cache
def compiled_c(source=None):
    """By default, the starter."""
    if not shutil.which("clang") or not shutil.which("wasm-ld"):
        pytest.skip(f"{servers.MISSING}: clang, lld, wasi-libc and libclang-rt-dev-wasm32")
    source = source or (ROOT / "examples/starter_bot.c").read_text()
    command = ["clang", "--target=wasm32-wasi", "-O2", "-x", "c", "-", "-o", "-"]
    return subprocess.run(command, input=source.encode(), stdout=subprocess.PIPE, check=True).stdout


def upload(client, path, content=STARTER, file_name="bot.py", *, expect=201, **fields):
    """POST a file, in process or over HTTP."""
    file = SimpleUploadedFile(file_name, content.encode() if isinstance(content, str) else content)
    body = encode_multipart(BOUNDARY, fields | {"file": file})
    if isinstance(client, HttpClient):
        headers = {"Content-Type": MULTIPART_CONTENT, "Authorization": f"Bearer {client.token}"}
        status, _, reply = fetch(f"{client.url}/api/v1/{path}", "POST", body, headers)
    else:
        response = client.http.generic("POST", f"/api/v1/{path}", body, MULTIPART_CONTENT)
        status, reply = response.status_code, response.content
    assert status == expect, reply
    return json.loads(reply)
