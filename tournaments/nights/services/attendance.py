"""Who is here tonight: entering by name or number, checking in, and substitution."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models.functions import Coalesce
from django.utils import timezone

from games.accounts.models import Player
from games.accounts.services import accounts
from games.web.refusals import ConflictError, ForbiddenError, InvalidError
from tournaments.clubs.names import NearNames
from tournaments.clubs.queries import former_members
from tournaments.clubs.queries.numbers import free_numbers
from tournaments.clubs.services import clubs, members
from tournaments.events.access import check_directs, directs
from tournaments.events.models.entry import Entry
from tournaments.events.models.sitting import Place
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.people import Directory, numbers_in
from tournaments.events.services import entries, lifecycle
from tournaments.events.signals import results_changed
from tournaments.nights.queries.tables import Progress, TableState, outstanding_tables
from tournaments.nights.services import guards, online_tables


@dataclass(frozen=True)
class Entrant:
    """Who to enter: a player, a club number or a name. With none of them, it is the caller.

    `new` says that the name is nobody known, `returning` that it is a former member's, and `present` that
    they are here now.
    """

    player: Player | None = None
    number: int | None = None
    name: str = ""
    new: bool = False
    returning: bool = False
    present: bool = False

    @property
    def is_named(self) -> bool:
        return bool(self.player or self.number or self.name)


@transaction.atomic
def enter(tournament: Tournament, who: Entrant, *, by: Player) -> tuple[Entry, bool]:
    """Enter someone, and return the entry and whether it is new. An unknown name becomes a new member.

    Once check-in has begun, anyone whom a director enters is checked in. Someone from outside the club who
    enters themselves waits for a director.
    """
    if not who.is_named:
        who = Entrant(by, present=who.present)
    if who.player is None:
        check_directs(tournament, by=by)
        if tournament.club:
            clubs.lock(tournament.club)
    tournament = lifecycle.lock(tournament)
    player = (
        who.player
        or _returning(tournament, who, by)
        or _find(tournament, who)
        or _newcomer(tournament, who, by)
    )
    was_in = tournament.entries.filter(player=player, withdrawn_at=None, waiting=False).exists()
    entry, created = entries.enter(tournament, player, by=by)
    if not tournament.is_arena:
        as_director = directs(by, tournament)
        entry.waiting = not (was_in or as_director or _belongs(tournament, player))
        check_in_has_begun = as_director and tournament.entries.filter(checked_in=True).exists()
        is_here = entry.checked_in or who.present or check_in_has_begun or tournament.sittings.exists()
        if who.present and not as_director:
            _check_it_is_the_day(tournament)
        is_too_early = not (as_director or entry.checked_in or tournament.check_in_is_open)
        entry.checked_in = is_here and not entry.waiting and not is_too_early
        if tournament.club_id is None and entry.number is None and who.player is None:
            entry.number = who.number or next(free_numbers(numbers_in(tournament).values()))
        entry.save(update_fields=["waiting", "checked_in", "number"])
    return entry, created


def _check_it_is_the_day(tournament: Tournament) -> None:
    if not tournament.check_in_is_open:
        raise ConflictError(f"Check-in for {tournament} opens on the day.", code="check_in_not_open")


def _belongs(tournament: Tournament, player: Player) -> bool:
    club = tournament.club
    return club is None or club.members.filter(player=player.owner_id or player.pk).exists()


@transaction.atomic
def check_in(tournament: Tournament, entry_ids: Sequence[int] | None, *, present: bool, by: Player) -> None:
    """Check entries in or out. With no ids, that is everyone for a director, and otherwise the caller.

    A director admits a waiting entry by checking it in by its id.
    """
    as_director = directs(by, tournament)
    tournament = guards.lock_night(tournament)
    guards.check_unfinished(tournament)
    standing = tournament.entries.filter(withdrawn_at=None).select_related("player")
    chosen = [entry for entry in standing if entry_ids is None or entry.pk in entry_ids]
    if unknown := set(entry_ids or ()) - {entry.pk for entry in chosen}:
        detail = f"Entry {min(unknown)} is not in this field. Enter the player first."
        raise InvalidError(detail, code="unknown_entry", attr="entries")
    own = [entry for entry in chosen if as_director or by.speaks_for(entry.player)]
    if not as_director and own and all(entry.waiting for entry in own):
        raise ForbiddenError("A director has yet to admit you.", code="not_admitted")
    allowed = [entry.pk for entry in own if not entry.waiting or (as_director and entry_ids and present)]
    if not as_director and (not allowed or (entry_ids and len(allowed) < len(chosen))):
        raise ForbiddenError("You can check in only yourself, once you have entered.", code="not_your_player")
    if present and not as_director:
        _check_it_is_the_day(tournament)
        members.accept(tournament.club_id, by=by)
    standing.filter(pk__in=allowed).update(checked_in=present, waiting=False)


@transaction.atomic
def substitute(
    entry: Entry, who: Entrant, *, by: Player, leaver_keeps_rounds: bool = False, sitting: int | None = None
) -> Entry:
    """Withdraw one player, and give another their place at each table that has finished no match.

    With `leaver_keeps_rounds`, a paper match that has begun is played out under the leaver's name.
    Rounds are often on a sheet that is not typed in yet, so `sitting` can say which match that is.
    """
    check_directs(entry.tournament, by=by)
    if not who.is_named:
        raise InvalidError("Say who the substitute is.", code="required", attr="name")
    incoming, _ = enter(entry.tournament, who, by=by)
    tournament = guards.lock_unfinished(entry.tournament, by=by)
    if incoming == entry:
        raise InvalidError("A player cannot stand in for themselves.", code="invalid")
    unfinished = [state for state in outstanding_tables(tournament) if not state.has_finished_match]
    if sitting and not tournament.sittings.filter(number=sitting).exclude(published_at=None).exists():
        raise InvalidError(f"Sitting {sitting} is not published.", code="unknown_sitting", attr="sitting")
    for state in unfinished:
        if entry in state.entries and not _stays_with_leaver(state, sitting, leaver_keeps_rounds):
            _hand_over(state, entry, incoming)
    if not incoming.places.filter(sitting__published_at=None).exists():
        entry.places.filter(sitting__published_at=None).update(entry=incoming)
    leaver = tournament.entries.filter(pk=entry.pk)
    leaver.update(withdrawn_at=Coalesce("withdrawn_at", timezone.now()), checked_in=False)
    incoming.checked_in = True
    incoming.save(update_fields=["checked_in"])
    results_changed.send(Tournament, tournament=tournament)
    return incoming


@transaction.atomic
def rename(entry: Entry, name: str, *, by: Player) -> None:
    """Correct the name of someone who has no account, and is known only to this event or its club."""
    tournament, player = entry.tournament, entry.player
    check_directs(tournament, by=by)
    if member := player.memberships.filter(club=tournament.club_id).first():
        members.change_member(member, {"name": name}, by=by)
    elif player.handle or player.memberships.exists() or player.entries.exclude(pk=entry.pk).exists():
        raise ConflictError(f"{player.name}'s name is not this event's to change.", code="not_your_player")
    else:
        accounts.rename(player, name)


def _stays_with_leaver(state: TableState, left_in: int | None, keeps_rounds: bool) -> bool:
    if state.tournament.kind != Tournament.Kind.PAPER:
        return False
    number = state.table.sitting.number
    has_begun = number == left_in or state.progress is Progress.PLAYING
    return number < (left_in or 0) or (has_begun and keeps_rounds)


def _hand_over(state: TableState, outgoing: Entry, incoming: Entry) -> None:
    """Give a seat to a substitute, who gives up any bye."""
    sitting = state.table.sitting
    if incoming.places.filter(sitting=sitting, table__isnull=False).exists():
        detail = (
            f"{incoming.player.name} is at a table in sitting {sitting.number}. Pick someone who is free."
        )
        raise ConflictError(detail, code="seated_twice")
    incoming.results.filter(sitting=sitting, table=None).delete()
    incoming.places.filter(sitting=sitting).delete()
    Place.objects.filter(sitting=sitting, entry=outgoing).update(entry=incoming)
    if state.tournament.kind == Tournament.Kind.ONLINE:
        online_tables.substitute(state, outgoing, incoming)


def _returning(tournament: Tournament, who: Entrant, by: Player) -> Player | None:
    """Return the former member who is meant, once the director confirms it. Current members come first."""
    former = tournament.club and not who.new and former_members.find(tournament.club, who.name, who.number)
    if not former:
        return None
    directory = Directory(tournament)
    if (
        directory.by_number.get(who.number)
        if who.number
        else any(each.member for each in directory.named(who.name))
    ):
        return None
    if not who.returning:
        raise former_members.offer_back(former)
    return members.bring_back(former, by=by).player


def _find(tournament: Tournament, who: Entrant) -> Player | None:
    directory = Directory(tournament)
    namesakes = [] if who.new else directory.named(who.name)
    if who.number:
        holder = directory.by_number.get(who.number)
        if holder and who.name and holder not in namesakes:
            raise InvalidError(
                f"Number {who.number} is {holder.player.name}.", code="number_taken", attr="number"
            )
        if holder:
            return holder.player
        if not who.name or namesakes:
            detail = f"Nobody has number {who.number}." + "".join(
                f" There is {each}." for each in namesakes[:3]
            )
            raise InvalidError(detail, code="unknown_number", attr="number")
    if len(namesakes) > 1:
        detail = f"This could be {' or '.join(map(str, namesakes[:3]))}. Give the number."
        raise InvalidError(detail, code="ambiguous_name", attr="name")
    names = (known.player.name for known in directory.people)
    if not namesakes and not who.new and (near := NearNames(names)(who.name)):
        detail = f"Did you mean {' or '.join(near[:3])}? If not, enter them as a new person."
        raise InvalidError(detail, code="near_match", attr="name")
    return namesakes[0].player if namesakes else None


def _newcomer(tournament: Tournament, who: Entrant, by: Player) -> Player:
    if tournament.club:
        return members.add_member(tournament.club, who.name, number=who.number, by=by).player
    if tournament.kind != Tournament.Kind.PAPER:
        detail = "Nobody has that name. To play online a person needs an account, or a club's private link."
        raise InvalidError(detail, code="unknown_player", attr="name")
    return Player.objects.create(name=who.name)
