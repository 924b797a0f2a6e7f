"""The queries that run for every move or match, as plain SQL for both databases.

Building and compiling them through the ORM took two thirds of a move's time.
"""

import operator
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

import orjson
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Model

from games.accounts.models import Player
from games.play.models.match import Match
from games.play.models.round import Round
from games.play.models.seat import Seat

M = TypeVar("M", bound=Model)


def match_and_seats(match_id: UUID) -> tuple[Match | None, list[Seat]]:
    """Return a match and its seats.

    The match is read first, so its version and fence also guard against changes to the seats.
    """
    return next(iter(_select(Match, "id = %s", [match_id.hex])), None), seats_of(match_id)


def seats_of(match_id: UUID) -> list[Seat]:
    return _select(Seat, 'match_id = %s ORDER BY "index"', [match_id.hex])


def with_players(seats: list[Seat]) -> list[Seat]:
    found = _select(Player, f"id IN ({', '.join(['%s'] * len(seats))})", [seat.player_id for seat in seats])
    players = {player.pk: player for player in found}
    for seat in seats:
        seat.player = players[seat.player_id] if seat.player_id else None
    return seats


def lock_match(match_id: UUID, *, skip_locked: bool = False) -> Match | None:
    """Lock a match until the transaction ends. On SQLite the transaction already locks every row."""
    lock = "" if connection.vendor == "sqlite" else "FOR NO KEY UPDATE" + " SKIP LOCKED" * skip_locked
    return next(iter(_select(Match, f"id = %s {lock}", [match_id.hex])), None)


def rounds_so_far(match: Match) -> list[Round]:
    """Return the rounds up to the current one, without their deals. Only the last has its moves."""
    names = ("id", "dealer", "trump", "targets", "tricks_won", "scores", "last_trick", "first_version")
    only = {name: name for name in names} | {"moves": "CASE WHEN number = %s THEN moves END"}
    parameters = [match.round_number, match.pk.hex, match.round_number]
    return _select(Round, "match_id = %s AND number <= %s ORDER BY number", parameters, only)


def _select(
    model: type[M], where: str, parameters: list[Any], only: Mapping[str, str] | None = None
) -> list[M]:
    """Load models as `raw` does, but with cached columns. `only` maps the wanted fields to their SQL."""
    select, names, converters = _select_plan(model, tuple(only.items()) if only else None)
    database, found = connections[DEFAULT_DB_ALIAS], []
    with database.cursor() as cursor:
        cursor.execute(f"{select} WHERE {where}", parameters)
        for values in map(list, cursor.fetchall()):
            for index, column, convert in converters:
                values[index] = convert(values[index], column, database)
            found.append(model.from_db(DEFAULT_DB_ALIAS, names, values))
    return found


@cache
def _select_plan(model: Any, only: tuple[tuple[str, str], ...] | None) -> tuple[str, list[str], list[Any]]:
    wanted = dict(only or ((field.name, f'"{field.column}"') for field in model._meta.concrete_fields))
    fields = [field for field in model._meta.concrete_fields if field.name in wanted]
    converters = [
        (index, column, convert)
        for index, column in enumerate(field.get_col(model._meta.db_table) for field in fields)
        for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
    ]
    select = f"SELECT {', '.join(wanted[field.name] for field in fields)} FROM {model._meta.db_table}"
    return select, [field.attname for field in fields], converters


def lock_matches_or_skip(match_ids: Sequence[UUID]) -> set[UUID]:
    """Lock the matches that nobody else has locked, and return the ids of the others.

    On SQLite no match is ever skipped.
    """
    if connection.vendor == "sqlite":
        return set()
    sql = """
        WITH free AS (SELECT id FROM games_match WHERE id = ANY(%s) FOR NO KEY UPDATE SKIP LOCKED)
        SELECT id FROM games_match WHERE id = ANY(%s) EXCEPT SELECT id FROM free
    """
    with connection.cursor() as cursor:
        cursor.execute(sql, [list(match_ids)] * 2)
        return {pk for (pk,) in cursor.fetchall()}


