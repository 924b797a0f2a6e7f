"""Starting the day's deal, counting its results, and choosing whether they are public."""

from datetime import date
from uuid import UUID

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from bots.driving.services.matches import open_match, seats_changed
from bots.workshop.services.bots import house_player
from games.accounts.models import Player
from games.play.models.match import Match
from games.play.services import matches
from games.web.refusals import ConflictError, ForbiddenError, NotFoundError
from tournaments.daily import deal
from tournaments.daily.models import Attempt, Day, Listing, ScoreCount
from tournaments.daily.services.days import open_today

SETTLED_AT_ONCE = 200


def start(*, by: Player) -> Attempt:
    """Return the player's attempt at today's deal, starting an attempt if they have none."""
    check_is_person(by)
    day = open_today()
    with transaction.atomic():
        player = _lock(by)
        if attempt := Attempt.objects.filter(day=day, player=player).first():
            return attempt
        if day.has_ended:
            raise ConflictError("That day's deal has just ended. Try again.", code="day_ended")
        ranked = player.kind == Player.Kind.PERSON
        listed = ranked and Listing.objects.filter(player=player).exists()
        terms = matches.Terms(deal.RULES, visibility=_visibility(listed), sealed_until=day.ends_at)
        [match] = matches.create_matches(terms, [_lineup(player)], host=player, seeds=[day.seed])
        seats_changed(match)
        attempt = Attempt.objects.create(
            day=day, player=player, match=match, score=deal.WORST_SCORE, ranked=ranked, listed=listed
        )
        _count(attempt, 1)
        return attempt


def replay(when: date, *, by: Player) -> Match:
    """Deal a past day's cards again, as a friendly match."""
    check_is_person(by)
    day = Day.objects.filter(date=when).first()
    if day is None:
        raise NotFoundError
    if not day.has_ended:
        raise ConflictError("This deal can be replayed once its day has ended.", code="deal_in_play")
    terms = matches.Terms(deal.RULES, visibility=Match.Visibility.PRIVATE)
    return open_match(terms, _lineup(by), by=by, seed=day.seed)


@transaction.atomic
def settle(match_id: UUID) -> None:
    """Count an attempt whose match has ended. Settling it again changes nothing."""
    playing = Attempt.objects.filter(match=match_id, status=Attempt.Status.PLAYING)
    attempt = playing.select_for_update().first()
    if attempt is None or not attempt.match.has_ended:
        return
    _count(attempt, -1)
    attempt.status, attempt.score = attempt.outcome()
    attempt.save(update_fields=["status", "score"])
    _count(attempt, 1)


def settle_due() -> None:
    """End the attempts whose day is over, and count any whose match ended without being counted."""
    due = Q(day__ends_at__lte=timezone.now()) | Q(match__ended_at__isnull=False)
    attempts = Attempt.objects.filter(due, status=Attempt.Status.PLAYING).select_related("match")
    for attempt in attempts[:SETTLED_AT_ONCE]:
        matches.abandon(attempt.match, "The day ended first.")
        settle(attempt.match_id)


@transaction.atomic
def set_listed(listed: bool, *, by: Player) -> None:
    """Show or hide all of a player's ranked results, and their play on the days that have ended."""
    check_is_person(by)
    if _lock(by).kind == Player.Kind.GUEST and listed:
        raise ForbiddenError("A guest's results are not ranked. Open an account first.", code="needs_account")
    if listed:
        Listing.objects.get_or_create(player=by)
    else:
        Listing.objects.filter(player=by).delete()
    attempts = Attempt.objects.filter(player=by, ranked=True)
    attempts.update(listed=listed)
    Match.objects.filter(pk__in=attempts.values("match")).update(visibility=_visibility(listed))


def merge(duplicate: Player, into: Player) -> None:
    """Give the duplicate's attempts to `into`. If both have an attempt on one day, the earlier is kept."""
    for attempt in Attempt.objects.filter(player=duplicate):
        if other := Attempt.objects.filter(player=into, day=attempt.day_id).first():
            later = max(attempt, other, key=lambda each: each.pk)
            _count(later, -1)
            Match.objects.filter(pk=later.match_id).update(visibility=Match.Visibility.PRIVATE)
            later.delete()
    Attempt.objects.filter(player=duplicate).update(player=into)
    Listing.objects.filter(player=duplicate).delete()
    if into.is_human:
        set_listed(Listing.objects.filter(player=into).exists(), by=into)


def check_is_person(player: Player) -> None:
    if not player.is_human:
        raise ForbiddenError("This is for people. Bots have the ladder.", code="people_only")


def _lock(player: Player) -> Player:
    return Player.objects.select_for_update(no_key=True).get(pk=player.pk)


def _lineup(player: Player) -> list[Player]:
    opponent = house_player(deal.OPPONENT)
    return [player, opponent, opponent]


def _visibility(listed: bool) -> str:
    return Match.Visibility.PUBLIC if listed else Match.Visibility.PRIVATE


def _count(attempt: Attempt, change: int) -> None:
    if attempt.ranked:
        row, _ = ScoreCount.objects.get_or_create(day_id=attempt.day_id, score=attempt.score)
        ScoreCount.objects.filter(pk=row.pk).update(players=F("players") + change)
