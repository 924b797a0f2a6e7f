"""Connecting a module's imports to the running process."""

from collections.abc import Callable, Mapping

import wasmtime

from bots.sandbox.engine import shared_engine
from bots.sandbox.outcomes import FaultError
from bots.sandbox.wasi.folder import NOT_SUPPORTED, SUCCESS, WasiError
from bots.sandbox.wasi.process import Process

_MODULE = "wasi_snapshot_preview1"
_METHODS = {name: method for name, method in vars(Process).items() if callable(method) and name[0] != "_"}

HostFunction = Callable[..., int | None]


def link(module: wasmtime.Module, others: Mapping[str, HostFunction] | None = None) -> wasmtime.InstancePre:
    """Return the module, ready to instantiate. `others` are any imports beyond WASI, as "module.name"."""
    linker = wasmtime.Linker(shared_engine())
    linker.allow_shadowing = True
    for wanted in module.imports:
        name, signature, call = wanted.name or "", wanted.type, None
        if isinstance(signature, wasmtime.FuncType):
            is_wasi = wanted.module == _MODULE
            call = (
                _wasi_function(name, signature) if is_wasi else (others or {}).get(f"{wanted.module}.{name}")
            )
        if call is None or not isinstance(signature, wasmtime.FuncType):
            raise FaultError(
                "blocked",
                f"The sandbox has no {wanted.module}.{name}, which the file imports. "
                "Build a command for WASI preview 1 (wasm32-wasip1), not for a browser.",
            )
        linker.define_func(wanted.module, name, signature, call)
    try:
        return linker.instantiate_pre(module)
    except wasmtime.WasmtimeError:
        raise FaultError("crashed", "The file imports one WASI function with two signatures.") from None


def _wasi_function(name: str, signature: wasmtime.FuncType) -> HostFunction | None:
    """Return the function for an import of this name, or None if the signature cannot be WASI's."""
    method, has_result = _METHODS.get(name), bool(signature.results)
    types = [str(each) for each in (*signature.params, *signature.results)]
    if not set(types) <= {"i32", "i64"} or len(signature.results) > 1 or len(types) > 10:
        return None
    if method and method.__code__.co_argcount != 1 + len(signature.params):
        return None

    def call(*arguments: int) -> int | None:
        Process.current.meter.charge()
        if name.startswith("sock_"):
            raise FaultError("blocked", "The sandbox has no network.")
        result = NOT_SUPPORTED
        if method:
            try:
                method(Process.current, *[argument & 0xFFFFFFFF for argument in arguments])
                result = SUCCESS
            except WasiError as error:
                result = error.number
        return result if has_result else None

    return call
