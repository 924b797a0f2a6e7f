"""A night's tables and their scores."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.authentication import caller
from games.paper.api import scorecards
from games.paper.api.pads import revision_field
from games.rules.options import MOST_ROUNDS
from games.web.rest.serializers import Document, Query
from tournaments.clubs.api.fields import id_field, reason_field
from tournaments.events.models.sitting import Table
from tournaments.nights.api.base import NightViewSet
from tournaments.nights.api.serializers import (
    ReportSerializer,
    TableSerializer,
)
from tournaments.nights.queries.sittings import (
    describe_report,
    describe_table,
    get_table,
    list_tables,
    reports_of,
)
from tournaments.nights.services import abandoned_tables, online_tables, paper_scores


class TableQuery(Query):
    sitting = id_field(required=False, help_text="A sitting's number.")
    outstanding = serializers.BooleanField(default=False, help_text="Only those that are still unreported.")


class ConfirmationSerializer(Document):
    revision = revision_field()
    match = id_field(default=1, help_text="Its number at a table of four or five.")


class NextTableRoundSerializer(ConfirmationSerializer, scorecards.TableRoundSerializer):
    reason = reason_field(default="", help_text="Needed to carry on a match that has counted.")


class TableResultSerializer(ConfirmationSerializer, scorecards.PaperSerializer):
    rounds = serializers.ListField(
        child=scorecards.TableRoundSerializer(), max_length=MOST_ROUNDS, default=list
    )
    entries = serializers.ListField(
        child=id_field(), max_length=5, required=False, help_text="By seat, if they sat in another order."
    )
    reason = reason_field(default="", help_text="Needed to correct a result that has counted.")


class DisputeSerializer(ConfirmationSerializer):
    reason = reason_field(default="", help_text="What is wrong, for the director.")


class RestorationSerializer(ConfirmationSerializer):
    version = id_field(help_text="The `revision` of a line of `history/`.")
    reason = reason_field(default="", help_text="Needed to replace a result that has counted.")


class NoShowSerializer(Document):
    entry = id_field()


class AbandonSerializer(Document):
    remedy = serializers.ChoiceField(
        [each.value for each in abandoned_tables.Remedy],
        help_text="Count the rounds that were finished, start again, or count nothing.",
    )
    reason = reason_field()


class TableViewSet(NightViewSet):
    queryset = Table.objects.none()
    serializer_class = TableSerializer

    @extend_schema(parameters=[TableQuery])
    def list(self, request: Request, tournament_id: str) -> Response:
        """List the tables of every sitting."""
        states: Any = list_tables(self.event, **TableQuery.read(request.query_params))
        return self.show_page(
            describe_table(self.event, each) for each in self.paginate_queryset(states) or []
        )

    def retrieve(self, request: Request, tournament_id: str, pk: str) -> Response:
        """Get a table with its scores, and each match's next dealer, targets and debts."""
        return self._show(pk)

    @extend_schema(request=TableResultSerializer)
    @action(detail=True, methods=["put"])
    def result(self, request: Request, tournament_id: str, pk: str) -> Response:
        """Enter or correct one paper match, with its rounds so far or its totals.

        Sending neither clears the match's scores.
        """
        table, body = get_table(self.event, pk).table, TableResultSerializer.read(request.data)
        paper_scores.submit(
            self.tournament,
            table.pk,
            _submission(body),
            lambda old: scorecards.paper_of(body, first_dealer=old.first_dealer),
            by=caller(request),
        )
        return self._show(pk)

    @extend_schema(request=NextTableRoundSerializer)
    @action(detail=True, methods=["post"])
    def rounds(self, request: Request, tournament_id: str, pk: str) -> Response:
        """Add the next round of a paper match. Adding the last round reports the match."""
        table, body = get_table(self.event, pk).table, NextTableRoundSerializer.read(request.data)
        played = scorecards.round_of(body)
        paper_scores.submit(
            self.tournament,
            table.pk,
            _submission(body),
            lambda old: old.with_round(played),
            by=caller(request),
        )
        return self._show(pk)

    @extend_schema(request=ConfirmationSerializer)
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, tournament_id: str, pk: str) -> Response:
        """Agree to the scores that another player entered, which makes them count."""
        table, body = get_table(self.event, pk).table, ConfirmationSerializer.read(request.data)
        paper_scores.confirm(self.tournament, table.pk, _submission(body), by=caller(request))
        return self._show(pk)

    @extend_schema(request=DisputeSerializer)
    @action(detail=True, methods=["post"])
    def dispute(self, request: Request, tournament_id: str, pk: str) -> Response:
        """Object to the scores that another player entered.

        Sending different scores also counts as an objection.
        """
        table, body = get_table(self.event, pk).table, DisputeSerializer.read(request.data)
        paper_scores.dispute(self.tournament, table.pk, _submission(body), by=caller(request))
        return self._show(pk)

    @extend_schema(request=RestorationSerializer)
    @action(detail=True, methods=["post"])
    def restore(self, request: Request, tournament_id: str, pk: str) -> Response:
        """Enter an earlier report of a match's scores again. From a director, this settles a dispute."""
        table, body = get_table(self.event, pk).table, RestorationSerializer.read(request.data)
        paper_scores.restore(
            self.tournament, table.pk, _submission(body), body["version"], by=caller(request)
        )
        return self._show(pk)

    @extend_schema(responses=ReportSerializer(many=True))
    @action(detail=True, serializer_class=ReportSerializer)
    def history(self, request: Request, tournament_id: str, pk: str) -> Response:
        """List every report of a paper table's scores, oldest first, with its author and reason."""
        state = get_table(self.event, pk)
        page = self.paginate_queryset(reports_of(state)) or []
        return self.show_page(describe_report(self.event, state, report) for report in page)

    @extend_schema(request=NoShowSerializer)
    @action(detail=True, methods=["post"], url_path="no-show", url_name="no-show")
    def no_show(self, request: Request, tournament_id: str, pk: str) -> Response:
        """Have the stand-in play an absent player's seat at an online table, until they join."""
        table, body = get_table(self.event, pk).table, NoShowSerializer.read(request.data)
        online_tables.mark_no_show(self.tournament, table.pk, body["entry"], by=caller(request))
        return self._show(pk)

    @extend_schema(request=AbandonSerializer)
    @action(detail=True, methods=["post"])
    def abandon(self, request: Request, tournament_id: str, pk: str) -> Response:
        """Settle a table that cannot finish."""
        table, body = get_table(self.event, pk).table, AbandonSerializer.read(request.data)
        remedy = abandoned_tables.Remedy(body["remedy"])
        abandoned_tables.abandon_table(self.tournament, table.pk, remedy, body["reason"], by=caller(request))
        return self._show(pk)

    def _show(self, pk: str) -> Response:
        return self.show(describe_table(self.event, get_table(self.event, pk)))


def _submission(body: dict[str, Any]) -> paper_scores.Submission:
    return paper_scores.Submission(
        body["revision"], body["match"], body.get("entries"), body.get("reason", "")
    )
