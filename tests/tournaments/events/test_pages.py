import pytest

from tests.support.night import Night

pytestmark = pytest.mark.sqlite_only  # The API makes the same queries, and its tests run on both.


def test_a_private_link_is_offered_entry_only_to_its_own_clubs_events(alice, client):
    first = Night(alice, 1)
    client.get(f"/link/{first.member('Ada').token}/")
    nights = (first, Night(alice, club=first.club), Night(alice), Night(alice, club=None))
    pages = [client.get(f"/{night.path}").text for night in nights]
    assert ["Yes, I’m coming" in page for page in pages] == [True, True, False, False]
    assert not any("Enter Ada" in page for page in pages)
