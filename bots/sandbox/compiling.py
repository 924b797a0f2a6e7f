"""This program compiles a stranger's module from standard input, with its time and memory capped."""

import resource
import sys
from contextlib import suppress

import wasmtime

from bots.sandbox import limits
from bots.sandbox.compiled import INVALID, OUT_OF_MEMORY
from bots.sandbox.engine import new_engine

if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (limits.COMPILE_SECONDS, limits.COMPILE_SECONDS + 1))
    with suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (limits.COMPILE_MEMORY_BYTES, limits.COMPILE_MEMORY_BYTES))
    try:
        sys.stdout.buffer.write(wasmtime.Module(new_engine(), sys.stdin.buffer.read()).serialize())
    except wasmtime.WasmtimeError as error:
        print(str(error).strip().splitlines()[-1].strip(), file=sys.stderr)
        sys.exit(INVALID)
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)
