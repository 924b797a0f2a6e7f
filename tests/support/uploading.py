"""Bots as files, and sending them to the API."""

import io
import json
import os
import shutil
import subprocess
import tempfile
import textwrap
import zipfile
from functools import cache
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from wasmtime import wat2wasm

from bots.sandbox import bundles
from tests.support import servers
from tests.support.site import ROOT, HttpClient, fetch

STARTER = (ROOT / "examples/starter_bot.py").read_text()
FIRST_OPTIONS = 'return observation["decision"]["options"][: observation["decision"]["min"]]'
JAVASCRIPT_FIRST_OPTIONS = "return observation.decision.options.slice(0, observation.decision.min);"


def python_bot(body="pass", *, top=""):
    """Source that runs `top` as it loads and `body` at each decision, and then takes the first options."""
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"{textwrap.dedent(top).strip()}\ndef choose(observation):\n{body}\n    {FIRST_OPTIONS}\n"


def javascript_bot(body="", *, top=""):
    return f"{top}\nexport function choose(observation) {{\n{body}\n{JAVASCRIPT_FIRST_OPTIONS}\n}}\n"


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


@cache
def compiled_rust(source=None):
    """Build the source, or else the starter, with the first rustc that has a target for WASI."""
    for rustc in filter(None, (shutil.which("rustc"), shutil.which("rustc", path="/usr/bin"))):
        root = Path(subprocess.check_output([rustc, "--print", "sysroot"], text=True).strip())
        for target in ("wasm32-wasip1", "wasm32-wasi"):  # Debian's rustc has the older name.
            if (root / "lib/rustlib" / target).is_dir():
                flags = ["--edition", "2021", "--target", target, "-O", "-C", "strip=debuginfo"]
                return _built("rs", source, [rustc, *flags])
    pytest.skip(f"{servers.MISSING}: rustc and libstd-rust-dev-wasm32")


@cache
def compiled_go(source=None):
    """Build the source, or else the starter."""
    if not (go := shutil.which("go", path=f"{ROOT}/.tools/bin{os.pathsep}{os.environ['PATH']}")):
        pytest.skip(f"{servers.MISSING}: go")
    return _built("go", source, [go, "build", "-ldflags=-s"], GOOS="wasip1", GOARCH="wasm")


def _built(suffix, source, command, **environment):
    with tempfile.TemporaryDirectory() as folder:
        name = f"starter_bot.{suffix}"
        Path(folder, name).write_text(source or (ROOT / "examples" / name).read_text())
        subprocess.run(
            [*command, "-o", "bot.wasm", name], cwd=folder, env=os.environ | environment, check=True
        )
        return Path(folder, "bot.wasm").read_bytes()


def one_huge_function(size):
    """Return a module of about this many bytes, which takes far more memory to compile."""
    step = "(if (local.get 0) (then (local.set 0 (i32.load (local.get 0)))))"
    start = (
        f'(func (export "_start") (local i32) (local.set 0 (i32.load (i32.const 0))) {step * (size // 12)})'
    )
    return bytes(wat2wasm(f'(module (memory (export "memory") 1) {start})'))


def starters():
    """Return, for each language, a function that gives its starter as a bundle."""
    return {
        "Python": lambda: bundles.from_path(ROOT / "examples/starter_bot.py"),
        "JavaScript": lambda: bundles.from_path(ROOT / "examples/starter_bot.js"),
        "C": lambda: bundles.from_upload("bot.wasm", compiled_c()),
        "Rust": lambda: bundles.from_upload("bot.wasm", compiled_rust()),
        "Go": lambda: bundles.from_upload("bot.wasm", compiled_go()),
    }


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
