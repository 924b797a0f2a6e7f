import pytest

from tournaments.calendar.holidays import HolidayError, read_holiday


@pytest.mark.parametrize(
    ("text", "days"),
    [
        *(
            (text, "2027-12-24/2027-12-24")
            for text in ("2027-12-24", "Fri 24 Dec 2027", "December 24th, 2027", "24.12.2027", "12/24/2027")
        ),
        ("2027-12-20..2028-01-03", "2027-12-20/2028-01-03"),
        ("20 Dec – 3 Jan 2028", "2027-12-20/2028-01-03"),
        ("20 Dec 2027 until 3 Jan", "2027-12-20/2028-01-03"),
        ("20-27 October 2027", "2027-10-20/2027-10-27"),
        ("Oct 20 to 27", "2027-10-20/2027-10-27 2028-10-20/2028-10-27"),
        ("20 Dec to 3 Jan", "2027-12-20/2028-01-03 2028-12-20/2029-01-03"),
        ("20 Feb to 29 Feb", "2027-02-20/2027-02-28 2028-02-20/2028-02-29"),
        ("29 Feb to 2 March", "2027-03-01/2027-03-02 2028-02-29/2028-03-02"),
        ("29th of Feb", "2028-02-29/2028-02-29"),
    ],
)
def test_a_holiday_is_read_as_it_is_commonly_written(text, days):
    assert [f"{first}/{last}" for first, last in read_holiday(text).within([2027, 2028])] == days.split()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Easter",
        "24",
        "30 Feb",
        "24.13.2027",
        "27 to 3 Jan",
        "2028-01-03 to 2027-12-20",
        "1 May to",
        "1 Ju",
    ],
)
def test_what_is_no_holiday_is_quoted_back(text):
    with pytest.raises(HolidayError, match=f"“{text}” cannot be read"):
        read_holiday(text)


def test_a_day_with_two_readings_is_not_guessed():
    with pytest.raises(HolidayError, match="4 March or 3 April"):
        read_holiday("3/4/2027")
