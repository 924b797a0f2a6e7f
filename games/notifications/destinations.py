"""Adding, confirming, changing and removing destinations. The caller checks who may act for a group."""

import secrets
from collections.abc import Mapping

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from games.accounts.models import Player, Token
from games.accounts.services import limits
from games.notifications.models import TEST_TOPIC, Delivery, Destination, Notification
from games.notifications.sending import push
from games.web.outbound.addresses import check_url
from games.web.outbound.signing import new_signing_secret
from games.web.refusals import ConflictError, ForbiddenError, GoneError, InvalidError, ThrottledError

Kind, Status = Destination.Kind, Destination.Status

MOST_BROWSERS = 10


@transaction.atomic
def add_browser(endpoint: str, p256dh: str, auth: str, *, name: str, origin: str, by: Player) -> Destination:
    """Add a browser as a destination for the caller's pushes.

    The browser stops getting anyone else's notifications. If the caller now has too many browsers, the oldest
    is removed.
    """
    _check_url(endpoint)
    try:
        push.check_keys(p256dh, auth)
    except ValueError as error:
        detail = "These are not a browser's keys. Send them as its push subscription gives them."
        raise InvalidError(detail, code="invalid", attr="keys") from error
    limits.spend("new destinations", by)
    Destination.objects.filter(kind=Kind.PUSH, secret=auth, address=endpoint).delete()
    browsers = by.destinations.filter(kind=Kind.PUSH)
    browsers.filter(pk__in=browsers.order_by("-id").values("pk")[MOST_BROWSERS - 1 :]).delete()
    link = by.tokens.filter(kind=Token.Kind.LINK, revoked_at=None).first()
    return by.destinations.create(
        kind=Kind.PUSH, address=endpoint, public_key=p256dh, secret=auth, name=name, origin=origin, link=link
    )


@transaction.atomic
def add_webhook(url: str, *, origin: str, group: str = "", by: Player) -> Destination:
    """Add a webhook for the caller, or else for a group."""
    _check_has_account(by)
    _check_url(url)
    limits.spend("new destinations", by)
    owner = {"player": None if group else by, "group": group, "kind": Kind.WEBHOOK}
    limits.check_quota("webhooks", by, held=Destination.objects.filter(**owner))
    return Destination.objects.create(**owner, address=url, secret=new_signing_secret(), origin=origin)


@transaction.atomic
def add_address(address: str, *, origin: str, by: Player) -> Destination:
    """Add an e-mail address for the caller, and ask its holder to confirm it.

    It replaces the caller's earlier address, and takes over that address's topics.
    """
    _check_has_account(by)
    check_sends_email()
    limits.spend("new destinations", by)
    own = by.destinations.filter(kind=Kind.EMAIL, group="")
    earlier = own.first()
    if earlier and earlier.status == Status.ACTIVE and earlier.address == address:
        return earlier
    limits.spend("requests to confirm", by)
    limits.spend("requests to confirm one address", address.casefold())
    own.delete()
    return by.destinations.create(
        kind=Kind.EMAIL,
        status=Status.NEW,
        address=address,
        secret=secrets.token_urlsafe(24),
        origin=origin,
        muted=earlier.muted if earlier else [],
    )


@transaction.atomic
def add_roster_address(player: Player, address: str, *, group: str, name: str, origin: str) -> bool:
    """Add a member's address from a group's roster, and return whether it will be asked to confirm.

    A group asks each address only once. Members who share an address share that request and its answer.
    """
    addresses = Destination.objects.filter(kind=Kind.EMAIL, group=group, address__iexact=address)
    if shared := addresses.first():
        secret, status = shared.secret, Status.UNCONFIRMED if shared.status == Status.NEW else shared.status
    else:
        secret, status = secrets.token_urlsafe(24), Status.NEW
        try:
            limits.check("requests to confirm one address", address.casefold())
            limits.spend("requests from one roster to one address", f"{group} {address.casefold()}")
            limits.spend("requests to confirm one address", address.casefold())
        except ThrottledError:
            return False
    player.destinations.create(
        kind=Kind.EMAIL, status=status, address=address, secret=secret, group=group, name=name, origin=origin
    )
    return shared is None


def address_with_link(secret: str) -> Destination:
    """Return the e-mail destination whose confirm and unsubscribe links hold this secret."""
    if found := Destination.objects.filter(kind=Kind.EMAIL, secret=secret).first():
        return found
    raise GoneError("This link is out of date, and nothing more is sent because of it.", code="unknown_link")


@transaction.atomic
def answer_link(secret: str, *, subscribed: bool) -> None:
    """Confirm an address, or unsubscribe it."""
    address = address_with_link(secret)
    shared = Destination.objects.filter(kind=Kind.EMAIL, secret=secret)
    status = Status.ACTIVE if subscribed else Status.UNSUBSCRIBED
    shared.update(status=status, failures=0, last_error="")
    if not subscribed:
        Delivery.objects.filter(destination__in=shared).delete()
    elif not address.group:
        # Remove the player's roster copies of this address, which would now get everything twice.
        twins = Destination.objects.filter(player=address.player, address__iexact=address.address)
        twins.exclude(group="").delete()


@transaction.atomic
def choose_topics(destination: Destination, wanted: Mapping[str, bool]) -> None:
    """Turn the given topics on or off, and leave the others as they are."""
    muted = Destination.objects.select_for_update().filter(pk=destination.pk).values_list("muted", flat=True)
    choices = dict.fromkeys(muted.first() or [], False) | dict(wanted)
    destination.muted = sorted(topic for topic, is_wanted in choices.items() if not is_wanted)
    Destination.objects.filter(pk=destination.pk).update(muted=destination.muted)
    destination.deliveries.filter(notification__topic__in=destination.muted).delete()


@transaction.atomic
def send_test(destination: Destination, *, by: Player) -> None:
    """Send a test message. If the destination was dropped, this also turns it back on."""
    if destination.kind == Kind.EMAIL and destination.status != Status.ACTIVE:
        raise ConflictError("Confirm the address first, by the link that was sent to it.", code="unconfirmed")
    limits.spend("test messages", by)
    same = Destination.objects.filter(pk=destination.pk)
    same.exclude(failures=0).update(failures=0, last_error="", wait_until=timezone.now())
    same.filter(status=Status.DROPPED).update(status=Status.ACTIVE)
    test = Notification.objects.create(
        topic=TEST_TOPIC, title="A test from Sergeant Major", text="It works.", path=reverse("home")
    )
    destination.deliveries.create(notification=test)


def check_sends_email() -> None:
    if not settings.SENDS_EMAIL:
        raise ConflictError("This site sends no e-mail. Its operator can set EMAIL_URL.", code="no_email")


def _check_has_account(player: Player) -> None:
    if not player.has_account:
        raise ForbiddenError("Open an account to add an address or a webhook.", code="needs_account")


def _check_url(url: str) -> None:
    try:
        check_url(url, settings.BOT_NETWORKS)
    except ValueError as error:
        raise InvalidError(str(error), code="invalid_url", attr="address") from error
