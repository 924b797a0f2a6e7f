"""Reading a bot's zip, and making one from its folder. Nothing is ever unpacked onto a disk."""

import io
import posixpath
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bots.sandbox import limits

MAINS = ("main.py", "main.wasm", "main.js", "main.mjs")

_NO_MAIN = "has no main.py, main.js or main.wasm, which is where a bot starts."
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_TOOL_MARKERS = ("pyvenv.cfg", "CACHEDIR.TAG")
"""These mark a folder that a tool made: a virtual environment, or a build folder such as Cargo's."""
_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_PATH_LENGTH = 255

_Entries = dict[str, zipfile.ZipInfo]


class BundleError(ValueError):
    """The file cannot be a bot. The message is for its author."""


def check_length(content: bytes) -> None:
    """Refuse a zip that has far too many entries, without reading the entries."""
    if (count := content.count(b"PK\1\2")) > limits.ZIP_ENTRIES:
        raise BundleError(f"The zip has {count:,} entries, and the limit is {limits.FILES} files.")


def main_of(content: bytes) -> str:
    """Return the path of the bot's main file, without any folders that enclose all its files."""
    with _opened(content) as archive:
        return _contents(archive)[0]


def unzip(content: bytes) -> dict[str, bytes]:
    """Return the bot's files by path, without any folders that enclose them all."""
    with _opened(content) as archive:
        return {path: _extract(archive, entry) for path, entry in sorted(_contents(archive)[1].items())}


def zip_folder(folder: Path) -> bytes:
    """Return the folder as a zip. The same files always give the same zip."""
    if not any((home / main).is_file() for home in (folder, folder / "src") for main in MAINS):
        raise BundleError(f"The folder {folder} {_NO_MAIN}{_near_main([p.name for p in folder.iterdir()])}")
    paths = list(_files_under(folder))
    _check_totals([path.stat().st_size for path in paths])
    return pack({path.relative_to(folder).as_posix(): path.read_bytes() for path in paths})


def pack(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _files_under(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if _is_clutter(path.name):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not any((path / marker).exists() for marker in _TOOL_MARKERS):
            yield from _files_under(path)


def _is_clutter(name: str) -> bool:
    """Return whether to leave a file out. Hidden files are left out too, since .env and .git hold secrets."""
    return name.startswith(".") or name in _CLUTTER


def _check_totals(sizes: list[int]) -> None:
    if len(sizes) > limits.FILES:
        raise BundleError(f"There are {len(sizes)} files, and the limit is {limits.FILES}.")
    if sum(sizes) > limits.UNPACKED_BYTES:
        most = limits.UNPACKED_BYTES // limits.MEGABYTE
        raise BundleError(f"Unpacked, the files are over the limit of {most} MB.")


@contextmanager
def _opened(content: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield archive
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


def _contents(archive: zipfile.ZipFile) -> tuple[str, _Entries]:
    """Return the main file's path and the bot's entries.

    All paths are relative to the deepest folder that holds every entry.
    """
    entries = _without_tools(_entries(archive))
    main = _find_main(entries)
    try:
        _check(entries)
    except BundleError:  # If the whole project breaks the limits, try just the main file's own folder.
        home = main.removesuffix(posixpath.basename(main))
        entries = {path: entry for path, entry in entries.items() if path.startswith(home)}
        _check(entries)
    root = posixpath.commonpath([posixpath.dirname(path) for path in entries])
    start = len(root) + 1 if root else 0
    return main[start:], {path[start:]: entry for path, entry in entries.items()}


def _entries(archive: zipfile.ZipFile) -> _Entries:
    entries: _Entries = {}
    for entry in archive.infolist():
        name = _name_of(entry)
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if name.startswith("/") or ".." in parts or name[1:3] == ":/":
            raise BundleError(f"{name[:100]} points outside the zip.")
        if name.endswith("/") or not parts or any(map(_is_clutter, parts)):
            continue
        if entries.setdefault("/".join(parts), entry) is not entry:
            raise BundleError(f"{name[:100]} is in the zip twice.")
    return entries


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Return an entry's name as the bot's code spells it.

    macOS writes UTF-8 without marking it, which `zipfile` reads as CP437. Stored bots open such files.
    """
    name = entry.filename
    if not entry.flag_bits & _UTF8_FLAG and not name.isascii():
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def _without_tools(entries: _Entries) -> _Entries:
    marked = [folder for folder, name in map(posixpath.split, entries) if folder and name in _TOOL_MARKERS]
    tools = tuple(
        f"{folder}/"
        for folder in marked[: limits.FILES]
        if not any(f"{folder}/{main}" in entries for main in MAINS)
    )
    return {path: entry for path, entry in entries.items() if not path.startswith(tools)}


def _find_main(paths: Collection[str]) -> str:
    """Return the outermost main.py or, if there is no main.py, the outermost of the other main files."""
    ranked = sorted(
        (name != "main.py" or "node_modules/" in path, path.count("/"), MAINS.index(name), path)
        for path in paths
        if (name := posixpath.basename(path)) in MAINS
    )
    if not ranked:
        raise BundleError(f"The zip {_NO_MAIN}{_near_main(paths)}")
    (first, name), *others = (posixpath.split(each[-1]) for each in ranked if each[:-1] == ranked[0][:-1])
    if others:
        raise BundleError(f"The zip has a {name} in both {first} and {others[0][0]}. Zip only one of them.")
    return ranked[0][-1]


def _near_main(paths: Collection[str]) -> str:
    """Return a sentence that names the file to rename, or "" if no file looks like the main one."""
    code = [path for path in paths if path.lower().endswith((".py", ".js", ".mjs", ".wasm"))]
    near = [path for path in code if posixpath.basename(path).lower() in MAINS or len(code) == 1]
    return f" Rename {near[0][:100]} to main.{near[0].rpartition('.')[2].lower()}." if near else ""


def _check(entries: _Entries) -> None:
    _check_totals([entry.file_size for entry in entries.values()])
    for path, entry in entries.items():
        shown = path[:100]
        if len(path) > _PATH_LENGTH:
            raise BundleError(f"{shown}… has a path of more than {_PATH_LENGTH} characters.")
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise BundleError(f"{shown} is a link. Put the file itself in the zip.")
        if entry.flag_bits & _ENCRYPTED_FLAG:
            raise BundleError("The zip has a password. Make one without.")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise BundleError(f"{shown} is compressed in an unusual way. Use Deflate, as most tools do.")
