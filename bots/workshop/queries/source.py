"""The code of a version, for the page's editor."""

from dataclasses import dataclass
from importlib.util import decode_source

from bots.sandbox import bundles
from bots.workshop.models.bot import Version
from bots.workshop.models.bundle import Bundle

MAIN_FILES = {"py": "main.py", "js": "main.js"}
_EDITABLE_BYTES = 200 * 1024


@dataclass(frozen=True)
class Source:
    language: str
    text: str
    other_files: int
    """How many more files its zip has."""


def editable_source(version: Version) -> Source | None:
    """Return the version's main file, if it is text that the editor can hold."""
    stored = Bundle.objects.filter(versions=version).exclude(format=bundles.WASM).first()
    files = stored.load().files() if stored else {}
    language = next((each for each, name in MAIN_FILES.items() if name in files), None)
    if language is None or len(content := files[MAIN_FILES[language]]) > _EDITABLE_BYTES:
        return None
    try:
        return Source(language, decode_source(content), other_files=len(files) - 1)
    except (SyntaxError, UnicodeError, LookupError):
        return None
