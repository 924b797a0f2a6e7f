"""Standard input, output and error inside the runner. Whatever is written goes to the bot's log."""

import io
import logging
import logging.handlers
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

OUTPUTS = (1, 2)
"""The descriptors of standard output and standard error."""


class Log(io.RawIOBase):
    """The bytes beneath an output stream. Nothing is buffered, so what was printed survives a timeout."""

    send: Callable[[str], None]
    """The runner's way out, which takes one character for each byte."""
    mode = "wb"

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self.name = "<stdout>" if descriptor == 1 else "<stderr>"

    def fileno(self) -> int:
        return self._descriptor

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        text = str(data, "latin-1")
        Log.send(text)
        return len(text)

    def close(self) -> None:
        """Stay open, since a discarded wrapper closes the stream that it shared with the others."""


def text_log(descriptor: int) -> io.TextIOWrapper:
    return io.TextIOWrapper(Log(descriptor), "utf-8", "replace", write_through=True)


def install(send: Callable[[str], None]) -> None:
    """Replace the standard streams, and send log files to standard error."""
    Log.send = send
    streams = {"stdin": io.TextIOWrapper(io.BytesIO(), "utf-8"), "stdout": text_log(1), "stderr": text_log(2)}
    vars(sys).update(streams, **{f"__{name}__": stream for name, stream in streams.items()})
    logging.FileHandler._open = lambda self: text_log(2)  # type: ignore[method-assign]
    for handler in (logging.handlers.RotatingFileHandler, logging.handlers.TimedRotatingFileHandler):
        handler.shouldRollover = lambda self, record: False  # type: ignore[method-assign]


def flush() -> None:
    """Flush the streams, in case the bot has replaced them with buffered ones."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
