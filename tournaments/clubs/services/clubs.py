"""Clubs and their directors."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from games.accounts.models import Player
from games.accounts.services import limits
from games.play.services.locks import hold_lock
from games.web.refusals import ConflictError, ForbiddenError, InvalidError
from tournaments.clubs import signals
from tournaments.clubs.access import check_directs_club
from tournaments.clubs.models.club import Club


@transaction.atomic
def create_club(name: str, *, by: Player, is_public: bool = False) -> Club:
    if not by.has_account:
        raise ForbiddenError("Only someone with an account can found a club.", code="needs_account")
    limits.check_quota("clubs", by, held=by.directed_clubs.all())
    limits.spend("new clubs", by)
    club = Club.objects.create(name=name, is_public=is_public)
    club.directors.add(by)
    return club


@transaction.atomic
def change_club(club: Club, changes: Mapping[str, Any], *, by: Player) -> None:
    check_directs_club(club, by=by)
    lock(club)
    club.refresh_from_db(fields=["is_public"])
    if changes.get("is_public", club.is_public) != club.is_public:
        signals.visibility_changing.send(Club, club=club, public=changes["is_public"])
    for name, value in changes.items():
        setattr(club, name, value)
    club.save(update_fields=list(changes))


@transaction.atomic
def make_home(club: Club, *, is_home: bool, by: Player) -> None:
    if not by.is_admin:
        raise ForbiddenError("Only the site's operator chooses its home page.", code="not_admin")
    if is_home:
        hold_lock("home page")
        Club.objects.filter(is_home=True).update(is_home=False)
    Club.objects.filter(pk=club.pk).update(is_home=is_home)


def approve(club: Club, *, approved: bool, by: Player) -> None:
    if not by.is_admin:
        raise ForbiddenError("Only the site's operator approves clubs.", code="not_admin")
    club.approved = approved
    club.save(update_fields=["approved"])


def lock(club: Club) -> None:
    """Lock the club's row. Do so before locking any of its tournaments, or two writers could deadlock."""
    Club.objects.select_for_update(no_key=True).get(pk=club.pk)


def add_director(club: Club, player: Player, *, by: Player) -> None:
    check_directs_club(club, by=by)
    if not player.has_account:
        raise InvalidError(
            f"A director needs an account, and {player} is none.", code="needs_account", attr="player"
        )
    club.directors.add(player)


@transaction.atomic
def remove_director(club: Club, player: Player, *, even_the_last: bool = False, by: Player) -> None:
    """Remove a director.

    With `even_the_last`, the last director may go too, since anyone can be made a director without being
    asked.
    """
    check_directs_club(club, by=by)
    lock(club)
    if not even_the_last and not club.directors.exclude(pk=player.pk).filter(user__isnull=False).exists():
        detail = "Add another director first, or leave the club to the operator with `?even_the_last=true`."
        raise ConflictError(detail, code="last_director")
    club.directors.remove(player)
