"""Choosing matches to review, and reviewing them one at a time when no play or luck is waiting."""

import logging
from concurrent.futures.process import BrokenProcessPool
from datetime import UTC, datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from bots.kinds import thinking
from bots.review.evaluation.match import (
    COSTLIEST,
    MatchReview,
    SeatSummary,
    costliest_first,
    observation_at,
    review_match,
)
from bots.review.evaluation.values import Value, values_if_judged
from bots.review.evaluation.worst import worst_of_each_kind
from bots.review.models.analysis import OwedAnalysis
from bots.review.models.review import Review, ReviewMark, SeatReview
from bots.review.services import analysis
from bots.workshop.models.bot import Pin
from games.accounts.models import Player
from games.accounts.services import limits
from games.play.models.match import Match
from games.play.models.seat import Seat
from games.play.queries.records import record_of_match
from games.play.queries.shared_deals import check_cards_may_show
from games.play.services.progress import check_not_pruned
from games.rules.decisions import Decision, check_choice
from games.rules.errors import ChoiceError
from games.web.refusals import ConflictError, InvalidError, RefusalError

logger = logging.getLogger(__name__)

LATEST_PER_VERSION = 20
SETTLING = timedelta(seconds=2)
"""The sweep stays this far behind, since a match's end is dated just before it is committed."""

_KINDS = (analysis.REVIEW, analysis.BACKLOG)
_FRESH_FOR = timedelta(hours=1)
_LOOKED_AT_ONCE = 500
_THE_BEGINNING = datetime(2000, 1, 1, tzinfo=UTC)
_HAS_PERSON = Exists(
    Seat.objects.filter(match=OuterRef("pk"), player__kind__in=(Player.Kind.PERSON, Player.Kind.GUEST))
)
_HAS_BOT = Exists(Pin.objects.filter(seat__match=OuterRef("pk")))


class NoReviewError(RefusalError):
    status = 404


def review_of(match: Match) -> MatchReview | None:
    """Return the match's review, or None while it is queued. If it is not coming, a refusal says why."""
    _check_reviewable(match)
    # Ask whether a review is coming before reading it, or a review stored between the two queries would be
    # missed.
    is_coming = _is_coming(match)
    review = Review.objects.filter(match=match).first()
    if review and (document := review.document):
        return _own_part(match, document) if match.is_sealed else document
    check_not_pruned(match)
    if not settings.MAKE_REVIEWS:
        raise ConflictError("This service has reviews turned off.", code="reviews_off")
    if is_coming:
        return None
    if review:
        raise ConflictError(
            "The review of this match failed. You may ask for it again.", code="review_failed"
        )
    raise ConflictError(
        "This match has not been reviewed. Ask for its review with a POST.", code="not_reviewed"
    )


def request_review(match: Match, *, by: Player) -> MatchReview | None:
    """Return the match's review if it is ready. Otherwise queue it ahead of the backlog, and return None."""
    _check_reviewable(match)
    if not settings.MAKE_REVIEWS or _reviewed().filter(match=match).exists():
        return review_of(match)
    if not analysis.queued(analysis.REVIEW, [match.pk]).exists():
        record_of_match(match)  # This call refuses if there is nothing to review.
        limits.spend("review requests", by)
        analysis.add(analysis.REVIEW, [match.pk])
    return None


def worth_of(match: Match, round_number: int, move: int, choice: list[str], *, by: Player | str) -> Value:
    """Return what any legal choice would have been worth.

    `by` is the player or IP address whose use is throttled.
    """
    _check_reviewable(match)
    # The caller may ask about any seat's decision, so a sealed match must wait until its seal ends.
    check_cards_may_show(match)
    limits.spend("second tries", by)
    observation = observation_at(record_of_match(match), round_number, move)
    if observation is None:
        raise InvalidError("The match has no such move.", code="no_such_move", attr="move")
    try:
        decision = Decision.from_observation(observation)
        choice = check_choice(decision, choice, observation["hand"])
    except ChoiceError as error:
        raise InvalidError(str(error), code="illegal_choice", attr="choice") from error
    for value in thinking.for_people.run(values_if_judged, observation, choice, _is_played_to_win(match)):
        if set(value["choice"]) == set(choice):
            return {**value, "choice": choice}
    raise ConflictError("That move was forced, or is one that the review cannot judge.", code="not_judged")


def queue_finished() -> None:
    """Queue the matches of people and bots that ended since the sweep last looked, however long ago."""
    now, swept_until = timezone.now(), _swept_until()
    until = now - SETTLING
    ended = _finished().filter(_HAS_PERSON | _HAS_BOT, ended_at__gt=swept_until, ended_at__lte=until)
    if last := ended.order_by("ended_at").values_list("ended_at", flat=True)[_LOOKED_AT_ONCE:].first():
        until = last
    rows = ended.filter(ended_at__lte=until, review=None).annotate(has_person=_HAS_PERSON)
    found = list(rows.values_list("pk", "has_person", "ended_at"))
    if not found and not last and until - swept_until < timedelta(minutes=1):
        return  # An idle service need not write every second.
    fresh = {pk for pk, has_person, at in found if has_person and at and now - at < _FRESH_FOR}
    with transaction.atomic():
        analysis.add(analysis.REVIEW, fresh)
        analysis.add(analysis.BACKLOG, [pk for pk, *_ in found if pk not in fresh])
        ReviewMark.objects.update_or_create(pk=1, defaults={"ended_at": until})


