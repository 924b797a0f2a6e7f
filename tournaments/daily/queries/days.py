"""This module describes a day's deal for one viewer.

Nothing that it returns holds a seed, or a card that the viewer did not see.
"""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.urls import reverse
from django.utils import formats

from bots.review.evaluation.match import Decision
from bots.review.models.review import Review, SeatReview
from games.accounts.models import Player
from games.web.refusals import NotFoundError
from tournaments.daily import deal
from tournaments.daily.models import Attempt, Day, Listing
from tournaments.daily.queries.standings import Field, Standing, clubmates_attempts, standings

NOT_STARTED = "not_started"


@dataclass(frozen=True)
class BotScore:
    handle: str
    score: int


@dataclass(frozen=True)
class ShownDay:
    date: date
    ends_at: datetime
    has_ended: bool
    was_dealt: bool
    status: str
    match: UUID | None
    ranked: bool
    listed: bool
    score: int | None
    rank: int | None
    streak: int
    field: Field
    club: list[Standing]
    best_bot: BotScore | None
    costliest: Decision | None
    awaits_review: bool

    @property
    def spread(self) -> list[dict[str, int]]:
        return [{"score": score, "players": players} for score, players in self.field.counts.items()]

    def share_text(self, origin: str) -> str | None:
        if self.status != Attempt.Status.FINISHED:
            return None
        parts = [f"Sergeant Major daily deal, {formats.date_format(self.date, 'j M Y')}: {self.score:+}"]
        if self.rank and self.field.size > 1:
            parts.append(f"place {self.rank:,} of {self.field.size:,}")
        if self.streak > 1:
            parts.append(f"{self.streak} days running")
        return f"{', '.join(parts)}. {origin}{reverse('daily')}"


def parse_day(text: str) -> date:
    """Return the date that an address names. A day that has not begun is not found."""
    try:
        when = date.fromisoformat(text)
    except ValueError as error:
        raise NotFoundError from error
    if when > deal.today():
        raise NotFoundError
    return when


def own_attempt(viewer: Player | None, when: date) -> Attempt | None:
    attempts = Attempt.objects.filter(player=viewer, day=when).select_related("match", "day")
    return attempts.first() if viewer else None


def show_day(viewer: Player | None, when: date) -> ShownDay:
    attempt, field = own_attempt(viewer, when), Field.of(when)
    day = attempt.day if attempt else Day.objects.filter(date=when).first()
    status, score = attempt.outcome() if attempt else (NOT_STARTED, deal.WORST_SCORE)
    has_ended = day.has_ended if day else when < deal.today()
    is_done, is_finished = (
        status in (Attempt.Status.FINISHED, Attempt.Status.UNFINISHED),
        status == Attempt.Status.FINISHED,
    )
    best_bot = None
    if day and day.best_bot_score is not None and (is_done or has_ended):
        best_bot = BotScore(day.best_bot, day.best_bot_score)
    costliest, awaits_review = _costliest(attempt) if attempt and is_finished else (None, False)
    return ShownDay(
        date=when,
        ends_at=day.ends_at if day else deal.end_of(when),
        has_ended=has_ended,
        was_dealt=day is not None,
        status=status,
        match=attempt.match_id if attempt else None,
        ranked=attempt.ranked if attempt else viewer is not None and viewer.kind == Player.Kind.PERSON,
        listed=is_listed(viewer),
        score=score if is_done else None,
        rank=field.rank_of(score) if attempt and attempt.ranked and is_done else None,
        streak=_streak(viewer, when, is_finished) if viewer else 0,
        field=field,
        club=standings(clubmates_attempts(viewer, when), field),
        best_bot=best_bot,
        costliest=costliest,
        awaits_review=awaits_review,
    )


def is_listed(player: Player | None) -> bool:
    return player is not None and Listing.objects.filter(player=player).exists()


def _costliest(attempt: Attempt) -> tuple[Decision | None, bool]:
    """Return the player's worst mistake, if they made one, and whether the review is still to come."""
    is_reviewed = Review.objects.filter(match=attempt.match_id).exists()
    review = SeatReview.objects.filter(seat__match=attempt.match_id, seat__index=deal.SEAT).first()
    mistakes = review.summary["costliest"] if review else []
    return next(iter(mistakes), None), settings.MAKE_REVIEWS and not is_reviewed


def _streak(player: Player, when: date, is_finished: bool) -> int:
    """Return how many days in a row the player has finished, up to the day `when`.

    Not having finished today's deal yet does not break the streak.
    """
    if not is_finished and when < deal.today():
        return 0
    earlier = Attempt.objects.filter(player=player, status=Attempt.Status.FINISHED, day__lt=when)
    finished, run = set(earlier.values_list("day", flat=True)), 0
    while when - timedelta(days=run + 1) in finished:
        run += 1
    return run + is_finished
