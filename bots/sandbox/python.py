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
from bots.sandbox.engine import Meter, shared_engine
from bots.sandbox.interpreter import Interpreter
from bots.sandbox.outcomes import FaultError

_EXPORTS = ("load", "watch", "choose")
_PADDED_TO = 128
_REFUSALS = {
    "wasi:sockets": ("blocked", "The sandbox has no network."),
    "wasi:filesystem": ("blocked", "The sandbox has no files but those uploaded."),
    "wasi:clocks": ("blocked", "A bot cannot sleep in the sandbox."),
    "wasi:cli/exit": ("exited", "The bot exited."),
    "wasi:": ("crashed", "Python stopped, or the bot used a file descriptor. Use print() and open()."),
}


class PythonProgram(Interpreter):
    running: ClassVar[dict[str, bytes]]
    """The files of the bot that is running."""

    def _load(self, meter: Meter, stop_ms: float | None) -> str:
        component, linker = _linked_runner()
        with meter.running(limits.LOAD_MS, with_frames=False):
            instance = linker.instantiate(meter.store, component)
        self._exports = {name: found for name in _EXPORTS if (found := instance.get_func(meter.store, name))}
        _remember_type(self._exports["choose"], meter)
        listing = json.dumps([self._main, {name: len(content) for name, content in self._files.items()}])
        return self._call(meter, "load", listing, limits.LOAD_MS, stop_ms)

    def _choose(self, meter: Meter, observation: str, allowance_ms: int, stop_ms: float | None) -> str:
        # The bindings make a new ctypes class for each length of text, which took 5% of a simple bot's move.
        padded = observation + " " * (-len(observation) % _PADDED_TO)
        return self._call(meter, "choose", padded, allowance_ms, stop_ms)

    def _call(
        self, meter: Meter, name: str, argument: object, allowance_ms: int, stop_ms: float | None
    ) -> str:
        if stop_ms is not None:
            self._call(meter, "watch", stop_ms / 1000, limits.LOAD_MS, None)
        PythonProgram.running = self._files
        with meter.running(allowance_ms, with_frames=False):
            return str(self._exports[name](meter.store, argument))


def _remember_type(function: Func, meter: Meter) -> None:
    """Cache the function's type. Looking it up for each call takes a tenth of a simple bot's move."""
    signature = function.type(meter.store)
    known = SimpleNamespace(params=signature.params, result=signature.result)
    vars(function)["type"] = lambda store: known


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
        root.add_func("write", lambda _, text: Meter.current.write(text.encode("latin-1", "replace")))
    return component, linker


def _load_runner() -> Component:
    runner.build()
    with suppress(OSError):
        os.utime(runner.path())  # Mark the runner as used, so that it is not deleted.
    try:
        return Component.deserialize_file(shared_engine(), str(runner.path()))
    except WasmtimeError:  # The runner is damaged, or was compiled for a newer processor.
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
    content = PythonProgram.running.get(path, b"")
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
