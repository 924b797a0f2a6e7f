"""This module makes a day's deal, and has house bots play it.

The bots' matches are never stored, so they cannot leak.
"""

from collections.abc import Sequence
from datetime import date, timedelta

from django.utils import timezone

from bots.house.choosing import play_rounds
from bots.kinds import thinking
from bots.workshop.queries.bots import house_bots
from games.rules import dealing
from games.rules.state import RoundState
from tournaments.daily import deal
from tournaments.daily.models import Day

TIME_TO_PLAY = timedelta(minutes=5)


def open_today() -> Day:
    today = deal.today()
    if day := Day.objects.filter(date=today).first():
        return day
    seed = dealing.new_seed()
    par = _score(play_rounds(*deal.playout(deal.OPPONENT, seed)))
    defaults = {"seed": seed, "ends_at": deal.end_of(today), "par": par}
    return Day.objects.get_or_create(date=today, defaults=defaults)[0]


def take_due() -> list[date]:
    """Claim and return the days that the best house bot has yet to play."""
    now = timezone.now()
    due = Day.objects.filter(best_bot_due_at__lte=now)
    later = now + TIME_TO_PLAY
    return [
        day for day in due.values_list("pk", flat=True) if due.filter(pk=day).update(best_bot_due_at=later)
    ]


def play_best_bot(when: date) -> None:
    waiting = Day.objects.filter(date=when, best_bot="")
    if day := waiting.first():
        handle = house_bots()[-1]
        score = _score(thinking.bulk.run(play_rounds, *deal.playout(handle, day.seed)))
        waiting.update(best_bot=handle, best_bot_score=score, best_bot_due_at=None)


def _score(rounds: Sequence[RoundState]) -> int:
    return sum(played.result.scores[deal.SEAT] for played in rounds if played.result)
