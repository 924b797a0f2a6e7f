"""Running a JavaScript bot, on the WebAssembly build of QuickJS that the quickjs-rs package ships.

That package's own Python counts no fuel and gives real clocks, so only its module is used.
"""

import json
import posixpath
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace
from typing import ClassVar

import wasmtime

from bots.sandbox import compiled, limits
from bots.sandbox.bundles import WASM, Bundle
from bots.sandbox.engine import Meter, shared_engine
from bots.sandbox.interpreter import Interpreter
from bots.sandbox.near_match import near_match
from bots.sandbox.outcomes import FaultError
from bots.sandbox.runner import JAVASCRIPT_GUEST, RunnerError
from bots.sandbox.wasi import linking
from bots.sandbox.wasi.folder import Folder
from bots.sandbox.wasi.process import Finished, Process

_THREW = -2
_ENDINGS = ("", ".js", ".mjs", "/index.js")
_SCRATCH_BYTES = 64 * 1024

# These shortcuts each join several QuickJS calls into one, since each call from Python costs a tenth of a
# simple bot's move.
_SHORTCUTS = """
(module
  (import "" "memory" (memory 0))
  (import "" "new_from_json" (func $parse (param i32 i32 i32) (result i32)))
  (import "" "call_function" (func $call (param i32 i32 i32 i32 i32) (result i32)))
  (import "" "free_value" (func $free (param i32)))
  (import "" "get_string" (func $get_string (param i32) (result i32)))
  (import "" "qjs_last_ptr" (func $text_start (result i32)))
  (import "" "qjs_last_len" (func $text_length (result i32)))

  ;; Takes the address of a function's handle, a length and that much JSON. Calls the function on the JSON,
  ;; and returns what find_text does for its result, or -2 if it threw.
  (func (export "call_on_json") (param $at i32) (result i64) (local $json i32)
    (local.set $json (i32.add (local.get $at) (i32.const 8)))
    (if (call $parse (local.get $json) (i32.load offset=4 (local.get $at)) (local.get $json))
      (then (return (i64.const -2))))
    (if (call $call (i32.load (local.get $at)) (i32.load (local.get $at)) (local.get $json) (i32.const 1)
                    (local.get $at))
      (then (return (i64.const -2))))
    (call $free (i32.load (local.get $json)))
    (call $find_text (local.get $at)))

  ;; Takes the address of a handle, and returns its string's length and start as one number, or else -1.
  (func $find_text (export "find_text") (param $at i32) (result i64)
    (if (call $get_string (i32.load (local.get $at))) (then (return (i64.const -1))))
    (i64.or (i64.shl (i64.extend_i32_u (call $text_length)) (i64.const 32))
            (i64.extend_i32_u (call $text_start)))))
"""


class JavaScriptProgram(Interpreter):
    _machine: "_QuickJs"

    def _load(self, meter: Meter, stop_ms: float | None) -> str:
        self._machine = machine = _QuickJs(meter, self._files)
        linked = _linked_quickjs()
        with machine.running(limits.LOAD_MS, stop_ms):
            machine.start(linked)
            return machine.reply_to("load", json.dumps([self._main, list(meter.random_bytes(16))]))

    def _choose(self, meter: Meter, observation: str, allowance_ms: int, stop_ms: float | None) -> str:
        with self._machine.running(allowance_ms, stop_ms):
            return self._machine.reply_to("choose", observation)


