"""A player's figures in friendly matches."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from games.accounts.models import Player
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.queries.matches import find_matches

MOST_MATCHES = 1000


@dataclass(frozen=True)
class FriendlyOpponent:
    player: Player
    won: int = 0
    drawn: int = 0
    lost: int = 0


@dataclass(frozen=True)
class FriendlyFigures:
    matches: int
    wins: int
    rounds: int
    opponents: list[FriendlyOpponent]


def friendly_figures(viewer: Player | None, player: Player) -> FriendlyFigures:
    """Return the player's results in the latest finished friendly matches that the viewer may see."""
    seats = Seat.objects.filter(player=player, borrowed=False)
    if not player.is_human:  # A bot gets no credit for a match in which the stand-in played for it.
        seats = seats.filter(away=False, faults=None)
    finished = find_matches(viewer, status=Match.Status.FINISHED, ranked=False)
    columns = ("pk", "winners", "totals", "round_number", "options__scoring")
    matches = list(finished.filter(pk__in=seats.values("match")).values_list(*columns)[:MOST_MATCHES])
    lineups = defaultdict(list)
    every_seat = Seat.objects.filter(match__in=[row[0] for row in matches])
    for match, seated in every_seat.values_list("match", "player"):
        lineups[match].append(seated)
    wins = rounds = 0
    outcomes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for match, winners, totals, round_count, scoring in matches:
        sign = -1 if scoring == "penalty" else 1
        # Winners rank first, since twelve tricks or a partnership can beat a higher total.
        standings = [(seat in winners, sign * total) for seat, total in enumerate(totals)]
        own = standings[lineups[match].index(player.pk)]
        wins += own[0]
        rounds += round_count
        for opponent, theirs in zip(lineups[match], standings, strict=True):
            if opponent != player.pk:
                outcomes[opponent]["won" if own > theirs else "lost" if own < theirs else "drawn"] += 1
    players = Player.objects.in_bulk(outcomes)
    most_met = sorted(outcomes, key=lambda opponent: (-outcomes[opponent].total(), opponent))
    opponents = [FriendlyOpponent(players[opponent], **outcomes[opponent]) for opponent in most_met]
    return FriendlyFigures(len(matches), wins, rounds, opponents)
