"""What an uploaded bot may use. They are the same everywhere, so that a laptop plays as the server does."""

MEGABYTE = 1024 * 1024

UPLOAD_BYTES = 8 * MEGABYTE
UNPACKED_BYTES = 32 * MEGABYTE
FILES = 500
MEMORY_BYTES = 128 * MEGABYTE

OUTPUT_BYTES = 64 * 1024
"""Printing more than this in one move is a fault."""
OUTPUT_KEPT = 4000
"""The characters of a move's output, and of its traceback, that the author is shown."""
REPLY_BYTES = 16 * 1024

THINK_MS = 100
MOVES_IN_BANK = 20
BANK_MS = THINK_MS * MOVES_IN_BANK
LOAD_MS = 3000
"""For importing a Python bot, apart from its clock."""

FUEL_PER_MS = 5_000_000
"""A unit is about one WebAssembly instruction."""
FUEL_PER_HOST_CALL = 100_000
"""Reading the clock or printing is work done outside, which would otherwise be free."""
FUEL_PER_HOST_BYTE = 10

COMPILE_SECONDS = 60
COMPILE_MEMORY_BYTES = 2048 * MEGABYTE
