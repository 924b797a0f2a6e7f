import json

import pytest

from sgtmajor.site.schema import openapi_document
from tests.support.compatibility import breaks
from tests.support.snapshot import RELEASES

SNAPSHOTS = sorted(RELEASES.glob("*/openapi.json"))


@pytest.mark.parametrize("snapshot", SNAPSHOTS, ids=lambda path: path.parent.name)
def test_todays_api_honours_the_released_one(snapshot):
    assert breaks(json.loads(snapshot.read_text()), openapi_document()) == []


def test_the_comparison_notices_a_break():
    old, new = (json.loads(SNAPSHOTS[0].read_text()) for _ in range(2))
    schemas = new["components"]["schemas"]
    del schemas["Observation"]["properties"]["hand"]
    schemas["MoveRequest"]["required"].append("note")
    schemas["Record"]["properties"]["format"] = {"type": "string", "nullable": True}
    schemas["Rules"]["properties"]["preset"]["enum"].remove("polish")
    assert len({problem for _, problem in breaks(old, new)}) == 5
