"""An uploaded file, and the checks that need no code to be run. Nothing is ever unpacked onto a disk."""

import hashlib
import io
import os
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from bots.sandbox import limits

PYTHON, ZIP, WASM = FORMATS = ("py", "zip", "wasm")
MAIN = "main.py"

_WASM_MODULE = b"\0asm\1\0\0\0"
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_PATH_LENGTH = 255


class BundleError(ValueError):
    """The file cannot be a bot. The message is for its author."""


@dataclass(frozen=True)
class Bundle:
    """A bot's file, byte for byte as it was uploaded."""

    format: str
    content: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def files(self) -> dict[str, bytes]:
        """Return a Python bot's files, keyed by their paths from main.py's folder."""
        return _unzip(self.content) if self.format == ZIP else {MAIN: self.content}


def from_upload(name: str, content: bytes) -> Bundle:
    _check_size(len(content))
    suffix = name.rpartition(".")[2].lower()
    if "." not in name or suffix not in FORMATS:
        raise BundleError(f"A bot is a .py, .zip or .wasm file, and {name[:100]} is none of them.")
    if not content:
        raise BundleError("The file is empty.")
    if suffix == WASM and not content.startswith(_WASM_MODULE):
        what = "a component" if content.startswith(_WASM_MODULE[:4]) else "not WebAssembly"
        raise BundleError(f"The file is {what}. Build a command for WASI preview 1 (wasm32-wasip1).")
    if suffix == PYTHON and b"\0" in content:
        raise BundleError("The file is not Python source. If it is text, save it as UTF-8.")
    if suffix == ZIP and content.startswith(_WASM_MODULE):  # The same bytes must always have the same format.
        raise BundleError("The file is WebAssembly. Give it a name that ends in .wasm.")
    bundle = Bundle(suffix, content)
    if suffix == ZIP:
        bundle.files()
    return bundle


def from_path(path: str | os.PathLike[str]) -> Bundle:
    """Return the bundle for a file, or for a folder as a zip. The same files always give the same zip."""
    path = Path(path)
    try:
        if path.is_dir():
            return from_upload("bot.zip", _zip_folder(path))
        _check_size(path.stat().st_size)
        return from_upload(path.name, path.read_bytes())
    except OSError as error:
        raise BundleError(f"Cannot read {error.filename or path}: {error.strerror}.") from error


def _check_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise BundleError(f"The file is over the limit of {limits.UPLOAD_BYTES // limits.MEGABYTE} MB.")


def _check_totals(sizes: list[int]) -> None:
    if len(sizes) > limits.FILES:
        raise BundleError(f"There are {len(sizes)} files, and the limit is {limits.FILES}.")
    if sum(sizes) > limits.UNPACKED_BYTES:
        most = limits.UNPACKED_BYTES // limits.MEGABYTE
        raise BundleError(f"Unpacked, the files are over the limit of {most} MB.")


def _is_clutter(name: str) -> bool:
    """Return whether to leave a file out. That includes hidden ones, since .env and .git hold secrets."""
    return name.startswith(".") or name in _CLUTTER


def _zip_folder(folder: Path) -> bytes:
    if not (folder / MAIN).is_file():
        raise BundleError(f"The folder {folder} has no {MAIN}.")
    paths = list(_files_under(folder))
    _check_totals([path.stat().st_size for path in paths])
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in paths:
            entry = zipfile.ZipInfo(path.relative_to(folder).as_posix())
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _files_under(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if _is_clutter(path.name):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not (path / "pyvenv.cfg").exists():
            yield from _files_under(path)


def _unzip(content: bytes) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = _unwrapped(_entries(archive))
            _check_totals([entry.file_size for entry in entries.values()])
            return {path: _extract(archive, entry) for path, entry in sorted(entries.items())}
    except BundleError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        ValueError,
        NotImplementedError,
        OverflowError,
    ) as error:
        raise BundleError("The file is not a zip, or is damaged.") from error


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    with archive.open(entry) as file:
        # Give a size, or zipfile would inflate everything before checking it.
        return file.read(entry.file_size + 1)


def _entries(archive: zipfile.ZipFile) -> dict[PurePosixPath, zipfile.ZipInfo]:
    entries: dict[PurePosixPath, zipfile.ZipInfo] = {}
    for entry in archive.infolist():
        name = _name_of(entry)
        path, shown = PurePosixPath(name), name[:100]
        if path.is_absolute() or ".." in path.parts or name[1:3] == ":/":
            raise BundleError(f"{shown} points outside the zip.")
        if name.endswith("/") or not path.parts or any(_is_clutter(part) for part in path.parts):
            continue
        if len(name) > _PATH_LENGTH:
            raise BundleError(f"{shown}… has a path of more than {_PATH_LENGTH} characters.")
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise BundleError(f"{shown} is a link. Put the file itself in the zip.")
        if entry.flag_bits & _ENCRYPTED_FLAG:
            raise BundleError("The zip has a password. Make one without.")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BundleError(f"{shown} is compressed in an unusual way. Use Deflate, as most tools do.")
        if entries.setdefault(path, entry) is not entry:
            raise BundleError(f"{shown} is in the zip twice.")
    return entries


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Return an entry's name as the bot's code spells it.

    macOS writes UTF-8 without marking it, which `zipfile` reads as CP437. Stored bots open such files.
    """
    name = entry.filename
    if not entry.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def _unwrapped(entries: dict[PurePosixPath, zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """Return the files in and below the folder of the outermost main.py, by their paths from it."""
    homes = sorted((path.parent for path in entries if path.name == MAIN), key=lambda home: len(home.parts))
    if not homes:
        raise BundleError(f"The zip has no {MAIN}. That is the file that defines choose(observation).")
    if homes[1:] and len(homes[0].parts) == len(homes[1].parts):
        raise BundleError(f"The zip has a {MAIN} in both {homes[0]} and {homes[1]}. Zip only one of them.")
    return {
        str(path.relative_to(homes[0])): entry for path, entry in entries.items() if homes[0] in path.parents
    }
