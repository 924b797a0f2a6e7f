"""Seating a trio, and taking its scores."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.utils import timezone

from bots.driving.services.matches import queue_matches
from games.accounts.models import Player
from games.play.models.match import Match
from games.play.queries.stand_ins import stand_in_play
from games.play.services.matches import start_if_seated
from games.rules.dealing import new_seed
from tournaments.ladder.models import Trio
from tournaments.ladder.queries.entrants import Playing
from tournaments.ladder.rating.pairing import Entrant
from tournaments.ladder.terms import match_terms
from tournaments.standings.ranking.sums import Contestant


@transaction.atomic
def seat(
    preset: str, lineup: Sequence[Entrant], playing: Mapping[Contestant, Playing], *, account: int | None
) -> Trio:
    """Start a trio's matches.

    They skip the queue, where an owner could hold them up by keeping a bot busy.
    """
    duplicate = not any(each.remote for each in lineup)
    seated = [each.who for each in lineup]
    trio = Trio.objects.create(preset=preset, lineup=seated, duplicate=duplicate, account_id=account)
    by_id = Player.objects.in_bulk({who.player for who in seated})
    players = [by_id[who.player] for who in seated]
    made = queue_matches(
        match_terms(preset, account=account, duplicate=duplicate),
        [players[turn:] + players[:turn] for turn in range(trio.match_count)],
        seeds=[new_seed()] * trio.match_count,
        versions={who.player: version for who in seated if (version := playing[who].version_id)},
    )
    trio.matches.set(made)
    for match in made:
        start_if_seated(match)
    return trio


def collect(preset: str) -> None:
    """Store the scores of each trio whose matches have all ended, and show those matches."""
    ended = Trio.objects.filter(preset=preset, ended_at=None).exclude(matches__status__in=Match.UNFINISHED)
    for trio in ended.prefetch_related("matches__seats"):
        matches = list(trio.matches.all())
        if [match.status for match in matches] == [Match.Status.FINISHED] * trio.match_count:
            trio.rounds, trio.scores = sum(match.round_number for match in matches), _scores(trio, matches)
        trio.ended_at = timezone.now()
        with transaction.atomic():
            trio.save(update_fields=["rounds", "scores", "ended_at"])
            trio.matches.update(hidden=False)


def _scores(trio: Trio, matches: Sequence[Match]) -> list[list[int]]:
    players, stand_ins = [who.player for who in trio.contestants], stand_in_play(matches)
    scores = [[0, 0, 0] for _ in players]
    for match in matches:
        seated = [seat.player_id for seat in match.seats.all()]
        turn = next(turn for turn in range(len(players)) if players[turn:] + players[:turn] == seated)
        for index, points in enumerate(match.totals):
            position = (index + turn) % len(players)
            is_charged = bool(trio.contestants[position].version)
            added = (points, stand_ins[match.pk, index].cost * is_charged, index in match.winners)
            scores[position] = [sum(pair) for pair in zip(scores[position], added, strict=True)]
    return scores
