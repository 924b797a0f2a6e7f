"""Reading friendly paper matches: their scores, and who keeps them."""

from uuid import UUID

from django.db.models import QuerySet
from django.utils.crypto import constant_time_compare

from games.accounts.models import Player
from games.accounts.services.keys import Key
from games.paper.models import FriendlyPad
from games.paper.scorecards import ScorecardDocument, checked, scorecard_document
from games.play.models.match import Match
from games.play.queries.matches import get_match
from games.rules.paper import PaperMatch, PaperRound
from games.rules.ruleset import Rules
from games.web.refusals import NotFoundError


class FriendlyScores(ScorecardDocument):
    """A friendly match's scorecard. `key` and `shared_with` are empty unless the viewer keeps its score."""

    id: UUID
    status: str
    revision: int
    rules: Rules
    players: list[Player]
    key: str | None
    shared_with: list[Player]
    erased_rounds: int


def get_friendly(viewer: Player | None, match_id: UUID) -> Match:
    match = get_match(viewer, match_id)
    if match.kind != Match.Kind.PAPER or match.ranked:
        raise NotFoundError
    return match


def get_shared_friendly(match_id: UUID, key: str) -> Match:
    """Return a friendly match, if `key` is the secret in its current sharing link."""
    match = Match.objects.filter(pk=match_id, kind=Match.Kind.PAPER, ranked=False).first()
    if not is_current_key(match_id, key) or match is None:
        raise NotFoundError
    return match


def friendly_scores(viewer: Player | None, match: Match) -> FriendlyScores:
    paper, erased = stored_scores(match), erased_scores(match)
    may_share = viewer is not None and keeps_score(match, viewer)
    return {
        **scorecard_document(paper, checked(paper, match.rules)),
        "id": match.pk,
        "status": match.status,
        "revision": match.version,
        "rules": match.rules,
        "players": players_of(match),
        "key": sharing_key(match.pk) if may_share else None,
        "shared_with": list(keepers_of(match)) if may_share else [],
        "erased_rounds": len(erased.rounds) if erased else 0,
    }


def players_of(match: Match) -> list[Player]:
    return [seat.player for seat in match.seats.select_related("player") if seat.player]


def stored_scores(match: Match) -> PaperMatch:
    rounds = [
        PaperRound(row.tricks_won or [], row.trump or None, row.bids, row.meez) for row in match.rounds.all()
    ]
    finished = match.status == Match.Status.FINISHED
    if finished and not rounds:
        return PaperMatch(match.first_dealer, totals=match.totals, rounds_played=match.round_number or None)
    over = checked(PaperMatch(match.first_dealer, rounds), match.rules).finished
    return PaperMatch(match.first_dealer, rounds, ended_early=finished and not over)


def erased_scores(match: Match) -> PaperMatch | None:
    """Return the scores as they were before rounds were last removed, or None.

    Adding a round clears this backup.
    """
    erased = FriendlyPad.objects.filter(match=match).values_list("erased", flat=True).first()
    return PaperMatch.restore(erased) if erased else None


def sharing_key(match_id: UUID) -> str:
    """Return the secret in the link that shares a friendly match's pad."""
    revocations = FriendlyPad.objects.filter(match=match_id).values_list("revocations", flat=True).first()
    return Key("friendly pad").sign(f"{match_id} {revocations}" if revocations else str(match_id)).hex()[:32]


def is_current_key(match_id: UUID, key: str) -> bool:
    return constant_time_compare(key, sharing_key(match_id))


def keepers_of(match: Match) -> QuerySet[Player]:
    """Return the players who joined a match's score pad by its link."""
    joined = FriendlyPad.keepers.through.objects.filter(friendlypad=match.pk)
    return Player.objects.filter(pk__in=joined.values("player")).order_by("pk")


def keeps_score(match: Match, player: Player) -> bool:
    return hosts_or_plays(match, player) or FriendlyPad.objects.filter(match=match, keepers=player).exists()


def hosts_or_plays(match: Match, player: Player) -> bool:
    return match.created_by_id == player.pk or match.seats.filter(player=player).exists()
