"""A challenge, as the holder of its key may see it."""

from dataclasses import dataclass
from uuid import UUID

from django.urls import reverse

from games.accounts.models import Player
from games.play.models.match import Match
from games.play.queries.names import house_bot_name
from games.play.services.progress import load_seats
from games.rules.ruleset import Rules
from games.web.refusals import NotFoundError
from tournaments.daily.models import Challenge

MOST_ANSWERS = 100


@dataclass(frozen=True)
class Answer:
    player: Player | None
    status: str
    score: int | None
    """This is None unless the match is finished."""
    lead: int | None
    """How far this score is ahead of the sender's. Higher is better under any rules."""


@dataclass(frozen=True)
class ShownChallenge:
    key: str
    path: str
    sender: Player
    score: int
    rules: Rules
    opponents: list[str]
    is_own: bool
    match: UUID | None
    """The viewer's own match on these cards."""
    answers: list[Answer]
    """The sender sees everyone's answers, and a friend sees only their own."""


def get_challenge(key: str) -> Challenge:
    found = Challenge.objects.filter(key=key).select_related("match").first()
    if (
        found is None
        or not found.match.seats.filter(index=found.seat, player__ban=None, player__is_deleted=False).exists()
    ):
        raise NotFoundError
    return found


def show_challenge(viewer: Player | None, challenge: Challenge) -> ShownChallenge:
    original = challenge.match
    players = [seat.player for seat in load_seats(original) if seat.player]
    sender = players.pop(challenge.seat)
    is_own = viewer is not None and viewer.speaks_for(sender)
    answers = challenge.answers.filter(created_by__ban=None).select_related("created_by")
    own = answers.filter(created_by=viewer).last() if viewer else None
    shown = list(answers[:MOST_ANSWERS]) if is_own else [own] if own else []
    return ShownChallenge(
        key=challenge.key,
        path=reverse("challenge", args=[challenge.key]),
        sender=sender,
        score=original.totals[challenge.seat],
        rules=original.rules,
        opponents=[house_bot_name(str(player.handle)) for player in players],
        is_own=is_own,
        match=own.pk if own else original.pk if viewer == sender else None,
        answers=[_answer(challenge, match) for match in shown],
    )


def _answer(challenge: Challenge, match: Match) -> Answer:
    if match.status != Match.Status.FINISHED:
        return Answer(match.created_by, match.status, None, None)
    score = match.totals[challenge.seat]
    lead = match.rules.sign * (score - challenge.match.totals[challenge.seat])
    return Answer(match.created_by, match.status, score, lead)
