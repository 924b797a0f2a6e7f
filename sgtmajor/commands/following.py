"""Telling an author where a version that they have just submitted stands on the ladder."""

import time
from collections.abc import Iterator
from typing import Any

from sgtmajor.commands.server import Server, ServerError

_UNDER_WAY = ("checking", "too_few_matches", "too_uncertain", "lapsed")


def report(server: Server, bot: dict[str, Any], *, wait: bool) -> Iterator[str]:
    """Yield lines to print. With `wait`, follow the rating until it has a place or cannot get one."""
    if "on_ladder" not in bot:  # A server on release 0.2 plays no ladder matches.
        if wait:
            raise ServerError("This server is too old for --wait. Use --arena instead.")
        return
    matches = 0
    while (standing := server.get(f"players/{bot['player_id']}/ratings/")["standings"][0])[
        "reason"
    ] in _UNDER_WAY:
        if not wait:
            yield f"The site is now playing it on the ladder: {server.url}/ladder/"
            return
        if standing["version"] != bot["version"]:
            break
        if standing["matches"] > matches:
            matches = standing["matches"]
            yield f"{matches:>4} matches: {_rating(standing)}"
        time.sleep(1)
    if standing["version"] != bot["version"]:
        raise ServerError(f"Version {standing['version']} has taken over from version {bot['version']}.")
    if standing["reason"]:
        how = " Add --on-ladder to do so." if not bot["on_ladder"] else ""
        if wait:
            raise ServerError(f"It will not get a place. {standing['explanation']}{how}")
        yield f"It is not playing on the ladder. {standing['explanation']}{how}"
        return
    yield (
        f"{bot['handle']} is number {standing['place']} of {standing['of']} on the ladder, with "
        f"{_rating(standing)} points a round after {standing['matches']} matches."
    )
    if standing["beaten"]:
        yield f"It has clearly beaten {', '.join(rung['handle'] for rung in standing['beaten'])}."
    if rung := standing["next_rung"]:
        gap = standing["gap"]
        distance = "" if gap is None else f", {gap:.2f} ahead" if gap > 0 else ", too close to call"
        yield f"Next to beat: {rung['handle']}{distance}."


def _rating(standing: dict[str, Any]) -> str:
    interval = standing["interval"]
    return f"{standing['rating']:+.2f}" + (f" ± {(interval[1] - interval[0]) / 2:.2f}" if interval else "")
