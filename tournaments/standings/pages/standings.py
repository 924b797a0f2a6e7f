"""The standings' part of a tournament's or a season's page."""

from collections import Counter
from functools import cached_property

from django.http import HttpRequest
from django.template.defaultfilters import pluralize

from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.web import revisions
from games.web.pages import origin_of
from games.web.refusals import InvalidError
from tournaments.clubs.names import name_key
from tournaments.events.models.event import Deals, Ranking
from tournaments.events.queries.seasons import SeasonInfo
from tournaments.events.queries.tournaments import TournamentInfo
from tournaments.standings.pages import charts
from tournaments.standings.pages.sharing import brief_rows, route_of
from tournaments.standings.queries import visible
from tournaments.standings.queries.events import Standings
from tournaments.standings.queries.progress import Progress, Step
from tournaments.standings.queries.rows import Row
from tournaments.standings.ranking.order import PLACES

_BOTS = {Player.Kind.BOT, Player.Kind.HOUSE}
_ROWS_IN_A_SUMMARY = 3


class StandingsPanel:
    """What standings/parts/standings.html and sharing.html show.

    Nothing is read until a template asks for it, so a cached fragment costs no queries.
    """

    def __init__(self, request: HttpRequest, event: TournamentInfo | SeasonInfo) -> None:
        by = request.GET.get("by") or "bot"
        if by not in ("bot", "version"):
            raise InvalidError(f'"{by}" is not a valid choice.', code="invalid_choice", attr="by")
        self._request, self._viewer = request, viewer(request)
        self.event = event
        self.by_version = by == "version"
        self.hidden = isinstance(event, TournamentInfo) and not event.sees_results
        self.ranking = event.ranking
        self.tie_breaks = event.tie_breaks
        self.route = route_of(event)
        self.address = f"{origin_of(request)}/{self.route}"

    @cached_property
    def cache_key(self) -> str:
        """A key that two requests share only if they are shown the same standings."""
        return revisions.key_for(self._request, "hidden" if self.hidden else self._rights)

    @cached_property
    def _rights(self) -> visible.Rights:
        event = self.event
        if isinstance(event, TournamentInfo) and event.is_inside:
            return visible.Rights(event.directing, is_inside=True)
        return visible.rights_of(self._viewer, event.model)

    @cached_property
    def results(self) -> Standings:
        return visible.standings_for(self._rights, self.event.model, by_version=self.by_version)

    @cached_property
    def _progress(self) -> Progress:
        return visible.progress_for(self._rights, self.event.model, None if self.by_version else self.results)

    @property
    def begun(self) -> bool:
        return not self.hidden and any(row.sums.sittings or row.sums.byes for row in self.results)

    @cached_property
    def only_bots(self) -> bool:
        return all(row.player.kind in _BOTS for row in self.results)

    @property
    def has_bots(self) -> bool:
        return any(row.player.kind == Player.Kind.BOT for row in self.results)

    @property
    def lowest_wins(self) -> bool:
        return self.results.method.sign < 0

    @property
    def rows(self) -> list[tuple[Row, charts.Bar | None]]:
        return list(zip(self.results, charts.interval_bars(self.results), strict=True))

    @property
    def ticks(self) -> list[tuple[float, float, str]]:
        return charts.interval_ticks(self.results)

    @cached_property
    def shows(self) -> dict[str, bool]:
        """Which optional columns and notes appear. One that would hold only zeros is left out."""
        names = ("bye_points", "missed_points", "penalties", "luck_measured", "faults")
        shows = {name: any(round(getattr(row.sums, name), PLACES) for row in self.results) for name in names}
        shows["luck_measured"] = shows["luck_measured"] and self._has_fresh_deals()
        # A season's columns of nights need the room that the intervals would take.
        return shows | {"interval": not self.nights and any(row.interval for row in self.results)}

    def _has_fresh_deals(self) -> bool:
        """Return whether any luck was measured. Duplicate deals have none to measure."""
        if isinstance(self.event, TournamentInfo):
            return not self.event.model.is_duplicate
        return self.event.model.tournaments.filter(deals=Deals.FRESH).exists()

    @property
    def marks_close_calls(self) -> bool:
        """Whether the page says which leads are clear, which it does only of the figure that gives places."""
        is_plain_total = self.ranking == Ranking.POINTS and not self.shows["luck_measured"]
        return self.ranking == Ranking.ADJUSTED or (self.only_bots and is_plain_total)

    @cached_property
    def nights(self) -> list[Step]:
        """The headings of a season's columns of nights. A season of bots has none."""
        return self._progress["steps"] if isinstance(self.event, SeasonInfo) and not self.only_bots else []

    @cached_property
    def night_cells(self) -> dict[int, list[tuple[float | None, bool]]]:
        """By player id, what each night is worth and whether it counts."""
        return {
            each["player_id"]: list(zip(each["nights"], each["counted"], strict=True))
            for each in self._progress["series"]
        }

    @property
    def chart(self) -> charts.Chart | None:
        """A line for each player who has a score. Players who share a name get their numbers."""
        if self.hidden:
            return None
        numbers = {row.player.pk: row.number for row in self.results if row.score is not None}
        series = self._progress["series"]
        names = Counter(name_key(each["name"]) for each in series)
        lines = [
            charts.ChartLine(
                each["name"],
                numbers[each["player_id"]] if names[name_key(each["name"])] > 1 else None,
                each["scores"],
            )
            for each in series
            if each["player_id"] in numbers
        ]
        return charts.progress_chart([step["number"] for step in self._progress["steps"]], lines)

    @cached_property
    def _text_lines(self) -> list[str]:
        def make() -> list[str]:
            return [f"{row.place or '–'}. {row.name} {row.figure}" for row in brief_rows(self.results)]

        return [] if self.hidden else revisions.shared(self._request, make, "text", self._rights)

    @property
    def text(self) -> str:
        """The results as plain text for a group chat, or nothing before there are any."""
        return "\n".join([self.event.name, *self._text_lines, self.address]) if self._text_lines else ""

    @property
    def summary(self) -> str:
        """The leaders, or else the tournament's notice, for the preview of a link."""
        notice = self.event.notice if isinstance(self.event, TournamentInfo) else ""
        return " · ".join(self._text_lines[:_ROWS_IN_A_SUMMARY]) or notice

    @property
    def how_it_is_ranked(self) -> str:
        return _explain_ranking(self.event, self.lowest_wins) if isinstance(self.event, SeasonInfo) else ""


def _explain_ranking(season: SeasonInfo, lowest_wins: bool) -> str:
    nights = f"best {season.best_of} night{pluralize(season.best_of)}" if season.best_of else "nights"
    if season.ranking == Ranking.PLACING:
        worth = "the average of" if season.best_of else "the sum of"
        text = (
            f"Players are ranked by their {nights} added up, and a night is worth {worth} their "
            "placing points at its tables: 2 for first, 1 for second or a bye, and 0 for last."
        )
    else:
        order = ", lowest first" if lowest_wins else ""
        text = f"Players are ranked by the points of their {nights} added up{order}."
    if season.finished:
        text += " The season is over, so its standings and its champion stay."
    if season.minimum_attendance > 1:
        text += f" Anyone who has played fewer than {season.minimum_attendance} nights has no rank yet."
    return text