def update_row(model: type[Model], where: Mapping[str, Any], changes: Mapping[str, Any]) -> bool:
    """Run `filter(**where).update(**changes)` for plain values, and return whether a row matched."""
    assignments = ", ".join(f"{column} = %s" for column in _columns(model, changes))
    conditions = " AND ".join(f"{column} = %s" for column in _columns(model, where))
    with connection.cursor() as cursor:
        sql = f"UPDATE {model._meta.db_table} SET {assignments} WHERE {conditions}"
        cursor.execute(sql, _parameters(model, changes) + _parameters(model, where))
        return bool(cursor.rowcount)


def update_rows(
    model: type[Model],
    rows: Sequence[tuple[Mapping[str, Any], Mapping[str, Any]]],
    for_all: Mapping[str, Any],
    returning: Sequence[str] = ("id",),
) -> list[tuple[Any, ...]]:
    """Apply each (where, changes) pair, and `for_all`, in one statement. Return the rows changed."""
    table, (where, changes) = model._meta.db_table, rows[0]
    # PostgreSQL cannot guess the types in VALUES. Both databases name its columns column1, column2 and so on.
    typed = "CAST(%s AS {})" if connection.vendor == "postgresql" else "%s"
    row = ", ".join(typed.format(_field(model, name).cast_db_type(connection)) for name in (*where, *changes))
    columns = _columns(model, where) + _columns(model, changes)
    pairs = [f"{column} = given.column{number}" for number, column in enumerate(columns, start=1)]
    assignments = [*(f"{column} = %s" for column in _columns(model, for_all)), *pairs[len(where) :]]
    sql = f"""
        UPDATE {table} SET {", ".join(assignments)} FROM (VALUES {", ".join([f"({row})"] * len(rows))}) given
        WHERE {" AND ".join(pairs[: len(where)])} RETURNING {", ".join(returning)}
    """
    given = [value for pair in rows for values in pair for value in _parameters(model, values)]
    with connection.cursor() as cursor:
        cursor.execute(sql, _parameters(model, for_all) + given)
        read = [_field(model, name).to_python for name in returning]
        return [tuple(map(operator.call, read, found)) for found in cursor.fetchall()]


def put_rounds(rounds: Sequence[Mapping[str, Any]]) -> dict[int, int]:
    """Insert or overwrite rounds of one match, all with the same fields. Return their ids by number."""
    overwrite = ", ".join(f"{column} = EXCLUDED.{column}" for column in _columns(Round, rounds[0]))
    insert, parameters = _insert(Round, rounds)
    with connection.cursor() as cursor:
        sql = f"{insert} ON CONFLICT (match_id, number) DO UPDATE SET {overwrite} RETURNING number, id"
        cursor.execute(sql, parameters)
        return dict(cursor.fetchall())


def insert_rows(model: type[Model], rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert a few rows, each of which gives every field."""
    if rows:
        with connection.cursor() as cursor:
            cursor.execute(*_insert(model, rows))


def _insert(model: type[Model], rows: Sequence[Mapping[str, Any]]) -> tuple[str, list[Any]]:
    columns = _columns(model, rows[0])
    values = ", ".join([f"({', '.join(['%s'] * len(columns))})"] * len(rows))
    sql = f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES {values}"
    return sql, [value for row in rows for value in _parameters(model, row)]


def _columns(model: type[Model], values: Mapping[str, Any]) -> list[str]:
    return [f'"{_field(model, name).column}"' for name in values]


def _parameters(model: type[Model], values: Mapping[str, Any]) -> list[Any]:
    database = connections[DEFAULT_DB_ALIAS]  # `connection` would look this up again for every value.
    return [
        # Use orjson for speed, since a round's moves are most of what is written.
        orjson.dumps(value).decode()
        if name == "moves"
        else _field(model, name).get_db_prep_save(value, database)
        for name, value in values.items()
    ]


def _field(model: type[Model], name: str) -> Any:
    return model._meta.get_field(name)
