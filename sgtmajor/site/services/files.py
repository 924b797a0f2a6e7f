"""Writing a file so that a crash never leaves part of it."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


@contextmanager
def writing_whole(path: Path) -> Iterator[IO[bytes]]:
    """Yield a file that replaces `path` when the block ends. Only its owner may read the result.

    The file has no name while it is written, so a killed process cannot leave it behind.
    """
    with tempfile.TemporaryFile(dir=path.parent) as draft:
        yield draft
        draft.seek(0)
        # The copy always has this name, so that the next run removes any copy that was cut short.
        copy = path.with_name(f".{path.name}.part")
        try:
            copy.unlink(missing_ok=True)
            copy.touch(mode=0o600, exist_ok=False)
            with copy.open("wb") as file:
                shutil.copyfileobj(draft, file)
                file.flush()
                os.fsync(file.fileno())
            copy.replace(path)
        finally:
            copy.unlink(missing_ok=True)
    _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    """Flush the folder, or a power cut could lose the file after its matches have been pruned."""
    with suppress(OSError):  # Some file systems cannot sync a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
