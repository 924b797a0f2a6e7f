"""Running a Python bot. WASI gives it only a clock and random numbers, and refuses everything else."""

import base64
import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from types import SimpleNamespace
from typing import Any, ClassVar, NoReturn

from wasmtime import WasmtimeError
from wasmtime.component import (
    Component,
    ComponentInstanceType,
    Func,
    FuncType,
    Linker,
    LinkerInstance,
    Record,
    ResourceType,
)

from bots.sandbox import limits, runner
from bots.sandbox.engine import Meter, lock, shared_engine
from bots.sandbox.outcomes import FaultError, Outcome

_EXPORTS = ("load", "watch", "choose")
_GUEST_VERDICTS = ("crashed", "exited", "out_of_memory", "blocked", "garbled")
_REFUSALS = {
    "wasi:sockets": ("blocked", "The sandbox has no network."),
    "wasi:filesystem": ("blocked", "The sandbox has no files but those uploaded."),
    "wasi:clocks": ("blocked", "A bot cannot sleep in the sandbox."),
    "wasi:cli/exit": ("exited", "The bot exited."),
    "wasi:": ("crashed", "Python stopped, or the bot used a file descriptor. Use print() and open()."),
}


class PythonProgram:
    """A Python bot. It keeps its variables between moves, unless it is stopped in the middle of one."""

    _running: ClassVar[dict[str, bytes]]

    def __init__(self, files: dict[str, bytes]) -> None:
        self._files = files
        self._meter: Meter | None = None
        self._exports: dict[str, Func] = {}
        self._has_loaded = False

    def ask(self, observation: str, allowance_ms: int, seed: int) -> Outcome:
        with lock:
            PythonProgram._running = self._files
            meter = self._meter or Meter(seed)
            if self._meter is None:
                try:
                    self._load(meter)
                except FaultError as fault:
                    return Outcome(output=meter.take_output(), fault=_while_loading(fault))
            try:
                self._meter = None
                reply = self._call(meter, self._exports["choose"], observation, allowance_ms)
                self._meter = meter
                return Outcome(_checked_reply(reply), meter.take_output(), meter.elapsed_ms)
            except FaultError as fault:
                if fault.verdict == "out_of_memory":
                    self._meter = None
                return Outcome("", meter.take_output(), meter.elapsed_ms, fault.with_traceback(None))

    def locate_timeout(self, observation: str, allowance_ms: int, seed: int) -> str:
        """Run the move again, stop it halfway through its allowance, and return the traceback."""
        with lock:
            PythonProgram._running, meter = self._files, Meter(seed)
            try:
                self._load(meter, watched=not self._has_loaded)
                self._call(meter, self._exports["watch"], allowance_ms / 2000, limits.LOAD_MS)
                _checked_reply(self._call(meter, self._exports["choose"], observation, allowance_ms))
            except FaultError as fault:
                return fault.traceback
            return ""

    def _load(self, meter: Meter, *, watched: bool = False) -> None:
        component, linker = _linked_runner()
        with meter.running(limits.LOAD_MS):
            instance = linker.instantiate(meter.store, component)
        self._exports = {name: found for name in _EXPORTS if (found := instance.get_func(meter.store, name))}
        _remember_type(self._exports["choose"], meter)
        if watched:
            self._call(meter, self._exports["watch"], limits.LOAD_MS / 2000, limits.LOAD_MS)
        sizes = json.dumps({name: len(content) for name, content in self._files.items()})
        _checked_reply(self._call(meter, self._exports["load"], sizes, limits.LOAD_MS))
        self._has_loaded = True

    def _call(self, meter: Meter, function: Func, argument: object, allowance_ms: int) -> str:
        try:
            with meter.running(allowance_ms):
                return str(function(meter.store, argument))
        except FaultError as fault:  # Its frames are the interpreter's, and would mean nothing to the author.
            raise FaultError(fault.verdict, fault.detail) from None


