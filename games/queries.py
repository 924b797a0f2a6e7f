"""The queries that run for every move, as plain SQL for both databases.

Building and compiling them through the ORM took two thirds of a move's time.
"""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models import Model

from games.models import Match, Round, Seat


def match_and_seats(match_id: UUID) -> tuple[Match | None, list[Seat]]:
    """The match is read first, so that its version and fence guard whatever is done with the seats."""
    match = next(iter(Match.objects.raw("SELECT * FROM games_match WHERE id = %s", [match_id.hex])), None)
    seats = Seat.objects.raw('SELECT * FROM games_seat WHERE match_id = %s ORDER BY "index"', [match_id.hex])
    return match, list(seats)


def rounds_so_far(match: Match) -> list[Round]:
    """Up to the match's current round, without the deals; only the current one has its moves."""
    sql = """
        SELECT id, dealer, trump, targets, tricks_won, scores, last_trick, first_version,
               CASE WHEN number = %s THEN moves END AS moves
        FROM games_round WHERE match_id = %s AND number <= %s ORDER BY number
    """
    return list(Round.objects.raw(sql, [match.round_number, match.pk.hex, match.round_number]))


def update_row(model: type[Model], where: Mapping[str, Any], changes: Mapping[str, Any]) -> bool:
    """Like `filter(**where).update(**changes)`, for plain values. Says whether there was such a row."""
    quote = connection.ops.quote_name
    equalities, parameters = [], []
    for name, value in [*changes.items(), *where.items()]:
        field: Any = model._meta.get_field(name)
        equalities.append(f"{quote(field.column)} = %s")
        parameters.append(field.get_db_prep_save(value, connection))
    assignments, conditions = ", ".join(equalities[: len(changes)]), " AND ".join(equalities[len(changes) :])
    with connection.cursor() as cursor:
        cursor.execute(
            f"UPDATE {quote(model._meta.db_table)} SET {assignments} WHERE {conditions}", parameters
        )
        return bool(cursor.rowcount)
