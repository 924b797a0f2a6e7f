"""Bots, their versions and their checks, as each viewer may see them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When
from django.db.models.functions import Coalesce

from bots.house.choosing import HOUSE_PLAYERS
from bots.house.registry import HOUSE_BOTS
from bots.kinds.base import Finding
from bots.kinds.house import House
from bots.kinds.upload import Upload
from bots.sandbox import bundles
from bots.workshop.access import check_owns, owns
from bots.workshop.models.bot import Bot, Version
from bots.workshop.models.bundle import Bundle
from bots.workshop.models.log import Check, passes_under
from bots.workshop.queries.ladder import bots_on_ladder
from bots.workshop.queries.readiness import check_warnings
from games.accounts.models import Player
from games.play.access import match_access
from games.rules.ruleset import Rules
from games.web.refusals import ConflictError, ForbiddenError, NotFoundError

_RELEASED_AT = Coalesce("restored_at", "created_at")
IS_CLEARED = (~Q(kind=Upload.name) & Q(new_address=False)) | Exists(
    Check.objects.filter(version=OuterRef("pk"), passed=True)
)
"""This selects the versions that have passed a check, or need none.

An upload needs a check, as does a new URL or a change to polling.
"""


@dataclass(frozen=True)
class BotDetails:
    """A bot as one viewer sees it. Only its owner is given its URL, its hash or why it is suspended."""

    handle: str
    player_id: int
    name: str
    owner: str | None
    kind: str
    description: str
    version: int | None
    url: str | None
    max_matches: int
    skip_forced: bool
    status: str
    reason: str | None
    on_ladder: bool
    hash: str | None


@dataclass(frozen=True)
class CheckDetails:
    id: int
    bot_version: int
    passed: bool | None
    findings: list[Finding]
    created_at: datetime
    seconds_per_move: float | None
    warnings: list[str]


@dataclass(frozen=True)
class VersionDetails:
    """A version as one viewer sees it. Only the bot's owner is given its URL and its latest check."""

    number: int
    label: str
    kind: str
    url: str | None
    created_at: datetime
    hash: str | None
    """The hash is as private as the code, since others could match it to a file that they know."""
    format: str | None
    check: CheckDetails | None


def visible_bots(viewer: Player | None) -> QuerySet[Bot]:
    """Return every bot, house bots included, except those that are banned or erased."""
    return (
        Bot.objects.select_related("player__owner", "current")
        .annotate(is_on_ladder=Exists(bots_on_ladder().filter(pk=OuterRef("pk"))))
        .filter(player__ban=None)
        .exclude(player__is_deleted=True)
    )


def own_bots(viewer: Player | None) -> list[BotDetails]:
    """Return the viewer's bots, retired ones included."""
    if viewer is None or not viewer.has_account:
        return []
    return describe_bots(viewer, visible_bots(viewer).filter(player__owner=viewer))


def house_bots() -> list[str]:
    """Return the handles of the house bots that can play on this machine, weakest first."""
    return [handle for handle, house_bot in HOUSE_BOTS.items() if not house_bot.unavailable()]


def get_bot(viewer: Player | None, handle: str) -> Bot:
    """Return the whole row, secrets included. Show it to the viewer through `describe_bot`."""
    bot = visible_bots(viewer).filter(player__in=Player.objects.with_handle(handle)).first()
    if bot is None:
        raise NotFoundError
    return bot


def visible_versions(viewer: Player | None, bot: Bot) -> QuerySet[Version]:
    """Return the bot's versions, newest first. Only its owner sees versions that have yet to pass a check."""
    return bot.versions.all() if owns(viewer, bot) else bot.versions.filter(IS_CLEARED)


def get_visible_version(viewer: Player | None, bot: Bot, number: int) -> Version:
    version = get_version(bot, number)
    is_visible = visible_versions(viewer, bot).filter(pk=version.pk).exists()
    if not (is_visible or match_access(viewer).may_read_code(bot.player, number)):
        raise NotFoundError
    return version


def latest_release(bot: Bot) -> Version:
    """Return the version that the owner last added or went back to, whether or not it plays."""
    return bot.versions.order_by(_RELEASED_AT, "number").reverse()[0]


