"""Finding the file that an author meant. This runs both on the host and inside the Python runner."""

import posixpath
from collections.abc import Iterable


def near_match(wanted: str, paths: Iterable[str], folder: str) -> str:
    """Return a sentence that names a path like `wanted` but for its case, slashes or folder, or else "".

    `folder` and `paths` are absolute, and the path is named as from `folder`.
    """
    plain = posixpath.normpath(posixpath.join(folder, wanted.replace("\\", "/"))).lower()
    by_plain = {path.lower(): path for path in paths}
    name = posixpath.basename(plain)
    namesakes = [each for each in by_plain if each.endswith(f"/{name}")]
    found = [plain] if plain in by_plain else namesakes
    return f" Did you mean {posixpath.relpath(by_plain[found[0]], folder)}?" if found else ""
