"""This module presents a bundle as a read-only folder.

The folder is held in memory, so that it is the same on every host.
"""

import posixpath
import struct
from dataclasses import dataclass

SUCCESS, BAD_DESCRIPTOR, INVALID, IS_FOLDER, TOO_MANY_OPEN, NOT_FOUND = 0, 8, 28, 31, 33, 44
NOT_A_FOLDER, NOT_SUPPORTED, READ_ONLY, NOT_SEEKABLE = 54, 58, 69, 70
TERMINAL, FOLDER, FILE = 2, 3, 4
HOME = 3
"""The descriptor of the main file's folder, which a program sees as both "/" and its working directory."""

_MOST_OPEN = 1000


class WasiError(Exception):
    """A call failed. The program is given `number`, and may carry on."""

    def __init__(self, number: int) -> None:
        self.number = number


@dataclass
class Opened:
    path: str
    position: int = 0


class Folder:
    def __init__(self, files: dict[str, bytes], main: str) -> None:
        self.files = {f"/{path}": content for path, content in files.items()}
        self.home = posixpath.dirname(f"/{main}")
        self._children: dict[str, set[str]] = {"/": set()}
        for path in self.files:
            while path != "/":
                path, name = posixpath.split(path)
                self._children.setdefault(path, set()).add(name)
        self._inodes = {path: number for number, path in enumerate([*self._children, *self.files], start=1)}
        self._open = {HOME: Opened(self.home)}

    def opened(self, descriptor: int) -> Opened:
        if descriptor not in self._open:
            raise WasiError(NOT_SEEKABLE if descriptor < HOME else BAD_DESCRIPTOR)
        return self._open[descriptor]

    def find(self, descriptor: int, name: str) -> str | None:
        """Return the path of `name` in an open folder, or None if nothing is there."""
        path = "/" + posixpath.normpath(f"{self.opened(descriptor).path}/{name}").lstrip("/")
        return path if path in self._inodes else None

    def open(self, path: str) -> int:
        if len(self._open) >= _MOST_OPEN:
            raise WasiError(TOO_MANY_OPEN)
        descriptor = max(self._open) + 1
        self._open[descriptor] = Opened(path)
        return descriptor

    def close(self, descriptor: int) -> None:
        if descriptor > HOME:
            self.opened(descriptor)
            del self._open[descriptor]

    def content(self, descriptor: int) -> bytes:
        if (path := self.opened(descriptor).path) not in self.files:
            raise WasiError(IS_FOLDER)
        return self.files[path]

    def kind(self, path: str) -> int:
        return FILE if path in self.files else FOLDER

    def status(self, path: str) -> bytes:
        """Return WASI's `filestat`."""
        size = len(self.files.get(path, b""))
        return struct.pack("<QQB7xQQ24x", 0, self._inodes[path], self.kind(path), 1, size)

    def listing(self, descriptor: int, start: int) -> bytes:
        """Return an open folder's entries from number `start`, each as WASI's `dirent` and then its name."""
        if (folder := self.opened(descriptor).path) not in self._children:
            raise WasiError(NOT_A_FOLDER)
        entries: list[bytes] = []
        for number, name in enumerate(sorted(self._children[folder])[start:], start=start + 1):
            path, text = posixpath.join(folder, name), name.encode()
            entries += struct.pack("<QQIB3x", number, self._inodes[path], len(text), self.kind(path)), text
        return b"".join(entries)
