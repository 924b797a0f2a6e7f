"""This program compiles a stranger's module from standard input, with its time and memory capped.

Its argument is the most memory that it may take, in bytes.
"""

import os
import re
import resource
import sys
from contextlib import suppress

import wasmtime

from bots.sandbox import limits, memory
from bots.sandbox.compiled import INVALID, OUT_OF_MEMORY
from bots.sandbox.engine import new_engine

_NO_MEMORY = re.compile(r"out of memory \(failed to allocate|mmap failed|os error 12\b")

if __name__ == "__main__":
    os.environ["RUST_BACKTRACE"] = "0"  # With no memory left, printing a backtrace can hang for ever.
    os.nice(2)
    memory.volunteer_to_be_killed()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (limits.COMPILE_SECONDS, limits.COMPILE_SECONDS + 1))
    with suppress(ValueError):  # macOS has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[1]), int(sys.argv[1])))
    try:
        sys.stdout.buffer.write(wasmtime.Module(new_engine(), sys.stdin.buffer.read()).serialize())
    except wasmtime.WasmtimeError as error:
        if _NO_MEMORY.search(str(error)):
            sys.exit(OUT_OF_MEMORY)
        print(str(error).strip().splitlines()[-1].strip(), file=sys.stderr)
        sys.exit(INVALID)
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)
