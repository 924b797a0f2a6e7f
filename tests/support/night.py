"""A club event as its director drives it through the API."""

from tests.support.api import Client

NAMES = ["Ada", "Ben", "Cy", "Di", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jo", "Kit", "Lee", "Max", "Ned"]


def refusal(document):
    return document["errors"][0]["code"]


class Night:
    """Paths are relative to the tournament. `entry` maps each name to its entry's id."""

    def __init__(self, director, players=0, **terms):
        self.director = director
        if "club" not in terms:
            terms["club"] = director.post("clubs/", {"name": "Trumps", "is_public": True})["id"]
        self.club = terms["club"]
        self.id = director.post("tournaments/", {"name": "Night", "kind": "paper", **terms})["id"]
        self.path = f"tournaments/{self.id}/"
        if players:
            self.upload("roster/", "\n".join(["name", *NAMES[:players]]))

    def get(self, path="", expect=None):
        return self.director.get(self.path + path, expect)

    def post(self, path, body=None, expect=None):
        return self.director.post(self.path + path, body, expect)

    def list(self, path):
        return self.director.list(self.path + path)

    def upload(self, path, data, expect=200, by=None):
        http = (by or self.director).http
        response = http.post(
            f"/api/v1/{self.path}{path}", data, content_type="application/x-www-form-urlencoded"
        )
        assert response.status_code == expect, response.content
        return response.json()

    def download(self, extension):
        return self.director.http.get(f"/api/v1/{self.path}results/?format={extension}").content

    @property
    def entry(self):
        return {entry["name"]: entry["id"] for entry in self.list("entries/")}

    def seat(self, *tables, **wishes):
        """Draft and publish the next sitting; by hand, if given tables of names with spaces between."""
        if tables:
            entry = self.entry
            wishes["tables"] = [[entry[name] for name in table.split()] for table in tables]
        return self.post(f"sittings/{self.post('sittings/', wishes, 201)['number']}/publish/")

    def at(self, table, action=""):
        return f"{self.path}tables/{table['id']}/{action}"

    def report(self, table, expect=None, by=None, **body):
        return (by or self.director).put(
            self.at(table, "result/"), {"revision": table["revision"], **body}, expect
        )

    def standings(self, column="total"):
        return {row["name"]: row[column] for row in self.list("standings/")}

    def member(self, name):
        """A client that holds the member's private link."""
        members = f"clubs/{self.club}/members/"
        number = next(each["number"] for each in self.director.list(members) if each["name"] == name)
        return Client(self.director.post(f"{members}{number}/link/")["link"])


def names_at(table):
    return [player["name"] for player in table["players"]]
