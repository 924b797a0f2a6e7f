"""Starting paper matches, writing their scores, and sharing a friendly match's pad."""

from collections.abc import Callable, Sequence

from django.db import transaction
from django.utils import timezone

from games.accounts.models import Player
from games.accounts.services import limits
from games.paper.models import FriendlyPad
from games.paper.queries import erased_scores, hosts_or_plays, is_current_key, keeps_score, stored_scores
from games.paper.scorecards import checked
from games.play.models.match import Match
from games.play.models.round import Round
from games.play.models.seat import Seat
from games.play.services import matches
from games.rules.paper import PaperMatch
from games.web.refusals import ConflictError, ForbiddenError, InvalidError

MOST_KEEPERS = 10


def create_paper_match(
    terms: matches.Terms, lineup: Sequence[Player], *, host: Player | None = None
) -> Match:
    match = Match.objects.create(
        kind=Match.Kind.PAPER,
        status=Match.Status.PLAYING,
        options=terms.rules.document,
        visibility=terms.visibility,
        ranked=terms.ranked,
        first_dealer=terms.first_dealer or 0,
        created_by=host,
        started_at=timezone.now(),
    )
    Seat.objects.bulk_create(
        Seat(match=match, index=index, player=player, accepted=True) for index, player in enumerate(lineup)
    )
    return match


def write(match: Match, paper: PaperMatch) -> None:
    """Replace a locked match's rounds and result with those of `paper`."""
    outcome = checked(paper, match.rules)
    match.rounds.all().delete()
    Round.objects.bulk_create(
        Round(
            match=match,
            number=number,
            bids=played.bids,
            meez=played.meez,
            **vars(result) | {"trump": result.trump or ""},
        )
        for number, (played, result) in enumerate(zip(paper.rounds, outcome.card.results, strict=True), 1)
    )
    match.first_dealer, match.totals, match.round_number = paper.first_dealer, outcome.totals, outcome.rounds
    match.status = Match.Status.FINISHED if outcome.finished else Match.Status.PLAYING
    match.ended_at = (match.ended_at or timezone.now()) if outcome.finished else None
    match.winners = outcome.winners
    match.version += 1
    match.save()


@transaction.atomic
def start_friendly(terms: matches.Terms, lineup: Sequence[Player | str], *, by: Player) -> Match:
    """Start a friendly paper match. A string in `lineup` is the name of someone with no account."""
    matches.check_room_to_host(by)
    limits.spend("new matches", by)
    players = [Player.objects.create(name=each) if isinstance(each, str) else each for each in lineup]
    if not all(player.is_human for player in players):
        raise InvalidError("Bots cannot sit at a real table.", code="not_a_person", attr="seats")
    matches.check_lineup(players)
    if terms.visibility == Match.Visibility.PUBLIC and any(each.handle and each != by for each in players):
        detail = "A paper match that names another account stays private, since they have not agreed to it."
        raise InvalidError(detail, code="must_be_private", attr="visibility")
    return create_paper_match(terms, players, host=by)


@transaction.atomic
def rewrite_friendly(
    match: Match, change: Callable[[PaperMatch], PaperMatch], *, revision: int, by: Player
) -> Match:
    """Apply `change` to a match's scores, unless they have changed since the caller saw `revision`."""
    match = _lock_friendly(match, by, keepers_too=True)
    if revision != match.version:
        detail = f"Someone else has just saved these scores, as version {match.version}. Look at them first."
        raise ConflictError(detail, code="stale_revision")
    old = stored_scores(match)
    new = change(old)
    write(match, new)
    if len(new.rounds) < len(old.rounds):
        FriendlyPad.objects.update_or_create(match=match, defaults={"erased": old.document()})
    elif len(new.rounds) > len(old.rounds):
        FriendlyPad.objects.filter(match=match).update(erased=None)
    return match


def restore_friendly(match: Match, *, revision: int, by: Player) -> Match:
    def earlier(_: PaperMatch) -> PaperMatch:
        if erased := erased_scores(match):
            return erased
        raise ConflictError("No rounds have been removed.", code="nothing_erased")

    return rewrite_friendly(match, earlier, revision=revision, by=by)


@transaction.atomic
def revoke_link(match: Match, *, by: Player, only: Player | None = None) -> None:
    """Replace a pad's link, and remove everyone who joined by a link, or `only` the given player."""
    match = matches.lock(match)
    if not hosts_or_plays(match, by):
        raise ForbiddenError("Only this match's host and players choose who shares it.", code="not_seated")
    pad, _ = FriendlyPad.objects.get_or_create(match=match)
    pad.revocations += 1
    pad.save(update_fields=["revocations"])
    if only:
        pad.keepers.remove(only)
    else:
        pad.keepers.clear()


@transaction.atomic
def join_friendly(match: Match, *, by: Player, key: str) -> None:
    """Let a player who has the match's sharing `key` see the friendly match and keep its score."""
    match = matches.lock(match)
    if not is_current_key(match.pk, key):
        raise ConflictError("This link has just been revoked. Ask for the new one.", code="link_revoked")
    if not keeps_score(match, by):
        pad, _ = FriendlyPad.objects.get_or_create(match=match)
        if pad.keepers.count() >= MOST_KEEPERS:
            raise ConflictError(f"A pad is shared with at most {MOST_KEEPERS} people.", code="pad_full")
        pad.keepers.add(by)


@transaction.atomic
def call_off_friendly(match: Match, *, by: Player) -> None:
    match = _lock_friendly(match, by)
    if match.has_ended:
        raise ConflictError("This match is finished. Correct its scores instead.", code="match_ended")
    matches.abandon(match, "Its players called it off.")


def _lock_friendly(match: Match, by: Player, *, keepers_too: bool = False) -> Match:
    match = matches.lock(match)
    if not (keeps_score if keepers_too else hosts_or_plays)(match, by):
        raise ForbiddenError("Only this match's host and players keep its score.", code="not_seated")
    if match.status == Match.Status.ABANDONED:
        raise ConflictError("This match was called off. Start another.", code="match_ended")
    return match
