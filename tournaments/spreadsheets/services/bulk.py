"""Inserts many rows without a model instance for each, which is most of what `bulk_create` costs."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from django.db import connections, models, router


def insert(
    model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **shared: Any
) -> None:
    """Insert `rows`, each of which has a value for every field in `names`.

    The other fields take the values that they have in `model(**shared)`, including defaults.
    """
    connection, prototype = connections[router.db_for_write(model)], model(**shared)
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    varying = [by_name.pop(name) for name in names]
    fixed = [field for field in by_name.values() if not field.primary_key]
    constants = [field.get_db_prep_save(field.pre_save(prototype, True), connection) for field in fixed]
    converters: dict[int, Callable[[Any], Any]] = {
        index: json.dumps
        if isinstance(field, models.JSONField)
        else partial(field.get_db_prep_save, connection=connection)
        for index, field in enumerate(varying)
        if isinstance(
            getattr(field, "target_field", field), models.JSONField | models.UUIDField | models.DateTimeField
        )
    }
    values = []
    for row in rows:
        values.append(prepared := [*row, *constants])
        for index, convert in converters.items():
            if prepared[index] is not None:
                prepared[index] = convert(prepared[index])
    if values:
        quote = connection.ops.quote_name
        columns = ", ".join(quote(str(field.column)) for field in (*varying, *fixed))
        slots = ", ".join(["%s"] * len(values[0]))
        with connection.cursor() as cursor:
            cursor.executemany(
                f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({slots})", values
            )
