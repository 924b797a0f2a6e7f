"""An uploaded file, and the checks that need no code to be run."""

import hashlib
import os
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from bots.sandbox import limits, zips
from bots.sandbox.zips import BundleError as BundleError

PYTHON, JAVASCRIPT, ZIP, WASM = FORMATS = ("py", "js", "zip", "wasm")

_WASM_MODULE = b"\0asm\1\0\0\0"
_PYTHON_LINE = re.compile(rb"^(\xef\xbb\xbf)?[ \t]*(def \w|from \S+ import |choose *= *lambda)", re.MULTILINE)
_EXPORT = re.compile(rb"\bexports?\b")
_BUILD_IT = "Build it for WASI preview 1 (wasm32-wasip1), and upload the .wasm."
_INSTEAD = {
    "ipynb": "Export the notebook as a .py file.",
    "ts": "Compile it to JavaScript first.",
    "cjs": "Give it a name that ends in .js.",
    **dict.fromkeys(("c", "cc", "cpp", "go", "rs", "zig", "exe"), _BUILD_IT),
    **dict.fromkeys(("7z", "gz", "rar", "tar", "tgz"), "Make a .zip instead."),
}


@dataclass(frozen=True)
class Bundle:
    """A bot's file, byte for byte as it was uploaded."""

    format: str
    content: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @cached_property
    def main(self) -> str:
        """Return the path, among `files()`, at which the bot starts."""
        return zips.main_of(self.content) if self.format == ZIP else f"main.{self.format}"

    @property
    def language(self) -> str:
        """Return PYTHON, JAVASCRIPT or WASM."""
        return format_of(self.main)

    def files(self) -> dict[str, bytes]:
        return zips.unzip(self.content) if self.format == ZIP else {self.main: self.content}


def format_of(name: str) -> str:
    """Return the format that a file's name implies, which may not be one of FORMATS."""
    suffix = name.rpartition(".")[2].lower() if "." in name else ""
    return JAVASCRIPT if suffix == "mjs" else suffix


def from_upload(name: str, content: bytes) -> Bundle:
    _check_size(len(content))
    bundle = Bundle(format_of(name), content)
    if bundle.format not in FORMATS:
        instead = _INSTEAD.get(bundle.format, "Any other program can play through sgtmajor connect.")
        raise BundleError(
            f"A bot is a .py, .js, .zip or .wasm file, and {name[:100]} is none of them. {instead}"
        )
    if not content:
        raise BundleError("The file is empty.")
    if bundle.format == ZIP:
        if content.startswith(_WASM_MODULE):  # The same bytes must always have the same format.
            raise BundleError("The file is WebAssembly. Give it a name that ends in .wasm.")
        zips.check_length(content)
    main = bundle.files()[bundle.main]
    if bundle.language == WASM and not main.startswith(_WASM_MODULE):
        what = "a component" if main.startswith(_WASM_MODULE[:4]) else "not WebAssembly"
        raise BundleError(f"The file is {what}. Build a command for WASI preview 1 (wasm32-wasip1).")
    if bundle.format in (PYTHON, JAVASCRIPT):
        _check_source(bundle)
    return bundle


def _check_source(bundle: Bundle) -> None:
    """Refuse text in the wrong language.

    Files are stored by their digest, so the same bytes must never be accepted as both languages.
    """
    if b"\0" in bundle.content:
        language = "Python" if bundle.format == PYTHON else "JavaScript"
        raise BundleError(f"The file is not {language} source. If it is text, save it as UTF-8.")
    is_python, exports = _PYTHON_LINE.search(bundle.content), _EXPORT.search(bundle.content)
    if bundle.format == PYTHON and exports and not is_python:
        raise BundleError("The file is JavaScript. Give it a name that ends in .js.")
    if bundle.format == JAVASCRIPT and is_python:
        raise BundleError("The file is Python. Give it a name that ends in .py.")
    if bundle.format == JAVASCRIPT and not exports:
        raise BundleError("The file exports nothing. Write: export function choose(observation) { … }")


def from_path(path: str | os.PathLike[str]) -> Bundle:
    """Return the bundle for a file, or for a folder as a zip."""
    path = Path(path)
    try:
        if path.is_dir():
            return from_upload("bot.zip", zips.zip_folder(path))
        _check_size(path.stat().st_size)
        return from_upload(path.name, path.read_bytes())
    except OSError as error:
        raise BundleError(f"Cannot read {error.filename or path}: {error.strerror}.") from error


def _check_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise BundleError(f"The file is over the limit of {limits.UPLOAD_BYTES // limits.MEGABYTE} MB.")
