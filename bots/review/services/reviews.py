"""Which matches are owed a review, and making it. Reviews go one at a time, behind play and luck."""

import logging
from concurrent.futures.process import BrokenProcessPool
from datetime import UTC, datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from bots.kinds import thinking
from bots.review.evaluation.match import MatchReview, observation_at, review_match
from bots.review.evaluation.values import Value, values_on_offer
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
"""A match is dated just before it commits, so the sweep stays this far behind, or it might pass one by."""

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
    """None while it is on its way. If it will not come unasked, a refusal says why."""
    _check_reviewable(match)
    is_coming = _is_coming(match)  # Asked first, since a review that is stored meanwhile is no longer coming.
    review = Review.objects.filter(match=match).first()
    if review and (document := review.document):
        return document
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
    """Put a match among those that somebody is waiting for, unless its review is ready."""
    _check_reviewable(match)
    if not settings.MAKE_REVIEWS or _reviewed().filter(match=match).exists():
        return review_of(match)
    if not analysis.owed(analysis.REVIEW, [match.pk]).exists():
        record_of_match(match)  # It refuses if there is nothing to review.
        limits.spend("review requests", by)
        analysis.owe(analysis.REVIEW, [match.pk])
    return None


def worth_of(match: Match, round_number: int, move: int, choice: list[str], *, by: Player | str) -> Value:
    """What a choice that the review did not weigh would have been worth. `by` may be an address."""
    _check_reviewable(match)
    limits.spend("second tries", by)
    observation = observation_at(record_of_match(match), round_number, move)
    if observation is None:
        raise InvalidError("The match has no such move.", code="no_such_move", attr="move")
    try:
        decision = Decision(observation["seat"], **observation["decision"])
        choice = check_choice(decision, choice, observation["hand"])
    except ChoiceError as error:
        raise InvalidError(str(error), code="illegal_choice", attr="choice") from error
    for value in thinking.for_people.run(values_on_offer, observation, choice):
        if set(value["choice"]) == set(choice):
            return Value(choice=choice, worth=value["worth"])
    raise ConflictError("That move was forced, or is one that the review cannot judge.", code="not_judged")


def owe_finished() -> None:
    """Queue the matches of people and bots that ended since the sweep last looked, however long ago."""
    now, mark = timezone.now(), _mark()
    until = now - SETTLING
    ended = _finished().filter(_HAS_PERSON | _HAS_BOT, ended_at__gt=mark, ended_at__lte=until)
    if last := ended.order_by("ended_at").values_list("ended_at", flat=True)[_LOOKED_AT_ONCE:].first():
        until = last
    rows = ended.filter(ended_at__lte=until, review=None).annotate(has_person=_HAS_PERSON)
    found = list(rows.values_list("pk", "has_person", "ended_at"))
    if not found and not last and until - mark < timedelta(minutes=1):
        return  # An idle service need not write every second.
    fresh = {pk for pk, has_person, at in found if has_person and at and now - at < _FRESH_FOR}
    with transaction.atomic():
        analysis.owe(analysis.REVIEW, fresh)
        analysis.owe(analysis.BACKLOG, [pk for pk, *_ in found if pk not in fresh])
        ReviewMark.objects.update_or_create(pk=1, defaults={"ended_at": until})


def drop_outdated() -> None:
    """Bots can play faster than they are reviewed, and only each version's latest matches are owed."""
    backlog = OwedAnalysis.objects.filter(kind=analysis.BACKLOG)
    started = timezone.now()
    versions = set(
        Pin.objects.filter(seat__match__in=backlog.values("match")).values_list("version", flat=True)
    )
    latest = {match for version in versions for match in _latest_of(version)}
    bots_only = Match.objects.filter(~_HAS_PERSON, owed_analyses__kind=analysis.BACKLOG)
    backlog.filter(match__in=bots_only, due_at__lte=started).exclude(match__in=latest).delete()


def take_due() -> str | None:
    """The next match to review, if nothing else wants the processor."""
    if not settings.MAKE_REVIEWS:
        return None
    owe_finished()
    if not OwedAnalysis.objects.filter(kind__in=_KINDS).exists() or _other_work_waits():
        return None
    return next((pk for kind in _KINDS for pk in analysis.take_due(kind, size=1)), None)


def make(match_id: str) -> None:
    owed = OwedAnalysis.objects.filter(match=UUID(match_id), kind__in=_KINDS)
    match = Match.objects.filter(pk__in=owed.values("match")).first()
    if match is None:
        return
    if _reviewed().filter(match=match).exists():
        owed.delete()
    elif owed.filter(kind=analysis.REVIEW).exists() or _is_reviewed_unasked(match):
        try:
            _store(match, _worked_out(match, owed))
        except (thinking.StoppingError, BrokenProcessPool):
            owed.update(due_at=timezone.now())
    else:
        owed.filter(kind=analysis.BACKLOG).delete()
        drop_outdated()


def _worked_out(match: Match, owed: QuerySet[OwedAnalysis]) -> MatchReview | None:
    def keep_it() -> None:
        """A long match in plain Python can outlast the time that the queue allows."""
        now = timezone.now()
        running_out = owed.filter(due_at__range=(now, now + analysis.TIME_TO_RUN / 2))
        if running_out.exists():
            running_out.update(due_at=now + analysis.TIME_TO_RUN)

    try:
        return thinking.wait_for(thinking.bulk.submit(review_match, record_of_match(match)), keep_it)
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
            SeatReview(seat=seat, summary=document["seats"][seat.index], rough=document["rough"])
            for seat in match.seats.all()
        ]
        SeatReview.objects.bulk_create(rows, ignore_conflicts=True)
    Review.objects.update_or_create(match=match, defaults={"packed": review.packed})
    for kind in _KINDS:
        analysis.finish(kind, [match.pk])


def _check_reviewable(match: Match) -> None:
    if match.kind == Match.Kind.PAPER:
        raise NoReviewError("A paper match has no cards, so it has no review.", code="paper_match")
    if match.status != Match.Status.FINISHED:
        raise ConflictError(
            f"This match is {match.status}; only a finished one has a review.", code="not_finished"
        )
    check_cards_may_show(match)


def _is_coming(match: Match) -> bool:
    if match.ended_at and match.ended_at > _mark() and _is_reviewed_unasked(match):
        return True
    return OwedAnalysis.objects.filter(match=match, kind__in=_KINDS).exists()


def _is_reviewed_unasked(match: Match) -> bool:
    versions = Pin.objects.filter(seat__match=match).values_list("version", flat=True)
    has_person = Match.objects.filter(_HAS_PERSON, pk=match.pk).exists()
    return has_person or any(match.pk in _latest_of(version) for version in set(versions))


def _latest_of(version: int) -> list[UUID]:
    played = _finished().filter(pk__in=Pin.objects.filter(version=version).values("seat__match"))
    return list(played.order_by("-ended_at").values_list("pk", flat=True)[:LATEST_PER_VERSION])


def _other_work_waits() -> bool:
    luck_waits = settings.MEASURE_LUCK and OwedAnalysis.objects.filter(kind=analysis.LUCK).exists()
    return (luck_waits or analysis.play_is_waiting()) and not analysis.review_is_overdue()


def _finished() -> QuerySet[Match]:
    return Match.objects.filter(status=Match.Status.FINISHED, kind=Match.Kind.PLAYED, pruned_at=None)


def _reviewed() -> QuerySet[Review]:
    return Review.objects.filter(~Q(packed=b""))


def _mark() -> datetime:
    return ReviewMark.objects.values_list("ended_at", flat=True).first() or _THE_BEGINNING