def _remember_type(function: Func, meter: Meter) -> None:
    """Cache the function's type. Looking it up for each call takes a tenth of a simple bot's move."""
    signature = function.type(meter.store)
    known = SimpleNamespace(params=signature.params, result=signature.result)
    vars(function)["type"] = lambda store: known


def _while_loading(fault: FaultError) -> FaultError:
    slow = f"The bot took more than {limits.LOAD_MS} ms to load."
    return FaultError(fault.verdict, slow if fault.verdict == "timeout" else fault.detail, fault.traceback)


def _checked_reply(reply: str) -> str:
    """Return the reply, or raise the failure that it reports. The bot could forge either, so check both."""
    if len(reply) > limits.REPLY_BYTES * (4 if reply.startswith("!") else 1):
        raise FaultError("too_large", f"The reply is over {limits.REPLY_BYTES // 1024} KB.")
    if reply.startswith("!"):
        with suppress(ValueError, RecursionError):
            match json.loads(reply[1:]):
                case {"verdict": str(verdict), "detail": str(detail), "traceback": str(traceback)}:
                    raise FaultError(verdict if verdict in _GUEST_VERDICTS else "crashed", detail, traceback)
    return reply


@cache
def _linked_runner() -> tuple[Component, Linker]:
    engine, component = shared_engine(), _load_runner()
    linker = Linker(engine)
    with linker.root() as root:
        for name, item in component.type.imports(engine).items():
            if isinstance(interface := item.ty, ComponentInstanceType):
                with root.add_instance(name) as instance:
                    _define_interface(instance, name.partition("@")[0], interface)
        root.add_func("fetch", lambda _, path: _fetch(path))
        root.add_func("write", lambda _, text: Meter.current.write(text.encode()))
    return component, linker


def _load_runner() -> Component:
    runner.build()
    with suppress(OSError):
        os.utime(runner.path())  # Mark it as used, so that it is not deleted.
    try:
        return Component.deserialize_file(shared_engine(), str(runner.path()))
    except WasmtimeError:  # It is damaged, or was compiled for a newer processor.
        runner.path().unlink(missing_ok=True)
        runner.build()
        return Component.deserialize_file(shared_engine(), str(runner.path()))


def _define_interface(instance: LinkerInstance, name: str, interface: ComponentInstanceType) -> None:
    for member, item in interface.exports(shared_engine()).items():
        if isinstance(item.ty, FuncType):
            instance.add_func(member, _PROVIDED.get(f"{name}.{member}") or partial(_refuse, name))
        elif isinstance(item.ty, ResourceType):
            instance.add_resource(member, ResourceType.host(0), lambda *_: None)


def _refuse(interface: str, *arguments: object) -> NoReturn:
    raise FaultError(*next(why for prefix, why in _REFUSALS.items() if interface.startswith(prefix)))


def _fetch(path: str) -> str:
    content = PythonProgram._running.get(path, b"")
    Meter.current.charge(len(path) + len(content))
    return base64.b64encode(content).decode()


def _datetime(nanoseconds: int) -> Record:
    record = Record()
    vars(record).update(seconds=nanoseconds // 10**9, nanoseconds=nanoseconds % 10**9)
    return record


def _constant(value: object) -> Callable[[object], object]:
    def provide(store: object) -> object:
        Meter.current.charge()
        return value

    return provide


_PROVIDED: dict[str, Callable[..., Any]] = {
    "wasi:clocks/monotonic-clock.now": lambda _: Meter.current.monotonic_ns(),
    "wasi:clocks/monotonic-clock.resolution": _constant(1),
    "wasi:clocks/wall-clock.now": lambda _: _datetime(Meter.current.wall_ns()),
    "wasi:clocks/wall-clock.resolution": _constant(_datetime(1)),
    "wasi:random/random.get-random-bytes": lambda _, count: Meter.current.random_bytes(count),
    "wasi:cli/environment.get-environment": _constant([]),
    "wasi:cli/environment.get-arguments": _constant([]),
    "wasi:filesystem/preopens.get-directories": _constant([]),
}
