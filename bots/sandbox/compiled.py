"""This module compiles uploaded WebAssembly to native code.

The code is compiled ahead and kept on disk, so that no table waits for it.
"""

import atexit
import logging
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from bots.sandbox import limits, memory, runner
from bots.sandbox.bundles import Bundle
from bots.sandbox.outcomes import FaultError

if TYPE_CHECKING:
    import wasmtime

logger = logging.getLogger(__name__)

INVALID = 3
"""The compiler's exit status when the module is at fault, and standard error says how."""
OUT_OF_MEMORY = 4

_BYTES_KEPT = 2048 * limits.MEGABYTE
_REFUSAL_SECONDS = 3600
"""A module that failed to compile is tried again after this long, in case memory was short."""

_compilers = {for_match: threading.Semaphore(2) for for_match in (False, True)}
"""Matches have their own compilers, so that a table does not wait for its owners' other uploads."""
_lock = threading.Lock()
_running: dict[Hashable, tuple[str, threading.Thread]] = {}
"""This holds the running compilations, by account and purpose.

Each account and purpose gets one compilation at a time, so that none takes both compilers.
"""
_not_kept: set[str] = set()
"""These are the digests whose code could not be kept on disk.

A process that runs such a module must compile it itself.
"""


class _KilledError(RuntimeError):
    """The system killed the compiler, most likely for its memory."""


def load(bundle: Bundle) -> tuple["wasmtime.Module", int]:
    """Return the bundle's module and the size of its code. Raise FaultError if it cannot be compiled."""
    # Imported here, so that a process that runs no bot does not load wasmtime.
    from wasmtime import Module, WasmtimeError

    from bots.sandbox.engine import shared_engine

    code = native_code(bundle)
    with suppress(WasmtimeError):
        return Module.deserialize(shared_engine(), code), len(code)
    code = _compile_and_keep(bundle)  # The stored code is damaged, or was compiled for another processor.
    return Module.deserialize(shared_engine(), code), len(code)


def native_code(bundle: Bundle, room: memory.Room = memory.any_room) -> bytes:
    """Return the compiled code, from disk or compiled now. Raise FaultError if it cannot be compiled."""
    with suppress(OSError):
        return _path(bundle.digest, "cwasm").read_bytes()
    if refusal := _refusal(bundle.digest):
        raise refusal
    return _compile_and_keep(bundle, room)


def _compile_and_keep(bundle: Bundle, room: memory.Room = memory.any_room) -> bytes:
    try:
        code = _compile_within_budget(bundle.files()[bundle.main], room)
    except FaultError as fault:
        _keep(_path(bundle.digest, "refused"), f"{fault.verdict} {fault.detail}".encode())
        raise
    _keep(_path(bundle.digest, "cwasm"), code)
    return code


def is_ready(digest: str) -> bool:
    """Return whether the module needs no more compiling ahead, and mark its code as recently used."""
    return digest in _not_kept or _is_kept(digest)


def start(
    digest: str,
    load: Callable[[], Bundle],
    account: Hashable,
    room: memory.Room = memory.any_room,
    *,
    for_match: bool = False,
) -> threading.Thread | None:
    """Start compiling in the background, and return the thread.

    Return None if the account is busy with another module.
    """
    turn = account, for_match
    if turn not in _running and not _compiler_of(digest):
        thread = threading.Thread(
            target=_compile_ahead, args=[load(), turn, room], name="compiler", daemon=True
        )
        with _lock:
            if _running.setdefault(turn, (digest, thread))[1] is thread:
                thread.start()
    return _compiler_of(digest)


def forget(digest: str) -> None:
    """Delete whatever was compiled from this file, by any version of the runner."""
    for path in _path(digest, "cwasm").parent.glob(f"*-{digest}.*"):
        path.unlink(missing_ok=True)


def _compiler_of(digest: str) -> threading.Thread | None:
    with _lock:
        return next((thread for each, thread in _running.values() if each == digest), None)


def _compile_ahead(bundle: Bundle, turn: tuple[Hashable, bool], room: memory.Room) -> None:
    (_, for_match), try_again = turn, False
    try:
        with _compilers[for_match], suppress(FaultError):
            native_code(bundle, room)
    except (RuntimeError, OSError) as error:
        logger.error("%s", error)
        try_again = isinstance(error, _KilledError)
    finally:
        if not try_again and not _is_kept(bundle.digest):
            _not_kept.add(bundle.digest)
        with _lock:
            del _running[turn]


def _compile_within_budget(content: bytes, room: memory.Room) -> bytes:
    for size in memory.for_compiler():
        with room(size):
            if code := _compile(content, size):
                return code
    detail = (
        f"Compiling the file takes more than the {size // limits.MEGABYTE:,} MB of memory that this machine "
        "allows for it. One very large function is the usual cause."
    )
    raise FaultError("too_large", detail)


def _compile(content: bytes, most_bytes: int) -> bytes | None:
    """Return the compiled code, or None if the compiler needs more memory than this."""
    command, pipe = [sys.executable, "-P", "-m", "bots.sandbox.compiling", str(most_bytes)], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as compiler:
        atexit.register(compiler.terminate)
        code, errors = compiler.communicate(content)
        atexit.unregister(compiler.terminate)
    status, complaint = compiler.returncode, errors.decode(errors="replace").strip()
    if status == INVALID:
        raise FaultError("crashed", f"The file is not valid WebAssembly for the sandbox: {complaint}.")
    if status == -signal.SIGKILL:
        raise _KilledError("Could not run the compiler: it was killed.")
    if status in (1, -signal.SIGTERM, -signal.SIGINT):  # Python failed, or we are being stopped.
        raise RuntimeError(f"Could not run the compiler: {complaint}")
    if status == -signal.SIGXCPU:
        raise FaultError("too_large", f"Compiling the file takes more than {limits.COMPILE_SECONDS} seconds.")
    return None if status else code  # Wasmtime aborts when it cannot allocate.


def _path(digest: str, suffix: str) -> Path:
    return runner.path().parent / "commands" / f"{runner.version()}-{digest}.{suffix}"


def _is_kept(digest: str) -> bool:
    with suppress(OSError):
        os.utime(_path(digest, "cwasm"))
        return True
    return _refusal(digest) is not None


def _refusal(digest: str) -> FaultError | None:
    path = _path(digest, "refused")
    with suppress(OSError):
        if time.time() - path.stat().st_mtime < _REFUSAL_SECONDS:
            verdict, _, detail = path.read_text(encoding="utf-8").partition(" ")
            return FaultError(verdict, detail)
    return None


def _keep(path: Path, content: bytes) -> None:
    try:
        for folder in (path.parent.parent, path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        _make_room(path.parent, len(content))
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
            draft.write(content)
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(path)
    except OSError as error:
        logger.warning("Could not keep compiled code in %s: %s.", path.parent, error.strerror)


def _make_room(folder: Path, size: int) -> None:
    """Delete the least recently used files until `size` more bytes fit.

    Also delete any file that has long been unused.
    """
    found = []
    for path in folder.iterdir():
        with suppress(FileNotFoundError):  # Another process may be deleting the same files.
            found.append((path.stat(), path))
    for status, path in sorted(found, key=lambda each: -each[0].st_mtime):
        size += status.st_size
        if size > _BYTES_KEPT or time.time() - status.st_mtime > runner.UNUSED_SECONDS:
            path.unlink(missing_ok=True)
