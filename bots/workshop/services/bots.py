"""Registering bots, and their owners' changes to them."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from bots.house.choosing import HOUSE_PLAYERS
from bots.kinds import kind_for
from bots.kinds.upload import Upload
from bots.sandbox.bundles import Bundle
from bots.workshop.access import check_manages
from bots.workshop.models.bot import MOST_MATCHES_AT_ONCE, Bot, Version
from bots.workshop.models.log import Check
from bots.workshop.queries.bots import latest_release, order_by_playability
from bots.workshop.services import log, names, uploads
from games.accounts.models import Player
from games.accounts.services import accounts, limits, tokens
from games.play.access import match_access
from games.web.outbound.signing import new_signing_secret
from games.web.refusals import InvalidError


@transaction.atomic
def register(
    name: str, *, by: Player, url: str = "", label: str = "", bundle: Bundle | None = None, **details: Any
) -> tuple[Bot, str]:
    """Create a bot, and return it with its token. Its handle is made from its name."""
    names.check_name(name)
    handle = names.handle_for(name)
    limits.check_quota("bots", by, held=Bot.objects.filter(player__owner=by, retired_at=None))
    # An uploaded bot may play the most matches at once, since it has no server of its own to overload.
    if bundle:
        details.setdefault("max_matches", MOST_MATCHES_AT_ONCE)
    with accounts.claiming_handle(handle, attr="name"):
        player = Player.objects.create(kind=Player.Kind.BOT, handle=handle, name=name, owner=by)
        bot = Bot.objects.create(player=player, signing_secret=new_signing_secret(), **details)
        add_version(bot, by=by, url=url, label=label, bundle=bundle)
        return bot, tokens.issue_token(player, "Bot token")[1]


@transaction.atomic
def add_version(
    bot: Bot, *, by: Player, url: str = "", label: str = "", bundle: Bundle | None = None
) -> Version:
    """Add a version. New matches use it, once it has passed any check that it needs.

    An upload, a new URL and a change to polling need one. A file that the bot has had before is still the
    same version, and the bot goes back to it.
    """
    check_manages(bot, by=by)
    if bundle and url:
        raise InvalidError("Send a file or a URL, not both.", code="file_and_url", attr="url")
    kind = Upload if bundle else kind_for(url)
    try:
        kind.validate(url, settings.BOT_NETWORKS)
    except ValueError as error:
        raise InvalidError(str(error), code="bad_url", attr="url") from error
    limits.spend("new versions", by)
    Bot.objects.select_for_update(no_key=True).get(pk=bot.pk)
    if bundle and (same := bot.versions.filter(bundle=bundle.digest).first()):
        return _release_again(same, label)
    last = bot.current
    version = Version.objects.create(
        bot=bot,
        number=bot.versions.count() + 1,
        kind=kind.name,
        label=label,
        url=url,
        new_address=not bundle and last is not None and (kind.name, url) != (last.kind, last.url),
        bundle=uploads.store(bundle, by=by) if bundle else None,
    )
    update_current_version(bot)
    return version


def _release_again(version: Version, label: str) -> Version:
    row = Version.objects.filter(pk=version.pk)
    row.update(label=label or version.label)
    if version != latest_release(version.bot):
        row.update(restored_at=timezone.now())
        update_current_version(version.bot)
    return row.get()


@transaction.atomic
def update_current_version(bot: Bot) -> None:
    """Choose the version that plays.

    Call this when the bot gains a version, or a version passes its check.
    """
    Bot.objects.select_for_update(no_key=True).get(pk=bot.pk)
    bot.current = order_by_playability(bot.versions.all()).last()
    bot.save(update_fields=["current"])


@transaction.atomic
def go_back(bot: Bot, number: int, *, by: Player) -> None:
    """Make an earlier version the one that plays, until a newer version passes its check."""
    check_manages(bot, by=by)
    if not bot.versions.filter(number=number).update(restored_at=timezone.now()):
        raise InvalidError(f"{bot} has no version {number}.", code="no_such_version", attr="version")
    update_current_version(bot)
    if bot.current is None or bot.current.number != number:
        detail = f"Version {number} has not passed its check, so it cannot play."
        raise InvalidError(detail, code="failed_check", attr="version")


@transaction.atomic
def change(
    bot: Bot, *, by: Player, name: str | None = None, version: int | None = None, **details: Any
) -> None:
    check_manages(bot, by=by)
    if version is not None and version != getattr(bot.current, "number", None):
        go_back(bot, version, by=by)
    if name and name != bot.player.name:
        names.check_name(name, of=bot.player)
        accounts.rename(bot.player, name)
    for field, value in details.items():
        setattr(bot, field, value)
    bot.save(update_fields=list(details))


@transaction.atomic
def rotate_token(bot: Bot, *, by: Player) -> str:
    check_manages(bot, by=by)
    tokens.revoke_tokens(bot.player.tokens.all())
    return tokens.issue_token(bot.player, "Bot token")[1]


def rotate_signing_secret(bot: Bot, *, by: Player) -> str:
    check_manages(bot, by=by)
    bot.signing_secret = new_signing_secret()
    bot.save(update_fields=["signing_secret"])
    return bot.signing_secret


@transaction.atomic
def retire(bot: Bot, *, by: Player) -> None:
    """Stop a bot for good. Its results stay, and the stand-in plays its matches that have not started."""
    check_manages(bot, by=by)
    match_access(by).check_may_quit(bot.player)
    bot.retired_at = timezone.now()
    bot.save(update_fields=["retired_at"])
    tokens.revoke_tokens(bot.player.tokens.all())
    log.forget(bot.calls.all())


@transaction.atomic
def erase(bot: Bot) -> None:
    """Remove everything personal from a bot whose owner's account is being deleted."""
    Bot.objects.filter(pk=bot.pk).update(retired_at=timezone.now(), description="", signing_secret="")
    bot.versions.update(url="", label="")
    uploads.erase(bot.versions.all())
    Check.objects.filter(version__bot=bot).delete()  # The checks' tracebacks quote the bot's code.
    bot.calls.all().delete()
    accounts.anonymise(bot.player)


def check_can_play(player: Player, *, ranked: bool, attr: str = "seats") -> None:
    """Refuse a bot that cannot take a seat. A suspended bot may still practise."""
    if player.kind == Player.Kind.HOUSE and (reason := HOUSE_PLAYERS[str(player.handle)].unavailable()):
        raise InvalidError(reason, code="bot_unavailable", attr=attr)
    if player.kind == Player.Kind.BOT:
        bot = Bot.objects.get(player=player)
        if bot.retired_at:
            raise InvalidError(f"{player} is retired.", code="retired", attr=attr)
        if not settings.UPLOADS and bot.kind == Upload.name:
            raise InvalidError(f"{player} cannot play. {uploads.TURNED_OFF}", code="uploads_off", attr=attr)
        if bot.suspension and ranked:
            raise InvalidError(
                f"{player} is suspended until it passes its check.", code="suspended", attr=attr
            )


def house_player(handle: str) -> Player:
    return Player.objects.with_handle(handle).get()


def install_house_bots() -> None:
    for handle, house_bot in HOUSE_PLAYERS.items():
        player, _ = Player.objects.get_or_create(
            handle=handle, kind=Player.Kind.HOUSE, defaults={"name": handle}
        )
        Bot.objects.update_or_create(player=player, defaults={"description": house_bot.summary})
