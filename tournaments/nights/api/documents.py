"""Sittings, tables and their scores, as the API shows them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from rest_framework import serializers

from games.accounts.api.serializers import PlayerSerializer
from games.paper.api.scorecards import ScorecardSerializer, scorecard_document
from games.play.api.documents import numbers
from games.rules.paper import PaperMatch, work_out
from games.web.rest.serializers import Document
from tournaments.clubs.api.fields import EntrantSerializer, TypedReasonField
from tournaments.events.models.entry import Entry
from tournaments.events.models.sitting import Place, Sitting
from tournaments.events.models.tournament import Tournament
from tournaments.nights.models.report import Report
from tournaments.nights.models.swap import Swap
from tournaments.nights.queries.tables import MatchState, Progress, TableState, tables_of
from tournaments.nights.services.sittings import fingerprint, present, seatings
from tournaments.seating.field import meetings, repeated_pairs

_PROGRESS = [progress.value for progress in Progress]


class TableMatchSerializer(Document):
    number = serializers.IntegerField()
    status = serializers.ChoiceField(_PROGRESS)
    entries = numbers(help_text="By seat. Online, a house bot holds any further seat.")
    rounds = serializers.IntegerField(allow_null=True, help_text="Null where a condition ends the match.")
    match = serializers.UUIDField(allow_null=True, help_text="Its id under `matches/`, once it has one.")
    totals = numbers(help_text="By seat.")
    entered_by = serializers.IntegerField(allow_null=True, help_text="The player id of its last author.")
    scorecard = ScorecardSerializer(allow_null=True, help_text="On paper; null online.")
    disputed = serializers.BooleanField(help_text="Its players disagree, so a director must settle it.")


class TableSerializer(Document):
    id = serializers.IntegerField()
    sitting = serializers.IntegerField()
    number = serializers.IntegerField()
    status = serializers.ChoiceField(_PROGRESS)
    end_reason = TypedReasonField(help_text="Why it was abandoned.")
    revision = serializers.IntegerField(help_text="Send it with any scores.")
    rounds = serializers.IntegerField(allow_null=True, help_text="The table's length, over all its matches.")
    players = EntrantSerializer(many=True, help_text="Leftwards from the first dealer.")
    matches = TableMatchSerializer(many=True)
    disputed = serializers.BooleanField(help_text="One of its matches is.")


class RecordedSwapSerializer(Document):
    first = EntrantSerializer()
    second = EntrantSerializer()
    reason = TypedReasonField()
    author = PlayerSerializer()
    created_at = serializers.DateTimeField()


class SittingSerializer(Document):
    number = serializers.IntegerField()
    status = serializers.ChoiceField(["draft", "playing", "reported"])
    published_at = serializers.DateTimeField(allow_null=True)
    tables = TableSerializer(many=True)
    byes = EntrantSerializer(many=True)
    unseated = EntrantSerializer(many=True, help_text="Of a draft: those who have checked in since.")
    repeats = serializers.ListField(child=numbers(), help_text="Pairs of entries who have met earlier.")
    fingerprint = serializers.CharField(help_text="It changes with the seating.")
    choices = serializers.DictField(
        help_text="The `method`, `spare` and `final_table` that it was drawn with."
    )
    decides = serializers.ChoiceField(Sitting.Decides.values, allow_null=True)
    swaps = RecordedSwapSerializer(many=True, help_text="Those made since it was published.")


class ReportSerializer(Document):
    revision = serializers.IntegerField()
    match = serializers.IntegerField()
    status = serializers.ChoiceField(Report.Status.values)
    entries = numbers()
    scorecard = ScorecardSerializer()
    author = PlayerSerializer()
    reason = TypedReasonField()
    confirmed_by = PlayerSerializer(allow_null=True)
    created_at = serializers.DateTimeField()
    disputed = serializers.BooleanField(help_text="With it, its author objected to the version before.")
    current = serializers.BooleanField(help_text="It is its match's latest. Only that one can count.")


def table_document(state: TableState) -> dict[str, Any]:
    lengths = [match.rules.rounds for match in state.matches]
    return {
        "id": state.table.pk,
        "sitting": state.table.sitting.number,
        "number": state.table.number,
        "status": state.progress,
        "end_reason": state.table.end_reason,
        "revision": state.revision,
        "rounds": sum(length or 0 for length in lengths) or None,
        "players": state.entries,
        "matches": [_match_document(state, match) for match in state.matches],
        "disputed": any(match.disputed for match in state.matches),
    }


def sitting_documents(tournament: Tournament, sittings: Sequence[Sitting]) -> Iterable[dict[str, Any]]:
    tables: defaultdict[int, list[TableState]] = defaultdict(list)
    for table in tables_of(tournament).filter(sitting__in=sittings):
        tables[table.sitting_id].append(TableState(tournament, table))
    byes: defaultdict[int, list[Entry]] = defaultdict(list)
    for place in Place.objects.filter(sitting__in=sittings, table=None).select_related("entry__player"):
        byes[place.sitting_id].append(place.entry)
    swaps = Swap.objects.filter(sitting__in=sittings).select_related(
        "first__player", "second__player", "author"
    )
    history = seatings(tournament)
    for sitting in sittings:
        met = meetings(seating for number, seating in history.items() if number < sitting.number)
        states, is_draft = tables[sitting.pk], sitting.published_at is None
        playing = any(state.is_outstanding for state in states)
        unseated = present(tournament).exclude(places__sitting=sitting).select_related("player")
        seated = [tuple(entry.pk for entry in state.entries) for state in states]
        yield {
            "number": sitting.number,
            "status": "draft" if is_draft else "playing" if playing else "reported",
            "published_at": sitting.published_at,
            "tables": [table_document(state) for state in states],
            "byes": byes[sitting.pk],
            "unseated": unseated if is_draft else [],
            "repeats": [pair for table in seated for pair in repeated_pairs(table, met)],
            "fingerprint": fingerprint(history.get(sitting.number), sitting),
            "choices": sitting.choices,
            "decides": sitting.decides or None,
            "swaps": [swap for swap in swaps if swap.sitting_id == sitting.pk],
        }


def report_document(state: TableState, report: Report) -> dict[str, Any]:
    played = state.match(report.match_number, report.positions)
    names = ("revision", "status", "author", "reason", "confirmed_by", "created_at", "disputed")
    return {name: getattr(report, name) for name in names} | {
        "match": report.match_number,
        "entries": _entry_ids(state, played),
        "scorecard": _scorecard(report.paper, played),
        "current": report == played.report,
    }


def _match_document(state: TableState, played: MatchState) -> dict[str, Any]:
    scorecard, totals = None, played.match.totals if played.match else [0, 0, 0]
    if state.tournament.kind == Tournament.Kind.PAPER:
        scorecard = _scorecard(played.report.paper if played.report else PaperMatch(), played)
        totals = scorecard["totals"]
    return {
        "number": played.number,
        "status": played.progress,
        "entries": _entry_ids(state, played),
        "rounds": played.rules.rounds,
        "match": played.match.pk if played.match else None,
        "totals": totals,
        "entered_by": played.report.author_id if played.report else None,
        "scorecard": scorecard,
        "disputed": played.disputed,
    }


def _entry_ids(state: TableState, played: MatchState) -> list[int]:
    return [state.entries[position].pk for position in played.positions]


def _scorecard(written: PaperMatch, played: MatchState) -> dict[str, Any]:
    return scorecard_document(written, work_out(written, played.rules, players=len(played.positions)))
