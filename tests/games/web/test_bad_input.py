"""Bodies and addresses that neither database should ever see."""

import pytest

from games.web.refusals import ConflictError
from games.web.rest.errors import RefusalHandler
from tests.support.api import error_of


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b'{"name": "a\\u0000b"}', 400, "NUL"),
        (b'{"name": "\\ud800"}', 400, "surrogate"),
        (b'{"\\udfff": 1}', 400, "surrogate"),
        (b'{"name": 1e999}', 400, "too large"),
        (b'{"name": NaN}', 400, "too large"),
        (b'{"name": ' + b"9" * 30 + b"}", 400, "too large"),
        (b'{"name": ' + b"9" * 9000 + b"}", 400, "too large"),
        (b'{"name": ' + b"[" * 9 + b"]" * 9 + b"}", 400, "nested more than 8"),
        (b"[" * 60_000, 400, "nested"),
        (b'{"name": "' + b"a" * 70_000 + b'"}', 413, "64 KB"),
        (b'{"name": "' + b"a" * 101 + b'"}', 400, "100 characters"),
        (b'{"name": "\xff"}', 400, "not JSON"),
        (b"name=ada", 400, "not JSON"),
        (b"[]", 400, "JSON object"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_body_is_refused_in_words(alice, body, status, words):
    response = alice.http.post("/api/v1/bots/", body, content_type="application/json")
    assert response.status_code == status
    assert words in error_of(response.json())["detail"]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("matches/?player=a%00", 400),
        ("bots/a%00/", 400),
        ("matches/?player=%ed%a0%80", 200),
        (f"matches/?offset={10**30}&limit={10**30}", 200),
        ("matches/?status=lost", 400),
        ("matches/17/", 404),
        ("no/such/route/", 404),
    ],
)
def test_an_odd_address_gets_a_json_answer(alice, path, status):
    assert alice.get(path, expect=status).keys() == (
        {"results", "next"} if status == 200 else {"type", "errors"}
    )


def test_a_huge_id_is_simply_not_found(alice):
    alice.delete(f"tokens/{10**30}/", expect=404)


def test_a_chunked_body_is_not_taken_for_an_empty_one(alice):
    assert alice.http.post("/api/v1/bots/", {}, headers={"Transfer-Encoding": "chunked"}).status_code == 411


def test_a_missing_trailing_slash_is_explained_rather_than_losing_the_body(alice):
    assert "slash" in error_of(alice.post("bots", {"name": "ada"}, expect=404))["detail"]


def test_a_conflict_names_its_field_too(db):
    refusal = ConflictError("Leave it as it is.", code="settled", attr="rules")
    response = RefusalHandler(refusal, {}).run()
    assert (response.status_code, response.data["errors"]) == (
        409,
        [{"code": "settled", "detail": "Leave it as it is.", "attr": "rules"}],
    )
