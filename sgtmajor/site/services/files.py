"""Files that are there whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO


@contextmanager
def writing_whole(path: Path) -> Iterator[IO[bytes]]:
    """Write to a file with no name, which a kill cannot leave behind. Only its owner may read the result."""
    with tempfile.TemporaryFile(dir=path.parent) as draft:
        yield draft
        draft.seek(0)
        # One name for the brief copy, so that the next run clears it if that too is cut short.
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
    """Or a power cut could lose the new name, after pruning has removed what the file holds."""
    with suppress(OSError):  # Not every file system can.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
