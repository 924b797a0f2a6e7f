"""What the benchmarks need beyond the project's own packages."""

from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from pathlib import Path
from subprocess import CalledProcessError

import pytest

from tests.support.servers import Postgres, Redis, program
from tests.support.uploading import compiled_c, compiled_go, compiled_rust

_ON_THE_SERVICE = {"house_tournament", "webhooks", "uploads", "moves", "crowd"}

# Each row has what is needed, a call that fails without it, and the benchmarks that need it.
NEEDS: list[tuple[str, Callable[[], object], set[str]]] = [
    (
        "PostgreSQL (apt install postgresql)",
        Postgres,
        _ON_THE_SERVICE | {"home_page", "standings", "daily", "ladder_refit"},
    ),
    ("Redis (apt install redis-server)", Redis, _ON_THE_SERVICE),
    ("pgrep (apt install procps)", partial(program, "pgrep"), _ON_THE_SERVICE | {"ladder_place"}),
    ("Linux, which reports each process's memory", Path("/proc/self/smaps_rollup").stat, {"memory"}),
    ("clang (apt install clang lld wasi-libc libclang-rt-dev-wasm32)", compiled_c, {"uploads", "runtimes"}),
    ("Rust (apt install rustc libstd-rust-dev-wasm32)", compiled_rust, {"runtimes"}),
    ("Go 1.21 or later", compiled_go, {"runtimes"}),
    (
        "OpenSpiel (pip install '.[bench]')",
        partial(import_module, "pyspiel"),
        {"referee", "rollouts", "playouts"},
    ),
    (
        "numba (pip install '.[fast]')",
        partial(import_module, "numba"),
        {"rollouts", "playouts", "strength", "winning", "review"},
    ),
]


def missing_for(names: Iterable[str]) -> list[str]:
    """Return a line for each thing that these benchmarks need and this machine lacks."""
    lines = []
    for need, try_it, needed_by in NEEDS:
        if users := sorted(needed_by.intersection(names)):
            try:
                try_it()
            except (pytest.skip.Exception, ImportError, OSError, CalledProcessError):
                lines.append(f"{need}, for {', '.join(users)}")
    return lines
