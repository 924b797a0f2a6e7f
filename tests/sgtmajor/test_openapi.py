"""The API against its own OpenAPI document."""

import os
from itertools import pairwise

import pytest
import schemathesis
from django.core import signals
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.db import close_old_connections, transaction
from hypothesis import Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.support.world import World

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 6))
CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]


@pytest.mark.slow
def test_the_document_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/turns/" in (tmp_path / "schema.yaml").read_text()


@pytest.fixture
def world(work, mock_bots):
    made = World(work, mock_bots, public=True)
    # As Django's own test client does, keep a request from closing the test's connection.
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield made
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


def real_path_values(world, path):
    """Ids that exist, so that generated bodies reach past the 404."""
    ids = {
        "matches": world.finished if "record" in path else world.live,
        "paper-matches": world.friendly,
        "players": world.owner.player.pk,
        "clubs": world.club,
        "seasons": world.season,
        "schedules": world.schedule,
        "tournaments": world.night.id,
        "entries": world.entry["Cy"],
        "tables": world.table["id"],
        "penalties": world.penalty,
        "members": 1,
        "sittings": 2,
        "bots": "poll",
        "calls": world.call,
    }
    parts = path.split("/")
    pairs = pairwise(parts)
    return {name[1:-1]: ids[before] for before, name in pairs if name.startswith("{") and before in ids}


@pytest.mark.parametrize("share", range(3))
@pytest.mark.slow
@pytest.mark.both_databases
def test_generated_requests_get_no_500_and_no_undocumented_reply(world, share, monkeypatch):
    monkeypatch.setattr("games.play.api.serializers.MOST_WAIT_SECONDS", 0)
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", WSGIHandler())
    operations = [result.ok() for result in schema.get_all_operations()]
    headers = {"Authorization": f"Bearer {world.owner.token}"}
    failures = []
    for operation in operations[share::3]:
        modes = schemathesis.GenerationMode
        cases = operation.as_strategy(generation_mode=modes.POSITIVE) | operation.as_strategy(
            generation_mode=modes.NEGATIVE
        )

        @settings(max_examples=EXAMPLES, phases=[Phase.generate])
        @given(cases)
        def check(case):
            case.path_parameters = (case.path_parameters or {}) | real_path_values(world, case.operation.path)
            with transaction.atomic():
                case.call_and_validate(headers=headers, checks=CHECKS)
                transaction.set_rollback(True)

        try:
            check()
        except FailureGroup as group:
            failures.append(f"{operation.label}: {group.message}")
    assert not failures, "\n".join(failures)
