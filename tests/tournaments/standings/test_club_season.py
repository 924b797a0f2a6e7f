"""Two whole nights, against a season table that the test works out for itself."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations
from random import Random

import pytest

from tests.support.night import NAMES, Night, names_at, refusal


class Book:
    """The club's own arithmetic, with nothing taken from the product but who sat where."""

    def __init__(self):
        self.rng = Random(358)
        self.tables = []
        self.byes = Counter()
        self.penalties = defaultdict(Counter)

    def play(self, names):
        rounds, scores = [], Counter(dict.fromkeys(names, 0))
        for dealer in range(9):
            low, high = sorted(self.rng.choices(range(17), k=2))
            tricks = [low, high - low, 16 - high]
            rounds.append({"tricks_won": tricks})
            for step, target in enumerate([8, 5, 3]):
                scores[names[(dealer + step) % 3]] += tricks[(dealer + step) % 3] - target
        self.tables.append(scores)
        return rounds, scores

    def totals(self):
        """A bye scores the sitting's mean, and under these rules every table adds up to nothing."""
        totals = Counter(dict.fromkeys(self.byes, 0))
        for scores in (*self.tables, *self.penalties.values()):
            totals.update(scores)
        return dict(totals)

    def placings(self):
        placings = Counter({name: Fraction(byes) for name, byes in self.byes.items()})
        for index, scores in enumerate(self.tables):
            final = {name: points + self.penalties[index][name] for name, points in scores.items()}
            for name, points in final.items():
                rivals = [other for rival, other in final.items() if rival != name]
                placings[name] += sum(points > other for other in rivals) + Fraction(rivals.count(points), 2)
        return dict(placings)


def play_sitting(night, book, **wishes):
    """Scores come in round by round, as a whole sheet, and as totals alone."""
    sitting = night.seat(**wishes)
    book.byes.update(bye["name"] for bye in sitting["byes"])
    assert refusal(night.post("close/", expect=409)) == "tables_unreported"
    for index, table in enumerate(sitting["tables"]):
        rounds, scores = book.play(names_at(table))
        if index == 0 and sitting["number"] == 1:
            for played in rounds:
                table = night.director.post(
                    night.at(table, "rounds/"), {"revision": table["revision"], **played}
                )
        elif index <= 1:
            table = night.report(table, rounds=rounds)
        else:
            table = night.report(table, totals=list(scores.values()))
        assert (table["status"], table["matches"][0]["totals"]) == ("reported", list(scores.values()))
    return night.get(f"sittings/{sitting['number']}/")


@pytest.mark.slow
def test_two_nights_make_the_season_table(alice, stranger):
    club = alice.post("clubs/", {"name": "Trumps", "is_public": True})["id"]
    season = alice.post("seasons/", {"name": "Winter", "club": club})["id"]
    book, first = Book(), Night(alice, club=club, season=season, sittings=4)
    roster = "Winter members\n\nName;E-mail\n" + "".join(f"{name};{name}@example.org\n" for name in NAMES)
    assert len(first.upload("roster/", roster.encode("cp1252"))["people"]) == 14
    entry = first.entry
    first.post("entries/check-in/", {"entries": [entry[name] for name in NAMES if name != "Ned"]})

    one = play_sitting(first, book)
    first.post("entries/check-in/", {"entries": [entry["Ned"]]})
    two = play_sitting(first, book)
    assert (len(one["byes"]), len(two["byes"])) == (1, 2)

    offender, harmed, _ = names_at(two["tables"][-1])
    first.post("penalties/revoke/", {"offender": entry[offender], "harmed": entry[harmed]}, 201)
    book.penalties[len(book.tables) - 1].update({offender: -1, harmed: 1})

    alice.delete(f"{first.path}entries/{entry['Di']}/", expect=204)
    later = [play_sitting(first, book), play_sitting(first, book)]
    assert "Di" not in {name for sitting in later for table in sitting["tables"] for name in names_at(table)}
    assert max(book.byes.values()) == 1
    assert (
        max(Counter(pair for table in book.tables for pair in combinations(sorted(table), 2)).values()) == 1
    )
    assert first.post("close/")["status"] == "finished"
    assert first.standings() == book.totals()

    second = Night(alice, club=club, season=season, sittings=3)
    for number in range(1, 13):
        second.post("entries/", {"number": number}, 201)
    play_sitting(second, book, method="random")
    play_sitting(second, book, method="swiss")
    play_sitting(second, book, method="swiss", final_table=True)
    second.post("close/")

    # A week later, someone finds that a sheet from the first night was copied wrongly.
    miscopied = one["tables"][2]
    book.tables[2] = Counter(dict(zip(names_at(miscopied), [7, 7, -14], strict=True)))
    first.report(miscopied, totals=[7, 7, -14], reason="Copied wrongly")

    for ranking, expected in {"points": book.totals(), "placing": book.placings()}.items():
        alice.patch(f"seasons/{season}/", {"ranking": ranking})
        rows = stranger.list(f"seasons/{season}/standings/")
        assert {row["name"]: row["total"] for row in rows} == book.totals()
        assert {row["name"]: row["placing_points"] for row in rows} == book.placings()
        assert [expected[row["name"]] for row in rows] == sorted(expected.values(), reverse=True)
    assert "example.org" not in str(rows)
