"""A bot in any language, as a WASI command. It is run afresh for each decision, with one line of input."""

from contextlib import suppress

import wasmtime

from bots.sandbox import limits, wasi
from bots.sandbox.bundles import WASM, Bundle
from bots.sandbox.compiled import native_code
from bots.sandbox.engine import Meter, lock, out_of_memory, shared_engine
from bots.sandbox.outcomes import FaultError, Outcome

_MOST_IMPORTS = 100


class Command:
    """A compiled command. It keeps no state between decisions, so all its bundle's seats share it."""

    def __init__(self, content: bytes) -> None:
        self.size = 0
        self._linked: wasmtime.InstancePre | FaultError
        try:
            compiled = native_code(Bundle(WASM, content))
            self.size = len(compiled)
            with lock:
                self._linked = _link(wasmtime.Module.deserialize(shared_engine(), compiled))
        except FaultError as fault:
            self._linked = FaultError(fault.verdict, fault.detail)

    def ask(self, observation: str, allowance_ms: int, seed: int) -> Outcome:
        if isinstance(self._linked, FaultError):
            return Outcome(fault=self._linked)
        with lock:
            meter = Meter(seed)
            process = wasi.Process.current = wasi.Process(meter, observation.encode() + b"\n")
            try:
                _run(self._linked, process, allowance_ms)
            except FaultError as error:
                fault = _blame_memory(error, process).with_traceback(None)
                return Outcome("", meter.take_output(), meter.elapsed_ms, fault)
            else:
                return Outcome(process.reply.decode(errors="replace"), meter.take_output(), meter.elapsed_ms)
            finally:
                meter.store.close()

    def locate_timeout(self, observation: str, allowance_ms: int, seed: int) -> str:
        return ""  # The fault already has the command's own stack frames.


def _run(linked: wasmtime.InstancePre, process: wasi.Process, allowance_ms: int) -> None:
    store = process.meter.store
    with process.meter.running(allowance_ms), suppress(wasi.Finished):
        exports = linked.instantiate(store).exports(store)
        memory, start = exports["memory"], exports["_start"]
        assert isinstance(memory, wasmtime.Memory)
        assert isinstance(start, wasmtime.Func)
        process.memory = memory
        start(store)
    if not process.reply:
        raise FaultError("exited", f"The bot exited with status {process.status or 0} and no answer.")


def _blame_memory(fault: FaultError, process: wasi.Process) -> FaultError:
    """Report a crash near the memory limit as out of memory, since a failed allocation is not signalled."""
    size = process.memory.data_len(process.meter.store) if process.memory else 0
    if fault.verdict in ("crashed", "exited") and size > limits.MEMORY_BYTES * 0.95:
        return out_of_memory()
    return fault


def _link(module: wasmtime.Module) -> wasmtime.InstancePre:
    exports = {each.name: each.type for each in module.exports}
    start = exports.get("_start")
    if not isinstance(start, wasmtime.FuncType) or start.params:
        raise FaultError("crashed", "The file is not a WASI command: it exports no _start. Give it a main.")
    if not isinstance(exports.get("memory"), wasmtime.MemoryType):
        raise FaultError("crashed", "The file is not a WASI command: it exports no memory.")
    if max(len(module.imports), len(exports)) > _MOST_IMPORTS:
        raise FaultError("too_large", f"The file has more than {_MOST_IMPORTS} imports or exports.")
    linker = wasmtime.Linker(shared_engine())
    linker.allow_shadowing = True
    for wanted in module.imports:
        name, signature = wanted.name or "", wanted.type
        is_wasi = wanted.module == wasi.MODULE
        if not (
            is_wasi
            and isinstance(signature, wasmtime.FuncType)
            and (call := wasi.function_for(name, signature))
        ):
            raise FaultError("blocked", f"The sandbox has no {wanted.module}.{name}, which the file imports.")
        linker.define_func(wasi.MODULE, name, signature, call)
    try:
        return linker.instantiate_pre(module)
    except wasmtime.WasmtimeError:
        raise FaultError("crashed", "The file imports one WASI function with two signatures.") from None