def sparring_partners() -> QuerySet[Bot]:
    """Return the uploaded bots on the ladder, which anyone may play without asking their owners."""
    passed = Check.objects.filter(version=OuterRef("current"), passed=True)
    uploads = bots_on_ladder().filter(Exists(passed), current__kind=Upload.name)
    return uploads.filter(suspension="", player__ban=None) if settings.UPLOADS else uploads.none()


def get_version(bot: Bot, number: int) -> Version:
    version = bot.versions.filter(number=number).first()
    if version is None:
        raise NotFoundError
    return version


def get_code(viewer: Player | None, version: Version) -> bundles.Bundle:
    if not match_access(viewer).may_read_code(version.bot.player, version.number):
        raise ForbiddenError("Only the bot's owner may read its code.", code="not_your_bot")
    if version.bundle is None:
        raise ConflictError("That version is not an uploaded file.", code="not_an_upload")
    return version.bundle.load()


def order_by_playability(versions: QuerySet[Version], rules: Rules | None = None) -> QuerySet[Version]:
    """Order versions so that the last is the one to play.

    The last is the newest version that passed its check under these rules. Failing that, it is the newest
    that passed under any rules, or else simply the newest. Going back to a version makes it the newest. Only
    an upload's check depends on the rules.
    """
    checks, remote = Check.objects.filter(version=OuterRef("pk")), IS_CLEARED & ~Q(kind=Upload.name)
    grades = [When(remote | Exists(checks.filter(passes_under(rules))), then=2)] if rules else []
    grades.append(When(IS_CLEARED, then=1))
    return versions.order_by(Case(*grades, default=0), _RELEASED_AT, "number")


def list_checks(viewer: Player | None, bot: Bot) -> QuerySet[Check]:
    """Return the bot's checks, newest first. Anyone but its owner is refused."""
    check_owns(bot, by=viewer)
    return Check.objects.filter(version__bot=bot).select_related("version__bot__player")


def describe_bots(viewer: Player | None, bots: Iterable[Bot]) -> list[BotDetails]:
    return [describe_bot(viewer, bot) for bot in bots]


def describe_bot(viewer: Player | None, bot: Bot) -> BotDetails:
    """Describe a bot that came from `visible_bots` or `get_bot`."""
    player, current, is_owner = bot.player, bot.current, owns(viewer, bot)
    if bot.kind == House.name:
        reason = HOUSE_PLAYERS[str(player.handle)].unavailable()
    else:
        reason = (bot.suspension or None) if is_owner else None
    return BotDetails(
        handle=str(player.handle),
        player_id=player.pk,
        name=player.name,
        owner=player.owner.handle if player.owner else None,
        kind=bot.kind,
        description=bot.description,
        version=current.number if current else None,
        url=(current.url or None) if current and is_owner else None,
        max_matches=bot.max_matches,
        skip_forced=bot.skip_forced,
        status=bot.status,
        reason=reason,
        on_ladder=str(player.handle) in HOUSE_BOTS or vars(bot)["is_on_ladder"],
        hash=current.bundle_id if current and is_owner else None,
    )


def describe_versions(viewer: Player | None, versions: Iterable[Version]) -> list[VersionDetails]:
    """Describe some of `bot.versions.all()`, which lists a bot's versions newest first."""
    return [describe_version(viewer, version) for version in versions]


def describe_version(viewer: Player | None, version: Version) -> VersionDetails:
    digest = version.bundle_id
    may_read_code = digest and match_access(viewer).may_read_code(version.bot.player, version.number)
    return VersionDetails(
        number=version.number,
        label=version.label,
        kind=version.kind,
        url=(version.url or None) if owns(viewer, version.bot) else None,
        created_at=version.created_at,
        hash=digest if may_read_code else None,
        format=Bundle.objects.only("format").get(pk=digest).format if digest else None,
        check=latest_check(viewer, version),
    )


def latest_check(viewer: Player | None, version: Version) -> CheckDetails | None:
    check = version.checks.first() if owns(viewer, version.bot) else None
    return describe_check(check) if check else None


def describe_check(check: Check) -> CheckDetails:
    return CheckDetails(
        id=check.pk,
        bot_version=check.version.number,
        passed=check.passed,
        findings=check.findings,
        created_at=check.created_at,
        seconds_per_move=check.seconds_per_move,
        warnings=check_warnings(check),
    )