def drop_outdated() -> None:
    """Drop bots-only matches from the backlog unless they are among a version's latest.

    Bots play faster than we can review.
    """
    backlog = OwedAnalysis.objects.filter(kind=analysis.BACKLOG)
    started = timezone.now()
    versions = set(
        Pin.objects.filter(seat__match__in=backlog.values("match")).values_list("version", flat=True)
    )
    latest = {match for version in versions for match in _latest_of(version)}
    bots_only = Match.objects.filter(~_HAS_PERSON, owed_analyses__kind=analysis.BACKLOG)
    backlog.filter(match__in=bots_only, due_at__lte=started).exclude(match__in=latest).delete()


def take_due() -> str | None:
    """Claim and return the id of the next match to review, unless other work is waiting."""
    if not settings.MAKE_REVIEWS:
        return None
    queue_finished()
    if not OwedAnalysis.objects.filter(kind__in=_KINDS).exists() or _other_work_waits():
        return None
    return next((pk for kind in _KINDS for pk in analysis.take_due(kind, size=1)), None)


def make(match_id: str) -> None:
    queued = OwedAnalysis.objects.filter(match=UUID(match_id), kind__in=_KINDS)
    match = Match.objects.filter(pk__in=queued.values("match")).first()
    if match is None:
        return
    if _reviewed().filter(match=match).exists():
        queued.delete()
    elif queued.filter(kind=analysis.REVIEW).exists() or _is_reviewed_unasked(match):
        try:
            _store(match, _compute(match, queued))
        except (thinking.StoppingError, BrokenProcessPool):
            queued.update(due_at=timezone.now())
    else:
        queued.filter(kind=analysis.BACKLOG).delete()
        drop_outdated()


def _compute(match: Match, queued: QuerySet[OwedAnalysis]) -> MatchReview | None:
    def extend_claim() -> None:
        """Extend the claim on the match under review.

        In plain Python, reviewing a long match can outlast the time that the queue allows.
        """
        now = timezone.now()
        running_out = queued.filter(due_at__range=(now, now + analysis.TIME_TO_RUN / 2))
        if running_out.exists():
            running_out.update(due_at=now + analysis.TIME_TO_RUN)

    try:
        reviewing = thinking.bulk.submit(review_match, record_of_match(match), None, _is_played_to_win(match))
        return thinking.wait_for(reviewing, extend_claim)
    except (thinking.StoppingError, BrokenProcessPool):
        raise
    except Exception:
        logger.exception("Could not review match %s.", match.pk)
        return None


@transaction.atomic
def _store(match: Match, document: MatchReview | None) -> None:
    review = Review(match=match)
    if document:
        review.document = document
        rows = [
            SeatReview(seat=seat, summary=_seat_summary(document, seat.index), rough=document["rough"])
            for seat in match.seats.all()
        ]
        SeatReview.objects.bulk_create(rows, ignore_conflicts=True)
    Review.objects.update_or_create(match=match, defaults={"packed": review.packed})
    for kind in _KINDS:
        analysis.finish(kind, [match.pk])


def _seat_summary(document: MatchReview, seat: int) -> SeatSummary:
    """Return the seat's summary, with its costliest mistakes of every type of decision."""
    mistakes = costliest_first(each for each in document["decisions"] if each["seat"] == seat)
    costliest = worst_of_each_kind(mistakes, COSTLIEST, lambda decision: decision)
    return {**document["seats"][seat], "costliest": costliest}


def _check_reviewable(match: Match) -> None:
    if match.kind == Match.Kind.PAPER:
        raise NoReviewError("A paper match has no cards, so it has no review.", code="paper_match")
    if match.status != Match.Status.FINISHED:
        raise ConflictError(
            f"This match is {match.status}; only a finished one has a review.", code="not_finished"
        )
    if not match.is_sealed:
        check_cards_may_show(match)


def _own_part(match: Match, review: MatchReview) -> MatchReview:
    """Return only the host's part of the review, since others' decisions show their cards."""
    own = set(match.seats.filter(player=match.created_by_id).values_list("index", flat=True))
    return {
        **review,
        "seats": [summary for summary in review["seats"] if summary["seat"] in own],
        "decisions": [decision for decision in review["decisions"] if decision["seat"] in own],
    }


def _is_coming(match: Match) -> bool:
    if match.ended_at and match.ended_at > _swept_until() and _is_reviewed_unasked(match):
        return True
    return OwedAnalysis.objects.filter(match=match, kind__in=_KINDS).exists()


def _is_reviewed_unasked(match: Match) -> bool:
    versions = Pin.objects.filter(seat__match=match).values_list("version", flat=True)
    return _has_person(match) or any(match.pk in _latest_of(version) for version in set(versions))


def _is_played_to_win(match: Match) -> bool:
    """Return whether it is a person's friendly match. A bot's practice is judged by points."""
    return match.is_friendly and _has_person(match)


def _has_person(match: Match) -> bool:
    return Match.objects.filter(_HAS_PERSON, pk=match.pk).exists()


def _latest_of(version: int) -> list[UUID]:
    pins = Pin.objects.filter(version=version, seat__borrowed=False)
    played = _finished().filter(pk__in=pins.values("seat__match"))
    return list(played.order_by("-ended_at").values_list("pk", flat=True)[:LATEST_PER_VERSION])


def _other_work_waits() -> bool:
    luck_waits = settings.MEASURE_LUCK and OwedAnalysis.objects.filter(kind=analysis.LUCK).exists()
    return (luck_waits or analysis.play_is_waiting()) and not analysis.review_is_overdue()


def _finished() -> QuerySet[Match]:
    return Match.objects.filter(status=Match.Status.FINISHED, kind=Match.Kind.PLAYED, pruned_at=None)


def _reviewed() -> QuerySet[Review]:
    return Review.objects.filter(~Q(packed=b""))


def _swept_until() -> datetime:
    return ReviewMark.objects.values_list("ended_at", flat=True).first() or _THE_BEGINNING
