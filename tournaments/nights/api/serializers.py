"""Sittings, tables and their scores, as the API shows them."""

from rest_framework import serializers

from games.accounts.api.serializers import PlayerSerializer
from games.paper.api.scorecards import ScorecardSerializer
from games.play.api.documents import numbers
from games.web.rest.serializers import Document
from tournaments.events.models.sitting import Sitting
from tournaments.nights.models.report import Report
from tournaments.nights.queries.tables import Progress

_PROGRESS = [progress.value for progress in Progress]


class EntrantSerializer(Document):
    entry = serializers.IntegerField()
    player_id = serializers.IntegerField()
    player = serializers.CharField(allow_null=True)
    name = serializers.CharField()
    number = serializers.IntegerField(
        read_only=True, allow_null=True, help_text="The club number; null to strangers."
    )
    shown_name = serializers.CharField(read_only=True, help_text="The name, with the number if it is shared.")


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
    end_reason = serializers.CharField(help_text="Why it was abandoned.")
    revision = serializers.IntegerField(help_text="Send it with any scores.")
    rounds = serializers.IntegerField(allow_null=True, help_text="The table's length, over all its matches.")
    players = EntrantSerializer(many=True, help_text="Leftwards from the first dealer.")
    matches = TableMatchSerializer(many=True)
    disputed = serializers.BooleanField(help_text="One of its matches is disputed.")


class RecordedSwapSerializer(Document):
    first = EntrantSerializer()
    second = EntrantSerializer()
    reason = serializers.CharField()
    author = PlayerSerializer()
    created_at = serializers.DateTimeField()


class SittingSerializer(Document):
    number = serializers.IntegerField()
    status = serializers.ChoiceField(["draft", "playing", "reported"])
    published_at = serializers.DateTimeField(allow_null=True)
    tables = TableSerializer(many=True)
    byes = EntrantSerializer(many=True)
    early_byes = EntrantSerializer(
        many=True, help_text="In a draft, byes who have sat out more of the season than someone seated."
    )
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
    reason = serializers.CharField()
    confirmed_by = PlayerSerializer(allow_null=True)
    created_at = serializers.DateTimeField()
    disputed = serializers.BooleanField(help_text="Its author objects to the report before it.")
    current = serializers.BooleanField(
        help_text="It is the latest report of its match, the only one that can count."
    )
