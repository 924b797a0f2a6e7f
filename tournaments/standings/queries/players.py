"""One player's figures, over their latest results in the tournaments that the viewer may see."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from games.accounts.models import Player
from games.play.models.round import Round
from games.rules.cards import MISERE
from tournaments.events.access import tournaments_with_results
from tournaments.events.models.result import Penalty, Result
from tournaments.standings.queries.results import charges_of, lines_of
from tournaments.standings.ranking.sums import table_scores

MOST_RESULTS = 1000


@dataclass(frozen=True)
class TargetRecord:
    target: int
    rounds: int
    mean_tricks: float
    over: int
    exact: int
    under: int


@dataclass(frozen=True)
class OpponentRecord:
    player_id: int
    player: str | None
    name: str
    tables: int
    won: int
    drawn: int
    lost: int


def tricks_by_target(viewer: Player | None, player: Player, **scope: int) -> list[TargetRecord]:
    """Return how the player did against each target, highest first. `scope` filters the tournaments.

    Rounds that the stand-in played are left out, and so is misère, where a target is a ceiling.
    """
    seats = dict(_latest_results(viewer, player, scope).values_list("match", "seat"))
    rounds = Round.objects.filter(
        match__in=[match for match, seat in seats.items() if match and seat is not None]
    )
    taken = defaultdict(list)
    columns = ("match", "targets", "tricks_won", "stand_in_seats")
    for match, targets, tricks, stood_in in rounds.exclude(trump=MISERE).values_list(*columns):
        if tricks and seats[match] not in stood_in:
            taken[targets[seats[match]]].append(tricks[seats[match]])
    return [
        TargetRecord(
            target=target,
            rounds=len(counts),
            mean_tricks=sum(counts) / len(counts),
            over=sum(count > target for count in counts),
            exact=counts.count(target),
            under=sum(count < target for count in counts),
        )
        for target, counts in sorted(taken.items(), reverse=True)
    ]


def head_to_head(viewer: Player | None, player: Player, **scope: int) -> list[OpponentRecord]:
    """Return the player's wins and losses against each opponent, with the most often met first."""
    tables: defaultdict[int, set[int]] = defaultdict(set)
    results = _latest_results(viewer, player, scope)
    for table, scoring in results.values_list("table", "entry__tournament__options__scoring"):
        tables[-1 if scoring == "penalty" else 1].add(table)
    outcomes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for sign, shared in tables.items():
        lines = lines_of(Result.objects.filter(table__in=shared))
        charges = charges_of(Penalty.objects.filter(sitting__in={line.sitting for line in lines}))
        for scores in table_scores(lines, charges, sign=sign).values():
            own = scores.pop(player.pk, 0)
            for opponent, score in scores.items():
                outcomes[opponent].update(
                    ["tables", "won" if own > score else "lost" if own < score else "drawn"]
                )
    opponents = Player.objects.in_bulk(outcomes)
    return [
        OpponentRecord(
            player_id=opponent,
            player=opponents[opponent].handle,
            name=opponents[opponent].name,
            **{name: counts[name] for name in ("tables", "won", "drawn", "lost")},
        )
        for opponent, counts in sorted(outcomes.items(), key=lambda item: (-item[1]["tables"], item[0]))
    ]


def _latest_results(viewer: Player | None, player: Player, scope: dict[str, int]) -> QuerySet[Result]:
    tournaments = tournaments_with_results(viewer).filter(**scope)
    results = Result.objects.filter(entry__player=player, entry__tournament__in=tournaments, current=True)
    return results.exclude(table=None).order_by("-pk")[:MOST_RESULTS]
