"""Sending a friend the cards of a finished match, and playing them."""

from django.db import transaction

from bots.driving.services.matches import open_match
from games.accounts.models import Player
from games.play.models.match import Match
from games.play.queries.shared_deals import check_cards_may_show
from games.play.services.matches import Terms
from games.play.services.progress import load_seats
from games.web.refusals import ConflictError, ForbiddenError
from tournaments.daily.models import Challenge
from tournaments.daily.services.attempts import check_is_person


def offer(match: Match, *, by: Player) -> Challenge:
    """Return the match's challenge, creating it if the match has none."""
    seats = [seat for seat in load_seats(match) if not seat.player or seat.player.kind != Player.Kind.HOUSE]
    if not any(seat.player and by.speaks_for(seat.player) for seat in seats):
        raise ForbiddenError("Only its player can send a match as a challenge.", code="not_seated")
    if len(seats) > 1 or match.kind != Match.Kind.PLAYED:
        raise ConflictError("Only a match against two house bots can be sent.", code="not_against_house_bots")
    if match.status != Match.Status.FINISHED:
        raise ConflictError(f"This match is {match.status}. Finish it first.", code="not_finished")
    check_cards_may_show(match)
    return Challenge.objects.get_or_create(match=match, defaults={"seat": seats[0].index})[0]


@transaction.atomic
def take_up(challenge: Challenge, *, by: Player) -> Match:
    """Return the player's one match on the challenge's cards, dealing it if they have none."""
    check_is_person(by)
    original = Challenge.objects.select_for_update().get(pk=challenge.pk).match
    if begun := challenge.answers.filter(created_by=by).last():
        return begun
    lineup = [seat.player for seat in load_seats(original)]
    if lineup[challenge.seat] == by:
        raise ConflictError("This is your own challenge. Send its link to a friend.", code="own_challenge")
    lineup[challenge.seat] = by
    terms = Terms(original.rules, visibility=Match.Visibility.PRIVATE, first_dealer=original.first_dealer)
    match = open_match(terms, lineup, by=by, seed=original.seed)
    challenge.answers.add(match)
    return match
