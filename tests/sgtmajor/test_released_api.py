import json

import pytest

from sgtmajor.site.api.schema import openapi_document
from tests.support.compatibility import breaks
from tests.support.snapshot import RELEASES

SNAPSHOTS = sorted(RELEASES.glob("*/openapi.json"))

# Each of these has its upgrade step in CHANGELOG.md, under 0.3.
MAY_NOW_BE_NULL = [
    (
        (f"/api/v1/{route}/", "get", "response", "200", "application/json", "results", "[]", field),
        "changed whether it may be null",
    )
    for route, field in (
        ("clubs/{id}/all-time", "number"),
        ("seasons/{id}/standings", "score"),
        ("tournaments/{id}/standings", "score"),
    )
]


@pytest.mark.parametrize("snapshot", SNAPSHOTS, ids=lambda path: path.parent.name)
def test_todays_api_honours_the_released_one(snapshot):
    found = breaks(json.loads(snapshot.read_text()), openapi_document())
    assert [each for each in found if each not in MAY_NOW_BE_NULL] == []


def test_the_comparison_notices_a_break():
    old, new = (json.loads(SNAPSHOTS[0].read_text()) for _ in range(2))
    schemas = new["components"]["schemas"]
    del schemas["Observation"]["properties"]["hand"]
    schemas["MoveRequest"]["required"].append("note")
    schemas["Record"]["properties"]["format"] = {"type": "string", "nullable": True}
    schemas["Rules"]["properties"]["preset"]["enum"].remove("polish")
    assert len({problem for _, problem in breaks(old, new)}) == 5
