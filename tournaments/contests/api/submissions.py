"""One zip of a contest, for its directors: the code that played, its faults, and what a rerun needs."""

import hashlib
import json
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib import metadata
from typing import IO, Any

from django.db.models import Exists, OuterRef

from bots.sandbox import bundles, runner
from bots.workshop.models.bot import Pin, Version
from bots.workshop.models.bundle import Bundle
from bots.workshop.models.log import Call
from games.play.models.match import Match
from games.play.models.seat import Fault, Seat
from tournaments.contests.queries.deadlines import submitted
from tournaments.contests.services.options import allowance_ms
from tournaments.events.models.result import Result
from tournaments.events.models.sitting import TableMatch
from tournaments.events.models.tournament import Tournament
from tournaments.spreadsheets.formats import Value, write_csv
from tournaments.standings.queries.events import Standings

FORMAT = 2
_README = """\
{name}

standings.csv    The standings, with each owner's club number and e-mail address.
submissions/     Each file that played, byte for byte, under its owner's handle.
submissions.csv  Each file's SHA-256, and the others that are identical to it.
faults.csv       Each turn that a bot failed, with its cause.
contest.json     The rules, allowance, runner version, seeds, seating and scores.

To play it all again and compare the standings: sgtmajor rerun THIS.zip

Identical submissions, apart from line endings and how they were zipped:
{identical}
"""
_FAULT_COLUMNS = {
    "bot": "seat__player__handle",
    "owner": "seat__player__owner__handle",
    "version": "seat__pin__version__number",
    "match": "seat__match",
    "match_version": "match_version",
    "round": "round_number",
    "cause": "cause",
    "detail": "detail",
}

Document = dict[str, Any]


def write_zip(file: IO[bytes], arena: Tournament, standings: Standings, standings_csv: bytes) -> None:
    """Write the zip. For a running arena it holds the matches that have counted so far."""
    chosen = Version.objects.filter(pk__in=[each.pk for each in submitted(arena)], bundle__isnull=False)
    versions = list(chosen.select_related("bot__player__owner").order_by("bot", "number"))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        paths, alike = {}, defaultdict(list)
        for version in versions:
            # Bundles are large, so only one is loaded at a time.
            bundle = Bundle.objects.get(pk=version.bundle_id or "").load()
            player = version.bot.player
            paths[version] = f"submissions/{player.owner}/{player}-v{version.number}.{bundle.format}"
            archive.writestr(paths[version], bundle.content)
            alike[_fingerprint(bundle)].append(version)
        groups = [group for group in alike.values() if len({version.bot_id for version in group}) > 1]
        identical = "\n".join(f"- {', '.join(paths[version] for version in group)}" for group in groups)
        archive.writestr("README.txt", _README.format(name=arena.name, identical=identical or "None."))
        archive.writestr("standings.csv", standings_csv)
        archive.writestr("submissions.csv", _submissions_csv(paths, groups))
        archive.writestr("faults.csv", write_csv([*_FAULT_COLUMNS, "traceback"], _faults(arena)))
        archive.writestr("contest.json", json.dumps(_contest(arena, standings, paths), indent=1))


def _fingerprint(bundle: bundles.Bundle) -> str:
    if bundle.format == bundles.WASM:
        return bundle.digest
    files = {path: content.replace(b"\r\n", b"\n").strip() for path, content in bundle.files().items()}
    return repr({path: hashlib.sha256(content).hexdigest() for path, content in files.items()})


def _submissions_csv(paths: dict[Version, str], groups: Sequence[Sequence[Version]]) -> bytes:
    group_of = {version: group for group in groups for version in group}
    rows: list[list[Value]] = []
    for version, path in paths.items():
        player = version.bot.player
        copies = dict.fromkeys(str(each.bot) for each in group_of.get(version, ()) if each.bot != version.bot)
        rows.append(
            [str(player), str(player.owner), version.number, version.bundle_id, path, " ".join(copies)]
        )
    return write_csv(["bot", "owner", "version", "version_hash", "file", "identical_to"], rows)


def _faults(arena: Tournament) -> Iterator[list[Value]]:
    ended = TableMatch.objects.filter(tournament=arena, collected=True).values("match")
    logged = Call.objects.filter(match__in=ended).exclude(traceback="")
    tracebacks = {
        (match, at): text for match, at, text in logged.values_list("match", "match_version", "traceback")
    }
    faults = Fault.objects.filter(seat__match__in=ended).order_by("seat__player", "pk")
    for bot, owner, version, match, at, *rest in faults.values_list(*_FAULT_COLUMNS.values()):
        yield [bot, owner, version, str(match), at, *rest, tracebacks.get((match, at))]


def _contest(arena: Tournament, standings: Standings, paths: dict[Version, str]) -> Document:
    metered = Seat.objects.filter(match__table_match__tournament=arena, pin__version__bundle__isnull=False)
    pins = Pin.objects.filter(seat__in=metered).exclude(runner="").order_by("release", "runner")
    # There are several if the site was upgraded during play.
    played_by = list(pins.values_list("release", "runner").distinct())
    releases, runners = zip(*played_by or [(metadata.version("sgtmajor"), runner.version())], strict=True)
    return {
        "sgtmajor_contest": FORMAT,
        "sgtmajor": " and ".join(dict.fromkeys(releases)),
        "runner": " and ".join(dict.fromkeys(runners)),
        "name": arena.name,
        "status": arena.status,
        "rules": arena.options,
        "think_ms": metered.values_list("move_ms", flat=True).first() or allowance_ms(arena.think_ms),
        "deals": arena.deals,
        "ranking": arena.ranking,
        "tie_breaks": arena.tie_breaks,
        "submissions": [
            {"player_id": version.bot_id, "version": version.number, "hash": version.bundle_id, "file": path}
            for version, path in paths.items()
        ],
        "standings": [
            {
                "rank": row.rank,
                "player_id": row.player.pk,
                "player": str(row.player),
                "withdrawn": row.withdrawn,
                "score": row.score,
                "total": row.sums.total,
            }
            for row in standings
        ],
        "matches": _matches(arena),
    }


def _matches(arena: Tournament) -> list[Document]:
    links = TableMatch.objects.filter(tournament=arena, collected=True, match__status=Match.Status.FINISHED)
    columns = ("match", "table__sitting__number", "table__number", "match__seed", "match__totals")
    matches = {
        pk: {
            "match": str(pk),
            "sitting": sitting,
            "table": table,
            "seed": seed,
            "totals": totals,
            "seats": [],
        }
        for pk, sitting, table, seed, totals in links.order_by(*columns[1:3]).values_list(*columns)
    }
    results = Result.objects.filter(sitting__tournament=arena, current=True)
    counted = {
        (match, seat): {"counts": True, "fault_points": fault_points, "luck": luck}
        for match, seat, fault_points, luck in results.values_list("match", "seat", "fault_points", "luck")
    }
    seats = Seat.objects.filter(match__in=links.values("match")).order_by("index")
    seats = seats.annotate(faulted=Exists(Fault.objects.filter(seat=OuterRef("pk"))))
    described = ("match", "index", "player", "player__handle", "pin__version__number", "away", "faulted")
    for match, index, player, handle, version, away, faulted in seats.values_list(*described):
        if match in matches:  # A match that is missing ended after the list was read.
            # A seat that is away without a fault was never asked: its bot was suspended or retired.
            seat = {
                "player_id": player,
                "player": handle,
                "version": version,
                "benched": away and not faulted,
            }
            uncounted = {"counts": False, "fault_points": 0, "luck": None}
            matches[match]["seats"].append(seat | counted.get((match, index), uncounted))
    return list(matches.values())
