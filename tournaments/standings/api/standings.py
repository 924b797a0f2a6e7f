"""Standings, as JSON and as spreadsheets."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from games.accounts.models import Player
from games.web.rest.serializers import Document, Query
from tournaments.events.api.fields import tie_breaks_field
from tournaments.events.models.event import Ranking
from tournaments.spreadsheets.api.downloads import download, wants_download
from tournaments.spreadsheets.formats import CSV_TYPE, XLSX_TYPE, Value, write_csv
from tournaments.standings.queries.events import Standings
from tournaments.standings.queries.rows import Row, Unranked
from tournaments.standings.ranking.order import PLACES, Method

_ADDED = (
    "place",
    "place_too_close_to_call",
    "owner",
    "fault_points",
    "provisional",
    "owner_name",
    "version_hash",
    "email",
    "missed_points",
    "unranked_because",
    "warning",
    "reference",
)
"""These columns were added after the first release. They come last, so that the others keep their places."""


class Number(serializers.FloatField):
    """A float that is rounded, and sent as an integer when it is whole."""

    def to_representation(self, value: float) -> Any:
        rounded = round(float(value), PLACES)
        return int(rounded) if rounded.is_integer() else rounded


def _count(name: str, help_text: str | None = None) -> serializers.IntegerField:
    return serializers.IntegerField(source=f"sums.{name}", help_text=help_text)


class RowSerializer(Document):
    rank = serializers.IntegerField(
        allow_null=True, help_text="Null if it has played nothing, does not qualify, or left an arena."
    )
    player_id = serializers.IntegerField(source="player.pk")
    player = serializers.CharField(source="player.handle", allow_null=True)
    name = serializers.CharField(source="player.name")
    matches = _count("matches")
    rounds = _count("rounds")
    points = _count("points", "The sum of its round scores. A match that stopped early counts whole cycles.")
    bye_points = Number(source="sums.bye_points")
    penalties = _count("penalties", "Signed: the ledger, and what a bot's faults cost it.")
    total = Number(source="sums.total", help_text="Points, bye points, missed points and penalties.")
    kind = serializers.ChoiceField(Player.Kind.values, source="player.kind")
    version = serializers.IntegerField(allow_null=True, help_text="With `by=version`, for a bot.")
    wins = _count("wins", "Tables won, shared wins included.")
    luck_measured = _count("luck_measured", "Matches whose luck is known. The rest count unadjusted.")
    interval = serializers.ListField(
        child=Number(), source="estimate.interval", allow_null=True, help_text="95%: low, then high."
    )
    too_close_to_call = serializers.BooleanField(
        source="too_close", help_text="Between this row and the next."
    )
    place = serializers.IntegerField(
        allow_null=True,
        help_text="The rank among entrants, without fillers; on the ladder, among settled ratings.",
    )
    place_too_close_to_call = serializers.BooleanField(
        source="place_too_close", help_text="Between this row and the next that has a place."
    )
    owner = serializers.CharField(source="player.owner.handle", allow_null=True, help_text="Of a bot.")
    fault_points = serializers.IntegerField(
        help_text="The part of `penalties` that the stand-in's rounds cost."
    )


class StandingSerializer(RowSerializer):
    adjusted_per_round = Number(
        source="estimate.value", allow_null=True, help_text="Points per round, less luck, with faults."
    )
    score = Number(
        allow_null=True,
        help_text="What the rank goes by: the total, placing points, or adjusted points a round. "
        "Null for whoever has played nothing.",
    )
    missed_points = Number(
        source="sums.missed_points",
        help_text="For what it did not play: 0, or the average of those who did where that is worse.",
    )
    unranked_because = serializers.ChoiceField([each.value for each in Unranked], allow_null=True)
    placing_points = Number(source="sums.placing_points")
    tournaments = _count("tournaments", "Those attended.")
    sittings = _count("sittings")
    byes = _count("byes")
    number = serializers.IntegerField(allow_null=True, help_text="The club number; for a bot, its owner's.")
    filler = serializers.BooleanField(help_text="A house bot that makes up the numbers.")
    withdrawn = serializers.BooleanField()
    tie_breaks = serializers.DictField(child=Number(), help_text="The value of each one in force.")
    owner_name = serializers.CharField(source="player.owner.name", allow_null=True)
    version_hash = serializers.CharField(
        allow_null=True, help_text="Of the last uploaded version that played."
    )
    email = serializers.CharField(allow_null=True, help_text="A bot's owner's, for directors alone.")
    reference = serializers.CharField(allow_null=True, help_text="A bot's owner's, for directors alone.")
    warning = serializers.CharField(
        allow_null=True, help_text="For directors alone: that a contest could not freeze this bot's code."
    )


class WholeListSerializer(Document):
    next = serializers.CharField(allow_null=True, help_text="Always null: every row is here.")


class StandingsSerializer(WholeListSerializer):
    results = StandingSerializer(many=True)
    ranking = serializers.ChoiceField(Ranking.values)
    lowest_wins = serializers.BooleanField(help_text="Of points. Placing points always run upwards.")
    tie_breaks = tie_breaks_field()
    finalists = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="The ids of the players whom a final put in the first places.",
    )


class StepSerializer(Document):
    number = serializers.IntegerField(help_text="Of the sitting, or of the tournament within its season.")
    label = serializers.CharField()  # type: ignore[assignment]
    tournament = serializers.IntegerField(required=False, allow_null=True, help_text="In a season.")
    missed_points = serializers.FloatField(required=False, help_text="In a season, what missing it gives.")


class NamedSerializer(Document):
    player_id = serializers.IntegerField()
    player = serializers.CharField(allow_null=True)
    name = serializers.CharField()


class SeriesSerializer(NamedSerializer):
    totals = serializers.ListField(child=serializers.FloatField(), help_text="After each step.")
    scores = serializers.ListField(
        child=serializers.FloatField(), help_text="After each step, the points or placing points that count."
    )
    nights = serializers.ListField(
        child=serializers.FloatField(allow_null=True),
        required=False,
        help_text="In a season, what each step is worth.",
    )
    counted = serializers.ListField(
        child=serializers.BooleanField(), required=False, help_text="In a season, whether each step counts."
    )


class ProgressSerializer(Document):
    steps = StepSerializer(many=True)
    series = SeriesSerializer(many=True, help_text="In the order of the standings.")


class StandingsQuery(Query):
    by = serializers.ChoiceField(["bot", "version"], default="bot", help_text="A row for each.")
    columns = serializers.ChoiceField(
        ["all", "brief"],
        required=False,
        help_text="`brief` cuts a download of standings to what members care about.",
    )


def json_or_file(document: type[Document]) -> dict[Any, Any]:
    files = {(200, CSV_TYPE): OpenApiTypes.STR, (200, XLSX_TYPE): OpenApiTypes.BINARY}
    return {(200, "application/json"): document, **files}


standings_route = extend_schema(parameters=[StandingsQuery], responses=json_or_file(StandingsSerializer))
picture_route = extend_schema(responses={(200, "image/png"): OpenApiTypes.BINARY})


def by_version(request: Request) -> bool:
    return bool(StandingsQuery.read(request.query_params)["by"] == "version")


def standings_csv(standings: Standings) -> bytes:
    return write_csv(*as_spreadsheet(StandingSerializer, standings, standings.method.tie_breaks))


def show_standings(request: Request, standings: Standings, *, name: str) -> HttpResponseBase:
    method = standings.method
    if wants_download(request) and StandingsQuery.read(request.query_params).get("columns") == "brief":
        return download(request, *_brief_spreadsheet(standings), name=name, title="Results")
    if wants_download(request):
        header, rows = as_spreadsheet(StandingSerializer, standings, method.tie_breaks)
        return download(request, header, rows, name=name, title="Standings")
    return Response(
        {
            "results": StandingSerializer(standings, many=True).data,
            "next": None,
            "ranking": _ranking(method),
            "lowest_wins": method.sign < 0,
            "tie_breaks": method.tie_breaks,
            "finalists": standings.finalists,
        }
    )


def _brief_spreadsheet(standings: Standings) -> tuple[list[str], list[list[Value]]]:
    columns = {
        "Place": "place",
        "Name": "name",
        "Number": "number",
        "Nights": "tournaments",
        "Sittings": "sittings",
    }
    columns |= {"Tables won": "wins", "Points": "total"}
    if standings.method.by_placing:
        columns["Placing points"] = "score"
    rows = StandingSerializer(
        [row for row in standings if row.score is not None and not row.filler], many=True
    ).data
    return list(columns), [[row[name] for name in columns.values()] for row in rows]


def _ranking(method: Method) -> Ranking:
    if method.adjusted:
        return Ranking.ADJUSTED
    return Ranking.PLACING if method.by_placing else Ranking.POINTS


def as_spreadsheet(
    document: type[RowSerializer], rows: list[Row], tie_breaks: Sequence[str] = ()
) -> tuple[list[str], list[list[Value]]]:
    """Return the JSON's fields as a header and rows.

    Each tie-break and each value of the interval gets its own column.
    """
    fields = document().get_fields()
    plain = [name for name in fields if name not in ("interval", "tie_breaks", *_ADDED)]
    added = [name for name in _ADDED if name in fields]
    header = [*plain, "interval_low", "interval_high", *(f"tie_break_{name}" for name in tie_breaks), *added]
    return header, [
        [
            *(_cell(row[name]) for name in plain),
            *(row["interval"] or (None, None)),
            *(row["tie_breaks"][name] for name in tie_breaks),
            *(_cell(row[name]) for name in added),
        ]
        for row in document(rows, many=True).data
    ]


def _cell(value: Value) -> Value:
    return ("yes" if value else "no") if isinstance(value, bool) else value
