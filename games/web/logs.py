"""Adding tags, such as the match or the request, to every log line in a block."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_tags: ContextVar[str] = ContextVar("log_tags", default="")


@contextmanager
def tagged(**tags: object) -> Iterator[None]:
    token = _tags.set(_tags.get() + "".join(f" {name}={value}" for name, value in tags.items()))
    try:
        yield
    finally:
        _tags.reset(token)


class TagFilter(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        record.tags = _tags.get()
        return True
