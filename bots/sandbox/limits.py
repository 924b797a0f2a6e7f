"""The limits on an uploaded bot. They are the same everywhere, so that a laptop plays as the server does."""

MEGABYTE = 1024 * 1024

UPLOAD_BYTES = 8 * MEGABYTE
UNPACKED_BYTES = 32 * MEGABYTE
FILES = 500
ZIP_ENTRIES = 20_000
"""A zip may have this many entries, counting even those left out, such as .git and a virtual environment."""
MEMORY_BYTES = 128 * MEGABYTE

OUTPUT_BYTES = 64 * 1024
"""Printing more than this in one move is a fault."""
OUTPUT_KEPT = 4000
"""How many characters of a move's output, and of its traceback, the author is shown."""
REPLY_BYTES = 16 * 1024

THINK_MS = 100
MOVES_IN_BANK = 20
BANK_MS = THINK_MS * MOVES_IN_BANK
LOAD_MS = 3000
"""The time allowed for loading a bot. It does not come off the bot's clock."""

FUEL_PER_MS = 5_000_000
"""Fuel is wasmtime's count of work done. One unit is about one WebAssembly instruction."""
FUEL_PER_HOST_CALL = 100_000
"""The charge for reading the clock or printing, which is done outside the sandbox and would be free."""
FUEL_PER_HOST_BYTE = 10

COMPILE_SECONDS = 60
COMPILE_MEMORY_BYTES = 2048 * MEGABYTE