class _QuickJs:
    """This is one instance of QuickJS. Python refers to its values by handles, which are numbers."""

    current: ClassVar["_QuickJs"]

    def __init__(self, meter: Meter, files: dict[str, bytes]) -> None:
        self._meter, self._files = meter, files
        self._process = Process(meter, Folder({}, ""), lambda most: b"", meter.write)
        self._memory = self._process.memory
        self._functions: dict[str, wasmtime.Func] = {}
        self._guest: dict[str, int] = {}
        self._stop_ms: float | None = None

    @contextmanager
    def running(self, allowance_ms: int, stop_ms: float | None) -> Iterator[None]:
        _QuickJs.current, Process.current, self._stop_ms = self, self._process, stop_ms
        try:
            with self._meter.running(allowance_ms, with_frames=False):
                yield
        except Finished:
            raise FaultError("exited", "The bot exited.") from None

    def start(self, linked: wasmtime.InstancePre) -> None:
        """Start QuickJS, and run the guest's script, whose value is an object of functions."""
        store, shortcuts = self._meter.store, _shortcuts()
        exports = linked.instantiate(store).exports(store)
        imports = [exports[each.name or ""] for each in shortcuts.imports]
        self._exports = {**exports, **wasmtime.Instance(store, shortcuts, imports).exports(store)}
        memory = exports["memory"]
        assert isinstance(memory, wasmtime.Memory)
        self._memory.exported = memory
        self._scratch = self._call("qjs_alloc", _SCRATCH_BYTES)
        name = self._string("print")
        self._call("set_prop", self._call("global_object"), *name, self._call("new_function", *name))
        self._call("eval_code", *self._string(JAVASCRIPT_GUEST), self._scratch)
        guest = self._result_handle()
        for function in ("load", "choose", "settled"):
            self._call("get_prop", guest, *self._string(function), self._scratch)
            self._guest[function] = self._result_handle()

    def reply_to(self, function: str, argument: str) -> str:
        """Call one of the guest's functions on some JSON, wait for any promise, and return the reply."""
        reply = self._call_guest(function, argument)
        if reply is None:
            while self._call("execute_pending_jobs") > 0:  # Each call runs only a limited number of jobs.
                pass
            reply = self._call_guest("settled", "null")
        return reply or ""

    def _call_guest(self, function: str, argument: str) -> str | None:
        text = argument.encode()
        data, start = struct.pack("<iI", self._guest[function], len(text)) + text, self._scratch
        if len(data) <= _SCRATCH_BYTES:
            self._memory.put(start, data)
        else:
            start = self._allocate(data)
        if (found := self._call("call_on_json", start)) == _THREW:
            raise self._uncaught()
        return self._found_text(found)

    def _uncaught(self) -> FaultError:
        """Return the fault for an error that the guest's own script could not catch."""
        self._call("last_exception", self._scratch)
        self._call("get_prop", self._result_handle(), *self._string("stack"), self._scratch)
        stack = (self._text_at(self._scratch) or "").splitlines(keepends=True)
        own = "".join(line for line in stack if "eval_script" not in line)
        return FaultError("crashed", "JavaScript stopped with an error that cannot be caught.", own)

    def _result_handle(self) -> int:
        return int.from_bytes(self._memory.get(self._scratch, 4), "little", signed=True)

    def _text_at(self, address: int) -> str | None:
        """Return the text of the handle at this address, or None if it is no string."""
        return self._found_text(self._call("find_text", address))

    def _found_text(self, found: int) -> str | None:
        length, start = divmod(found, 2**32)
        if length < 0:
            return None
        return self._memory.get(start, min(length, 4 * limits.OUTPUT_BYTES + 4)).decode(errors="replace")

    def _string(self, text: str) -> tuple[int, int]:
        data = text.encode()
        return self._allocate(data), len(data)

    def _name_at(self, start: int, length: int) -> str:
        return self._memory.get(start, min(length, 1024)).decode(errors="replace")

    def _allocate(self, data: bytes) -> int:
        if not (start := self._call("qjs_alloc", len(data) or 1)):
            raise FaultError("out_of_memory", "The bot ran out of memory.")
        self._memory.put(start, data)
        return start

    def _give(self, text: str, length_at: int) -> int:
        data = text.encode()
        self._meter.charge(len(data))
        self._memory.put_number(length_at, len(data))
        return self._allocate(data)

    def _call(self, name: str, *arguments: int) -> int:
        store = self._meter.store
        if name not in self._functions:
            function = self._exports[name]
            assert isinstance(function, wasmtime.Func)
            # Looking up the type for each call would take longer than the call.
            signature = function.type(store)
            known = SimpleNamespace(params=signature.params, results=signature.results)
            vars(function)["type"] = lambda store: known
            self._functions[name] = function
        return int(self._functions[name](store, *arguments) or 0)

    def host_call(self, name: int, length: int, this: int, count: int, arguments: int) -> int:
        """Print the first argument. This is the only function of ours that JavaScript can call."""
        self._meter.charge()
        if count:
            self._meter.write((self._text_at(arguments) or "").encode())
        return self._call("new_undefined")

    def host_interrupt(self) -> int:
        return int(self._stop_ms is not None and self._meter.elapsed_ms > self._stop_ms)

    def host_module_normalize(self, base: int, base_length: int, name: int, length: int, result: int) -> int:
        """Give QuickJS the path of the file that an import names, or end the bot if there is no such file."""
        importer, wanted = self._name_at(base, base_length), self._name_at(name, length)
        folder = posixpath.dirname(f"/{importer}")
        path = posixpath.normpath(posixpath.join(folder, wanted)).lstrip("/")
        if found := next((path + end for end in _ENDINGS if path + end in self._files), None):
            return self._give(found, result)
        paths = [f"/{each}" for each in self._files]
        advice = near_match(wanted, paths, folder) or near_match(f"{wanted}.js", paths, folder)
        advice = advice or " Import only your own modules and JSON, or play with sgtmajor connect."
        raise FaultError(
            "crashed", f"The sandbox has no module {wanted[:80]}, imported by {importer}.{advice}"
        )

    def host_module_load(self, name: int, length: int, result: int) -> int:
        path = self._name_at(name, length)
        source = self._files.get(path, b"").decode("utf-8-sig", errors="replace")
        if path.endswith(".json"):
            # JSON has no such characters, and escaping a file full of them would take six times its size.
            if re.search(r"[\0-\x08\x0b\x0c\x0e-\x1f]", source):
                raise FaultError("crashed", f"{path[:80]} is not JSON. If it is text, save it as UTF-8.")
            source = f"export default JSON.parse({json.dumps(source, ensure_ascii=False)});"
        return self._give(f"{source}\n", result)


@cache
def _linked_quickjs() -> wasmtime.InstancePre:
    path = metadata.distribution("quickjs-rs").locate_file("quickjs_rs/_guest.wasm")
    try:
        module, _ = compiled.load(Bundle(WASM, Path(str(path)).read_bytes()))
    except FaultError as fault:
        raise RunnerError(f"Could not compile QuickJS: {fault.detail}") from None
    names = [name for name in vars(_QuickJs) if name.startswith("host_")]
    return linking.link(module, {f"env.{name}": _forward(name) for name in names})


@cache
def _shortcuts() -> wasmtime.Module:
    return wasmtime.Module(shared_engine(), _SHORTCUTS)


def _forward(name: str) -> linking.HostFunction:
    return lambda *arguments: int(getattr(_QuickJs.current, name)(*arguments))
