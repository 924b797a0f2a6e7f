"""The files from which the Python runner is built."""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_PROJECT = Path(__file__).resolve().parents[2]
_GUEST = "bots.sandbox.guest.program"
_KIT = "sgtmajor.kit"

_WORLD = """
package sgtmajor:runner;

world runner {
    import fetch: func(path: string) -> string;
    import write: func(text: string);
    export load: func(listing: string) -> string;
    export watch: func(seconds: f64);
    export choose: func(observation: string) -> string;
}
"""

_APP = """
import wit_world
{imports}

program = bots.sandbox.guest.program.Program(wit_world.fetch, wit_world.write)


class WitWorld:
    load = staticmethod(program.load)
    watch = staticmethod(program.watch)
    choose = staticmethod(program.choose)
"""

# Two builds must agree to the unit of fuel, or a bot that reads the clock or walks a set would play
# differently on each. Two things would make them differ: Python's hash seed, and the order in which the
# builder's disk lists a directory. componentize-py has a setting for neither. But it links in any extension
# module that it finds, whose constructor runs before Python starts and can set the environment.
_SET_ENVIRONMENT = r"""
(module
  (@dylink.0 (mem-info (memory 256 0)) (needed "libc.so"))
  (import "env" "memory" (memory 1))
  (import "env" "__memory_base" (global $base i32))
  (import "env" "putenv" (func $putenv (param i32) (result i32)))
  (func $put (param $at i32) (drop (call $putenv (i32.add (global.get $base) (local.get $at)))))
  (func (export "__wasm_call_ctors")
    (call $put (i32.const 0)) (call $put (i32.const 17)) (call $put (i32.const 43)))
  (data (global.get $base)
    "PYTHONHASHSEED=0\00" "PYTHONDONTWRITEBYTECODE=1\00" "PYTHONPATH=/0/first:/python:/world:/bundled:/0\00"))
"""

# `encodings` is the first module that Python looks for on disk. This stand-in stops Python from listing
# directories, and then loads the real one.
_FIRST_IMPORT = """
import posix, sys
from _frozen_importlib_external import FileFinder


class Listing:
    def __init__(self, path):
        self.path = path

    def __contains__(self, name):
        return posix.access(f"{self.path}/{name}", posix.F_OK)


FileFinder._fill_cache = lambda finder: setattr(finder, "_path_cache", Listing(finder.path))
del sys.path[0], sys.modules["encodings"]
import encodings
"""


@cache
def runner_sources() -> dict[str, str]:
    """Return the runner's source files by path, including our modules that the guest and the kit import."""
    roots = [name for name in (_GUEST, _KIT) if _file_of(name)]
    files = {
        "runner.wit": _WORLD,
        "runner_app.py": _APP.format(imports="\n".join(f"import {name}" for name in roots)),
        "environment.wat": _SET_ENVIRONMENT,
        "first/encodings.py": _FIRST_IMPORT,
    }
    wanted = list(roots)
    while wanted:
        name = wanted.pop()
        if (path := _file_of(name)) and path not in files:
            files[path] = (_PROJECT / path).read_text(encoding="utf-8")
            wanted += [name.rpartition(".")[0], *_imported_by(files[path])]
    return dict(sorted(files.items()))


def _file_of(module: str) -> str | None:
    if module.partition(".")[0] not in ("sgtmajor", "bots", "games"):
        return None
    stem = module.replace(".", "/")
    # Names are compared exactly, since some disks would find `Game` in game.py.
    for path in (f"{stem}/__init__.py", f"{stem}.py"):
        if stem.islower() and (_PROJECT / path).is_file():
            return path
    return None


def _imported_by(source: str) -> Iterator[str]:
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom) and statement.module:
            yield statement.module
            yield from (f"{statement.module}.{alias.name}" for alias in statement.names)
