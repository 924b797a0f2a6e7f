"""Who is coming to a night. Only the club's own people may ask."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from games.accounts.models import Player
from games.accounts.services.keys import Key
from games.web.refusals import ForbiddenError, NotFoundError
from tournaments.clubs.models.club import Member
from tournaments.events.access import ClubAccess
from tournaments.events.models.tournament import Tournament
from tournaments.events.queries.people import names_in
from tournaments.seating.field import TABLE_SIZE


@dataclass(frozen=True)
class Person:
    number: int
    player_id: int
    name: str


@dataclass(frozen=True)
class Replies:
    """These are the replies for one night. `not_coming` and `unanswered` are None except for directors."""

    is_open: bool
    may_answer: bool
    yours: bool | None
    coming: list[Person]
    not_coming: list[Person] | None
    unanswered: list[Person] | None
    visitors: int

    @property
    def everyone(self) -> list[Person]:
        people = [*self.coming, *(self.not_coming or ()), *(self.unanswered or ())]
        return sorted(people, key=lambda person: person.name.casefold())

    @property
    def players(self) -> int:
        return len(self.coming) + self.visitors

    @property
    def tables(self) -> int:
        return self.players // TABLE_SIZE

    @property
    def left_over(self) -> int:
        return self.players % TABLE_SIZE

    @property
    def more_needed(self) -> int:
        return -self.players % TABLE_SIZE


def get_replies(viewer: Player | None, night: Tournament) -> Replies:
    access = ClubAccess(viewer)
    if viewer is None or night.club_id is None or night.is_arena or not access.is_inside_club(night.club_id):
        raise ForbiddenError("Only a club's members can see who is coming to its night.", code="not_member")
    names, answers = names_in(night), answers_to(night)
    groups: dict[bool | None, list[Person]] = {True: [], False: [], None: []}
    for member in sorted(active_members(night.club_id), key=lambda each: each.player.name.casefold()):
        groups[answers.get(member.player_id)].append(
            Person(member.number, member.player_id, names.of(member.player))
        )
    member_ids = {person.player_id for group in groups.values() for person in group}
    directs = access.directs(night)
    return Replies(
        is_open=takes_replies(night),
        may_answer=viewer.pk in member_ids,
        yours=answers.get(viewer.pk),
        coming=groups[True],
        not_coming=groups[False] if directs else None,
        unanswered=groups[None] if directs else None,
        visitors=sum(coming for player, coming in answers.items() if player not in names.numbers),
    )


def active_members(club_id: int | None) -> QuerySet[Member]:
    """Return the members who could come, which leaves out banned and deleted accounts."""
    members = Member.objects.filter(club=club_id, player__is_deleted=False, player__ban=None)
    return members.select_related("player")


def answers_to(night: Tournament) -> dict[int, bool]:
    """Return whether each player is coming, by id.

    Someone who has entered without answering is coming, and so is anyone who has checked in.
    """
    entered = night.entries.filter(withdrawn_at=None, waiting=False).values_list("player", "checked_in")
    replied = dict(night.replies.values_list("member__player", "coming"))
    return replied | {player: True for player, is_here in entered if is_here or player not in replied}


def takes_replies(night: Tournament) -> bool:
    return not night.has_ended and not night.sittings.exclude(published_at=None).exists()


def answer_paths(night: Tournament) -> dict[int, str]:
    """Return, by player id, the address at which each member can answer for this night without signing in."""
    signer, members = Key("calendar"), active_members(night.club_id).values_list("player", "pk")
    return {player: reverse("answer", args=[night.pk, _key(signer, night.pk, pk)]) for player, pk in members}


def holder_of_key(night_id: int, key: str) -> tuple[Tournament, Member]:
    member_id = key.partition(".")[0]
    if constant_time_compare(key, _key(Key("calendar"), night_id, member_id)):
        night = Tournament.objects.filter(pk=night_id).select_related("club").first()
        if night and (member := active_members(night.club_id).filter(pk=member_id).first()):
            return night, member
    raise NotFoundError


def _key(signer: Key, night_id: int, member_id: int | str) -> str:
    return f"{member_id}.{signer.sign(f'reply {night_id} {member_id}')[:16].hex()}"
