"""What lets a member check a table of standings: a column for each night, and how it is ranked."""

from collections import Counter
from typing import Any

from django.template.defaultfilters import pluralize

from tournaments.clubs.names import name_key

Document = dict[str, Any]


def as_ranked(progress: Document, standings: Document) -> Document:
    """The progress to chart: the scores that the table goes by, with namesakes told apart."""
    rows = standings["results"]
    numbers = {row["player_id"]: row["number"] for row in rows}
    scored = {row["player_id"] for row in rows if row["score"] is not None}
    bearers = Counter(name_key(each["name"]) for each in progress["series"])
    series = [
        each
        | {
            "totals": each["scores"],
            "number": bearers[name_key(each["name"])] > 1 and numbers.get(each["player_id"]),
        }
        for each in progress["series"]
        if each["player_id"] in scored
    ]
    return progress | {"series": series}


def night_columns(progress: Document, rows: list[Document]) -> list[Document]:
    """The headings. Each row is given its `nights`, as (worth, counted). A season of bots has none."""
    if any(row["kind"] in ("bot", "house") for row in rows) and not any(
        row["kind"] == "person" for row in rows
    ):
        return []
    series = {each["player_id"]: each for each in progress["series"] if "nights" in each}
    for row in rows:
        own = series.get(row["player_id"])
        row["nights"] = list(zip(own["nights"], own["counted"], strict=True)) if own else []
    steps: list[Document] = progress["steps"] if series else []
    return steps


def how_it_is_ranked(season: Document, standings: Document) -> str:
    best_of, least = season["best_of"], season["minimum_attendance"]
    nights = f"best {best_of} night{pluralize(best_of)}" if best_of else "nights"
    if standings["ranking"] == "placing":
        worth = "the average of" if best_of else "the sum of"
        ranked = (
            f"Players are ranked by their {nights} added up, and a night is worth {worth} their "
            "placing points at its tables: 2 for first, 1 for second or a bye, and 0 for last."
        )
    elif standings["ranking"] == "points":
        order = ", lowest first" if standings["lowest_wins"] else ""
        ranked = f"Players are ranked by the points of their {nights} added up{order}."
    else:
        ranked = ""
    if season["finished"]:
        ranked += " The season is over, so its standings and its champion stay."
    return (
        f"{ranked} Anyone who has played fewer than {least} nights has no rank yet." if least > 1 else ranked
    )
