"""The bundle as a read-only folder.

It is held in memory. A real folder's order, times and treatment of case would differ between hosts.
"""

import binascii
import builtins
import errno
import io
import os
import posixpath
import stat
import sys
import tarfile
import tokenize
from collections.abc import Callable, Iterable, Iterator
from importlib.abc import SourceLoader
from importlib.machinery import ModuleSpec
from importlib.resources.readers import FileReader
from importlib.util import spec_from_file_location
from types import SimpleNamespace
from typing import IO, Any, NoReturn, Self

from bots.sandbox.guest import streams

ROOT = "/bot"


class Folder:
    def __init__(self, sizes: dict[str, int], fetch: Callable[[str], str]) -> None:
        """Take the files' sizes by name, and a function that returns a file's content in base 64."""
        self._fetch, self._current = fetch, ROOT
        self.files = {f"{ROOT}/{name}": size for name, size in sizes.items()}
        self.folders: dict[str, dict[str, None]] = {"/": {ROOT[1:]: None}}
        for path in self.files:
            while path != ROOT:
                path, _, name = path.rpartition("/")
                self.folders.setdefault(path, {})[name] = None

    def mount(self, home: str) -> None:
        """Make the files all that `open` and `import` can see, with `home` as the working directory."""
        self.chdir(home)
        vars(builtins)["open"] = vars(io)["open"] = self.open
        vars(tokenize)["_builtin_open"] = vars(tarfile)["bltn_open"] = self.open
        vars(io).update(FileIO=lambda file, mode="r": self.open(file, f"{mode}b"))
        vars(io).update(open_code=lambda path: self.open(path, "rb"))
        vars(os).update(stat=self.stat, lstat=self.stat, listdir=self.listdir, scandir=self.scandir)
        vars(os).update(getcwd=lambda: self._current, chdir=self.chdir, access=self.access, mkdir=_refuse)
        vars(os).update(write=lambda file, data: self.open(file, "wb").write(data), isatty=lambda file: False)
        sys.path[:] = [home]
        sys.path_hooks[:] = [lambda path: _Importer(self, self.absolute(path))]
        sys.path_importer_cache.clear()
        # As with any script, the author's own statistics.py comes before the standard library's.
        own = {name.removesuffix(".py") for name in self.folders[home] if name.endswith(".py")}
        own |= {name for name in self.folders[home] if f"{home}/{name}/__init__.py" in self.files}
        if hidden := own & sys.modules.keys():
            for name in [name for name in sys.modules if name.partition(".")[0] in hidden]:
                del sys.modules[name]

    def chdir(self, path: Any) -> None:
        if (absolute := self.absolute(path)) not in self.folders:
            raise _not_found(path)
        self._current = absolute

    def absolute(self, path: Any) -> str:
        return posixpath.normpath(posixpath.join(self._current, os.fsdecode(path)))

    def access(self, path: Any, mode: int, **options: object) -> bool:
        allowed = os.R_OK | os.X_OK if self.absolute(path) in self.folders else os.R_OK
        return os.path.exists(path) and not mode & ~allowed  # noqa: PTH110

    def read(self, path: Any) -> bytes:
        if self.absolute(path) in self.folders:
            raise IsADirectoryError(errno.EISDIR, "Is a directory", os.fspath(path))
        if self.absolute(path) not in self.files:
            raise _not_found(path)
        return binascii.a2b_base64(self._fetch(self.absolute(path).removeprefix(f"{ROOT}/")))

    def open(
        self,
        file: Any,
        mode: str = "r",
        buffering: int = -1,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
        closefd: bool = True,
        opener: object = None,
    ) -> IO[Any]:
        if set(mode) & set("wax+"):
            return _open_to_write(file, mode)
        raw = _File(self.read(file))
        raw.name = os.fspath(file)
        if "b" in mode:
            return io.BufferedReader(raw)
        return io.TextIOWrapper(raw, "utf-8" if encoding in (None, "locale") else encoding, errors, newline)

    def stat(self, path: Any, **options: object) -> os.stat_result:
        absolute = self.absolute(path)
        if absolute not in self.files and absolute not in self.folders:
            raise _not_found(path)
        mode = stat.S_IFREG | 0o444 if absolute in self.files else stat.S_IFDIR | 0o555
        return os.stat_result((mode, hash(absolute), 0, 1, 0, 0, self.files.get(absolute, 0), 0, 0, 0))

    def listdir(self, path: Any = ".") -> list[str]:
        if self.absolute(path) not in self.folders:
            raise _not_found(path)
        return sorted(self.folders[self.absolute(path)])

    def scandir(self, path: Any = ".") -> "_Entries":
        return _Entries(_Entry(os.fspath(path), name) for name in self.listdir(path))


class _File(io.BytesIO):
    name: str


class _Entry:
    def __init__(self, folder: str, name: str) -> None:
        self.name, self.path = name, posixpath.join(folder, name)

    def __fspath__(self) -> str:
        return self.path

    def stat(self, **options: object) -> os.stat_result:
        return os.stat(self.path)  # noqa: PTH116

    def is_dir(self, **options: object) -> bool:
        return stat.S_ISDIR(self.stat().st_mode)

    def is_file(self, **options: object) -> bool:
        return not self.is_dir()

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink


class _Entries(Iterator[_Entry]):
    def __init__(self, entries: Iterable[_Entry]) -> None:
        self._entries = iter(list(entries))

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def close(self, *exception: object) -> None:
        """There is nothing to release."""

    __exit__ = close


class _Importer(SourceLoader):
    """Finds and loads the modules in one directory."""

    def __init__(self, folder: Folder, directory: str) -> None:
        self._folder, self._directory = folder, directory

    def find_spec(self, name: str, target: object = None) -> ModuleSpec | None:
        if (path := self.get_filename(name)) in self._folder.files:
            return spec_from_file_location(name, path, loader=self)
        if self._stem(name) not in self._folder.folders:
            return None
        namespace = ModuleSpec(name, None)
        namespace.submodule_search_locations = [self._stem(name)]
        return namespace

    def get_filename(self, name: str) -> str:
        package = f"{self._stem(name)}/__init__.py"
        return package if package in self._folder.files else f"{self._stem(name)}.py"

    def get_resource_reader(self, name: str) -> FileReader:
        return FileReader(SimpleNamespace(path=self.get_filename(name)))  # type: ignore[arg-type]

    def iter_modules(self, prefix: str = "") -> Iterator[tuple[str, bool]]:
        """Yield each module's name and whether it is a package, for `pkgutil`."""
        for entry in sorted(self._folder.folders.get(self._directory, ())):
            name = entry.removesuffix(".py")
            if name != "__init__" and self.get_filename(name) in self._folder.files:
                yield prefix + name, name == entry

    def get_data(self, path: str) -> bytes:
        return self._folder.read(path)

    def _stem(self, name: str) -> str:
        return f"{self._directory}/{name.rpartition('.')[2]}"


def _open_to_write(file: Any, mode: str) -> IO[Any]:
    if file in streams.OUTPUTS:
        return io.BufferedWriter(streams.Log(file), 1) if "b" in mode else streams.text_log(file)
    if file != os.devnull:
        _refuse(file)
    return io.BytesIO() if "b" in mode else io.StringIO()


def _refuse(path: Any, *arguments: object, **options: object) -> NoReturn:
    raise PermissionError(errno.EROFS, "A bot cannot write files in the sandbox, but it can print", path)


def _not_found(path: Any) -> OSError:
    return FileNotFoundError(errno.ENOENT, "No such file among those uploaded", os.fspath(path))
