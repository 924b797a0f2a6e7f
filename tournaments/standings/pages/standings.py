"""The standings' part of a tournament's or a season's page."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

from django.http import HttpRequest
from django.template.defaultfilters import pluralize

from games.accounts.authentication import viewer
from games.accounts.models import Player
from games.web import revisions
from games.web.pages import Page, origin_of, paginate
from games.web.refusals import InvalidError
from tournaments.clubs.names import name_key
from tournaments.events.models.event import Deals, Ranking
from tournaments.events.queries.seasons import SeasonInfo
from tournaments.events.queries.tournaments import TournamentInfo
from tournaments.standings.pages import charts
from tournaments.standings.pages.sharing import brief_rows, final_note, picture_of, route_of
from tournaments.standings.queries import visible
from tournaments.standings.queries.events import Standings
from tournaments.standings.queries.progress import Progress, Step
from tournaments.standings.queries.rows import Row
from tournaments.standings.ranking.order import PLACES

_BOTS = {Player.Kind.BOT, Player.Kind.HOUSE}
_ROWS_IN_A_SUMMARY = 3
_PLAYERS_ON_A_PAGE, _NIGHTS_ON_A_PAGE = 50, 12


class _Shareable(NamedTuple):
    lines: list[str]
    note: str = ""
    picture_version: str = ""
    """A checksum of the picture, so that a chat fetches it again. It is empty if there is no picture."""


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
        self.origin = origin_of(request)
        self.address = f"{self.origin}/{self.route}"

    @cached_property
    def cache_key(self) -> str:
        """Return a key that two requests share only if they are shown the same standings."""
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
    def players_page(self) -> Page[Row]:
        """Return the rows to show. Only a season's rows are split into pages."""
        if isinstance(self.event, SeasonInfo):
            return paginate(self._request, self.results, _PLAYERS_ON_A_PAGE, "players")
        return Page(self.results, None, None)

    @cached_property
    def _progress(self) -> Progress:
        shown = Standings(self.players_page.results, self.results.method)
        return visible.progress_for(self._rights, self.event.model, None if self.by_version else shown)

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
        shown = {row.who for row in self.players_page.results}
        bars = zip(self.results, charts.interval_bars(self.results), strict=True)
        return [(row, bar) for row, bar in bars if row.who in shown]

    @property
    def ticks(self) -> list[tuple[float, float, str]]:
        return charts.interval_ticks(self.results)

    @cached_property
    def shows(self) -> dict[str, bool]:
        """Return which optional columns and notes appear. A column that would hold only zeros is left out."""
        names = ("bye_points", "missed_points", "penalties", "luck_measured", "faults")
        shows = {name: any(round(getattr(row.sums, name), PLACES) for row in self.results) for name in names}
        shows["luck_measured"] = shows["luck_measured"] and self._has_fresh_deals()
        # A season's columns of nights need the room that the intervals would take.
        of_bots = any(row.interval and row.player.kind in _BOTS for row in self.results)
        return shows | {"interval": of_bots and not self.nights}

    def _has_fresh_deals(self) -> bool:
        """Return whether any luck was measured. Duplicate deals have none to measure."""
        if isinstance(self.event, TournamentInfo):
            return not self.event.model.is_duplicate
        return self.event.model.tournaments.filter(deals=Deals.FRESH).exists()

    @property
    def marks_close_calls(self) -> bool:
        """Return whether the page says which leads are clear.

        It says so only of the figure that decides the places.
        """
        is_plain_total = self.ranking == Ranking.POINTS and not self.shows["luck_measured"]
        return self.ranking == Ranking.ADJUSTED or (self.only_bots and is_plain_total)

    @cached_property
    def nights_page(self) -> Page[int]:
        """Return the indexes of the steps that get a column, latest first.

        Only a season of people has such columns.
        """
        count = (
            len(self._progress["steps"]) if isinstance(self.event, SeasonInfo) and not self.only_bots else 0
        )
        return paginate(self._request, range(count)[::-1], _NIGHTS_ON_A_PAGE, "nights")

    @cached_property
    def nights(self) -> list[Step]:
        return [self._progress["steps"][index] for index in self.nights_page.results]

    @cached_property
    def night_cells(self) -> dict[int, list[tuple[float | None, bool]]]:
        """Return what each night is worth and whether it counts, by player id."""
        return {
            each["player_id"]: [
                (each["nights"][index], each["counted"][index]) for index in self.nights_page.results
            ]
            for each in self._progress["series"]
        }

    @property
    def chart(self) -> charts.Chart | None:
        """Return a chart with a line for each player who has a score.

        Players who share a name get their numbers.
        """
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
    def _shareable(self) -> _Shareable:
        def make() -> _Shareable:
            rows = brief_rows(self.results)
            picture = picture_of(self.event.name, self.results, is_season=isinstance(self.event, SeasonInfo))
            return _Shareable(
                [f"{row.place or '–'}. {row.name} {row.figure}" for row in rows],
                final_note(rows),
                f"{crc32(repr(picture).encode()):08x}" if picture.lines and picture.can_be_drawn else "",
            )

        return _Shareable([]) if self.hidden else revisions.shared(self._request, make, "text", self._rights)

    @property
    def picture_path(self) -> str:
        version = self._shareable.picture_version
        return version and f"/{self.route}picture/?v={version}"

    @property
    def text(self) -> str:
        """Return the results as plain text for a group chat, or nothing before there are any results."""
        lines, note, _ = self._shareable
        return "\n".join(filter(None, [self.event.name, *lines, note, self.address])) if lines else ""

    @property
    def summary(self) -> str:
        """Return the leaders, or else the tournament's notice, for the preview of a link."""
        notice = self.event.notice if isinstance(self.event, TournamentInfo) else ""
        lines, note, _ = self._shareable
        return " · ".join(filter(None, [*lines[:_ROWS_IN_A_SUMMARY], note])) or notice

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
