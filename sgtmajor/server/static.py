"""Our scripts and styles, compressed and named by their hashes, so that browsers can keep them for good."""

import hashlib
import tempfile
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import FileSystemFinder
from django.contrib.staticfiles.management.commands import collectstatic
from django.core.management import call_command
from whitenoise.storage import CompressedManifestStaticFilesStorage

# These apps' files are large and seldom asked for, so WhiteNoise serves them straight from their packages.
_LIBRARIES = ["admin", "drf_spectacular_sidecar", "rest_framework"]


class HashedStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    # Django then rewrites each relative import to the hashed name. It cannot follow a cycle of imports.
    support_js_module_import_aggregation = True

    def stored_name(self, name: str) -> str:
        """Return the hashed name of a collected file, and the plain name of any other."""
        return str(self.hashed_files.get(name, name))


def collect() -> None:
    """Collect the files into the data folder if they have changed. Call it before loading the middleware."""
    root = settings.DATA_DIR / "static" / _fingerprint()
    if not root.exists():
        root.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=root.parent) as scratch:
            draft = Path(scratch, "files")
            command = collectstatic.Command()
            command.storage = HashedStorage(location=draft)
            call_command(command, interactive=False, verbosity=0, ignore_patterns=_LIBRARIES)
            with suppress(OSError):  # Another web process has finished first.
                draft.rename(root)
    settings.STATIC_ROOT = root


def _fingerprint() -> str:
    digest = hashlib.sha256()
    for name, folder in sorted(FileSystemFinder().list([]), key=lambda found: found[0]):
        digest.update(name.encode() + Path(folder.path(name)).read_bytes())
    return digest.hexdigest()[:16]
