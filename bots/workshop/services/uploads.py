"""Storing uploaded code, and finding out when it is ready to run."""

from collections.abc import Iterable
from functools import lru_cache, partial
from threading import Thread

from django.conf import settings
from django.db.models import Q, QuerySet

from bots.kinds.thinking import room_for_program
from bots.sandbox import bundles, compiled, limits, runner, zips
from bots.workshop.models.bot import Version
from bots.workshop.models.bundle import Bundle
from games.accounts.models import Player
from games.accounts.services import limits as account_limits
from games.web.background import release_connection
from games.web.refusals import ForbiddenError, InvalidError, TooLargeError

TURNED_OFF = "This site has turned uploaded bots off."
_WAIT_SECONDS = 15


def check_allowed() -> None:
    if not settings.UPLOADS:
        raise ForbiddenError(f"{TURNED_OFF} Register a webhook or polling bot.", code="uploads_off")


def accept(name: str, content: bytes) -> bundles.Bundle:
    check_allowed()
    try:
        return bundles.from_upload(name, content)
    except bundles.BundleError as error:
        if len(content) > limits.UPLOAD_BYTES:
            raise TooLargeError(str(error), code="too_large", attr="file") from error
        raise InvalidError(str(error), code="bad_file", attr="file") from error


def with_main_replaced(original: bundles.Bundle, main: bundles.Bundle) -> bundles.Bundle:
    """Return a copy of the zip with its main file replaced. If nothing differs, return the zip itself."""
    if original.format != bundles.ZIP or main.format != original.language:
        detail = "Only a zip's main file can be replaced, and only by one in the same language."
        raise InvalidError(detail, code="not_a_zip", attr="edits_version")
    files = original.files()
    if files[original.main] == main.content:
        return original
    return accept("bot.zip", zips.pack(files | {original.main: main.content}))


def store(bundle: bundles.Bundle, *, by: Player) -> Bundle:
    """Store the file, or return the row that already has it.

    Call this in the transaction that adds the version. The row stays locked, so `erase` cannot delete it.
    """
    check_allowed()
    if megabytes := len(bundle.content) // limits.MEGABYTE:
        account_limits.spend("megabytes of uploads", by, megabytes)
    defaults = {"format": bundle.format, "size": len(bundle.content), "content": bundle.content}
    rows = Bundle.objects.select_for_update(no_key=True).defer("content")
    return rows.get_or_create(digest=bundle.digest, defaults=defaults)[0]


def erase(versions: QuerySet[Version]) -> None:
    """Delete the versions' code, unless someone else uploaded the same file."""
    theirs = Bundle.objects.filter(pk__in=versions.values("bundle"))
    digests = list(theirs.select_for_update().values_list("pk", flat=True))
    versions.update(bundle=None)
    unused = Bundle.objects.filter(pk__in=digests, versions=None).only("pk")
    for bundle in unused:
        compiled.forget(bundle.pk)
    unused.delete()


def prepare() -> None:
    """Start building the runner in the background, if this machine will need it and has none."""
    if settings.UPLOADS:
        runner.ready(room_for_program)


def is_slow_to_compile(version: Version) -> bool:
    """Return whether the version is a large WebAssembly module.

    A zip counts as large at a quarter of the size, since zipping shrinks a module about that much.
    """
    large = Q(size__gt=limits.MEGABYTE) | Q(format=bundles.ZIP, size__gt=limits.MEGABYTE // 4)
    return Bundle.objects.filter(large, versions=version).exists() and _is_wasm(version.bundle_id)


def wait_for_compiler(version: Version) -> None:
    """Wait a few seconds for a version to compile, if this process has the sandbox's cache folder."""
    if _needs_compiling(version) and runner.path().parent.is_dir() and (compiler := _compile(version)):
        release_connection()
        compiler.join(_WAIT_SECONDS)


def can_run_now(versions: Iterable[Version], *, build: bool = True, for_match: bool = False) -> bool:
    """Return whether the versions can run without waiting for the runner or the compiler.

    With `build`, start building whatever is missing.
    """
    uploaded = [version for version in versions if version.bundle_id]
    if not uploaded or not settings.UPLOADS:
        return True
    uncompiled = [version for version in uploaded if _needs_compiling(version)]
    for version in uncompiled if build else ():
        _compile(version, for_match=for_match)
    has_runner = runner.ready(room_for_program) if build else runner.is_built()
    return not uncompiled and (has_runner or all(_is_wasm(version.bundle_id) for version in uploaded))


def _needs_compiling(version: Version) -> bool:
    return bool(
        version.bundle_id and _is_wasm(version.bundle_id) and not compiled.is_ready(version.bundle_id)
    )


def _compile(version: Version, *, for_match: bool = False) -> Thread | None:
    digest, owner = version.bundle_id or "", version.bot.player.owner_id
    room = partial(room_for_program, account=owner)
    return compiled.start(
        digest, lambda: Bundle.objects.get(pk=digest).load(), owner, room, for_match=for_match
    )


@lru_cache(maxsize=4096)
def _is_wasm(digest: str) -> bool:
    stored = Bundle.objects.filter(pk=digest).defer("content").first()
    if stored and stored.format == bundles.ZIP:
        return stored.load().language == bundles.WASM
    return bool(stored and stored.format == bundles.WASM)
