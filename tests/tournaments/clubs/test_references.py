"""A member's outside reference, such as a student number."""

from tests.support.night import Night, refusal


def test_only_directors_see_a_reference(alice):
    night = Night(alice, 2)
    path = f"clubs/{night.club}/members/"
    assert alice.patch(path + "1/", {"reference": "00S-42"})["reference"] == "00S-42"
    assert [each["reference"] for each in night.member("Ada").list(path)] == [None, None]
    assert b"1,Ada,,00S-42" in alice.http.get(f"/api/v1/{path}?format=csv").content


def test_a_reference_belongs_to_one_member_and_has_64_characters_at_most(alice):
    path = f"clubs/{Night(alice, 1).club}/members/"
    alice.post(path, {"name": "Ben", "reference": "s" * 64})
    assert refusal(alice.post(path, {"name": "Cy", "reference": "S" * 64}, expect=400)) == "reference_taken"
    assert refusal(alice.patch(path + "1/", {"reference": "s" * 64}, expect=400)) == "reference_taken"
    assert refusal(alice.patch(path + "1/", {"reference": "s" * 65}, expect=400)) == "max_length"


def test_a_merge_keeps_the_reference_and_refuses_two_different_ones(alice):
    path = f"clubs/{Night(alice, 1).club}/members/"
    for reference in ("S2", "S3"):
        alice.post(path, {"name": "Ada", "reference": reference})
    assert refusal(alice.post(path + "2/merge/", {"into": 3}, expect=409)) == "two_people"
    assert alice.post(path + "2/merge/", {"into": 1}, expect=200)["reference"] == "S2"
