"""Reading a contest's zip of submissions, and ranking its matches as the server does."""

import json
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bots.house.choosing import HOUSE_PLAYERS
from bots.sandbox import bundles, limits
from games.rules.errors import OptionError
from games.rules.ruleset import Rules
from tournaments.standings.ranking.adjusted import STAND_IN, adjusted_estimates, score_by
from tournaments.standings.ranking.order import Method, Standing
from tournaments.standings.ranking.sums import ALL_VERSIONS, Contestant, Line, Sums, add_up, margins_among
from tournaments.standings.ranking.unplayed import fill_arena

_FORMATS = (1, 2)
"""The formats that can be read. In format 1, standings made no allowance for matches that a bot missed."""


class ContestFileError(Exception):
    """The file is unreadable or invalid. The message says why."""


@dataclass(frozen=True)
class Seat:
    player_id: int
    player: str | None
    version: int | None
    """The bot's version number, or None for a house bot."""
    benched: bool
    counts: bool
    """Whether the seat counts in the standings. It does not if the stand-in was only filling the table."""
    fault_points: int
    luck: float | None


@dataclass(frozen=True)
class Played:
    match: str
    sitting: int
    table: int
    seed: str
    totals: list[int]
    seats: list[Seat]


@dataclass(frozen=True)
class Placed:
    rank: int | None
    player_id: int
    player: str
    withdrawn: bool
    score: float | None
    total: float


class ContestFile:
    def __init__(self, path: Path) -> None:
        try:
            with zipfile.ZipFile(path) as archive:
                self._read(archive, json.loads(archive.read("contest.json")))
        except OSError as error:
            raise ContestFileError(f"Cannot read it: {error.strerror}.") from error
        except (zipfile.BadZipFile, zlib.error, LookupError, TypeError, ValueError, OptionError) as error:
            raise ContestFileError(
                f"It is not a contest's zip of submissions, or is damaged: {error}"
            ) from error

    def _read(self, archive: zipfile.ZipFile, contest: dict[str, Any]) -> None:
        if contest["sgtmajor_contest"] not in _FORMATS:
            raise ContestFileError("It was made by a newer sgtmajor. Upgrade, then run it.")
        self.name, self.runner, self.made_by = contest["name"], contest["runner"], contest["sgtmajor"]
        self.rules, self.think_ms = Rules.restore(contest["rules"]), int(contest["think_ms"])
        self.is_duplicate, ranking = contest["deals"] == "duplicate", contest["ranking"]
        self.method = Method(
            self.rules.sign,
            ranking == "placing",
            contest["tie_breaks"],
            adjusted=ranking == "adjusted",
            as_recorded=contest["sgtmajor_contest"] == 1,
        )
        self.standings = [Placed(**row) for row in contest["standings"]]
        self.matches = [
            Played(**match | {"seats": [Seat(**seat) for seat in match["seats"]]})
            for match in contest["matches"]
        ]
        self._bundles = {
            (each["player_id"], each["version"]): _bundle(archive, each) for each in contest["submissions"]
        }
        for handle in {seat.player for match in self.matches for seat in match.seats if seat.version is None}:
            if reason := HOUSE_PLAYERS[str(handle)].unavailable():
                raise ContestFileError(reason)

    def players_of(self, match: Played) -> list[bundles.Bundle | str | None] | None:
        """Return a match's players for the sandbox, or None if one is remote or its code was erased."""
        players: list[bundles.Bundle | str | None] = []
        for seat in match.seats:
            if seat.version is None:
                players.append(seat.player)
            elif seat.benched:
                players.append(None)
            elif bundle := self._bundles.get((seat.player_id, seat.version)):
                players.append(bundle)
            else:
                return None
        return players

    def rank(self, matches: Sequence[Played]) -> list[Standing]:
        lines = [
            Line(
                seat.player_id if seat.counts else STAND_IN,
                ALL_VERSIONS,
                match.sitting,
                table,
                points,
                self.rules.round_limit,
                seat.fault_points,
                seat.luck,
                seed=match.seed if self.is_duplicate else "",
            )
            for table, match in enumerate(matches, start=1)
            for seat, points in zip(match.seats, match.totals, strict=True)
        ]
        counted, method = [line for line in lines if line.player != STAND_IN], self.method
        sums, standings = add_up(counted, sign=method.sign), []
        if not method.as_recorded:
            sums = fill_arena(sums, sign=method.sign)
        for row in self.standings:
            who = Contestant(row.player_id)
            standings.append(method.standing(who, sums.get(who, Sums())))
            standings[-1].withdrawn = row.withdrawn
        if method.adjusted:
            field = {row.player_id for row in self.standings if not row.withdrawn}
            score_by(adjusted_estimates(lines, field), standings, method.sign)
        return method.order(
            standings,
            lambda level: margins_among(
                [line for line in counted if line.player in level], (), sign=method.sign
            ),
        )


def _bundle(archive: zipfile.ZipFile, submission: dict[str, Any]) -> bundles.Bundle:
    with archive.open(submission["file"]) as file:
        bundle = bundles.from_upload(submission["file"], file.read(limits.UPLOAD_BYTES + 1))
    if bundle.digest != submission["hash"]:
        raise ContestFileError(f"{submission['file']} is not the file that played: its hash differs.")
    return bundle
