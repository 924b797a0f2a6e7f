"""This module finds the file that an author probably meant.

It runs both on the host and inside the Python runner.
"""

import posixpath
from collections.abc import Iterable


def near_match(wanted: str, paths: Iterable[str], folder: str) -> str:
    """Return a "Did you mean" sentence for a path that differs from `wanted` in case, slashes or folder.

    Return "" if there is no such path. `folder` and `paths` are absolute, and the sentence gives the path
    relative to `folder`.
    """
    plain = posixpath.normpath(posixpath.join(folder, wanted.replace("\\", "/"))).lower()
    by_plain = {path.lower(): path for path in paths}
    name = posixpath.basename(plain)
    namesakes = [each for each in by_plain if each.endswith(f"/{name}")]
    found = [plain] if plain in by_plain else namesakes
    return f" Did you mean {posixpath.relpath(by_plain[found[0]], folder)}?" if found else ""
