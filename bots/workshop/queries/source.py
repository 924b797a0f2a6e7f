"""The code of a version, for the page's editor."""

from dataclasses import dataclass
from importlib.util import decode_source

from bots.sandbox import bundles
from bots.workshop.models.bot import Version
from bots.workshop.models.bundle import Bundle

_EDITABLE_BYTES = 200 * 1024


@dataclass(frozen=True)
class Source:
    path: str
    language: str
    text: str
    other_files: int
    """The version's zip has this many other files."""


def editable_source(version: Version) -> Source | None:
    """Return the version's main file, if it is text that the editor can hold."""
    stored = Bundle.objects.filter(versions=version).exclude(format=bundles.WASM).first()
    if stored is None or (bundle := stored.load()).language == bundles.WASM:
        return None
    files = bundle.files()
    if len(files[bundle.main]) > _EDITABLE_BYTES:
        return None
    try:
        return Source(bundle.main, bundle.language, decode_source(files[bundle.main]), len(files) - 1)
    except (SyntaxError, UnicodeError, LookupError):
        return None
