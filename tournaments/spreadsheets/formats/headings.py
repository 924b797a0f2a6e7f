"""The headings that people give to each column."""

import re
from enum import IntEnum
from typing import NamedTuple

from tournaments.clubs.names import without_accents

# The first spelling of each is the documented one, and wins when a sheet has two.
Headings = dict[str, tuple[str, ...]]

_PERSON: Headings = {
    "first_name": ("first name", "first", "forename", "forenames", "given name", "christian name"),
    "surname": ("surname", "last name", "last", "family name", "second name"),
    "number": (
        *("number", "no", "nr", "num", "id", "club number", "club id", "member number", "member id"),
        *("membership", "membership number", "player number", "player id"),
    ),
}
_NAME = ("full name", "player name", "players name", "member", "member name", "names", "players", "members")
_NAME_ALSO = ("participant", "entrant", "competitor", "person")

ROSTER: Headings = {
    "name": ("name", "player", *_NAME, *_NAME_ALSO),
    **_PERSON,
    "email": ("email", "email address", "mail", "mail address", "emails", "contact email"),
    "attending": ("attending", "coming", "going", "playing", "rsvp", "status"),
    "cancelled": ("cancelled", "canceled", "refunded", "withdrawn"),
}
RESULTS: Headings = {
    "sitting": ("sitting", "session", "seating"),
    "table": ("table", "tbl", "tab"),
    "match": ("match", "game"),
    "round": ("round", "deal", "hand", "rd", "rnd"),
    "name": ("player", "name", *_NAME, *_NAME_ALSO),
    **_PERSON,
    "target": ("target", "quota", "goal", "needed", "required", "target tricks", "tricks needed"),
    "bid": ("bid", "bids"),
    "meez": ("meez",),
    "tricks": ("tricks", "tricks won", "tricks taken", "tricks made", "won", "taken", "made", "trick"),
    "points": ("points", "score", "pts", "total", "result", "total points", "total score", "net", "+/-"),
    "rounds": ("rounds played",),
    "dealer": ("dealer", "dealt", "dealt by"),
    "contract": ("contract", "trump", "trumps", "trump suit"),
    "penalty": ("penalty", "penalties", "penalty points", "adjustment"),
    "reason": ("reason", "penalty reason", "note", "notes", "comment", "comments"),
    "bye": ("bye", "sat out", "sit out"),
    "cancelled_penalty": ("cancelled penalty",),
    "cancel_reason": ("cancel reason",),
    "withdrawn": ("withdrawn",),
    "decides": ("decides",),
}
DOWNLOAD_START = (
    "sitting",
    "table",
    "match",
    "round",
    "player",
    "number",
    "target",
    "tricks",
    "points",
    "dealer",
)
NAME_FIELDS = ("name", "first_name", "surname")
_COUNTED = ("sitting", "table", "match", "round")

# Like "Name", the words under "name" mean the first name or the surname when the other stands beside them.
_ABROAD = {
    "name": "nom, nombre, nome, naam, namn, navn, jméno, meno, név, nume, ime, ad, adı, isim, имя, ім'я, "
    "imię i nazwisko, nazwisko i imię, jméno a příjmení, meno a priezvisko, ime i prezime, teljes név, "
    "ad soyad, adı soyadı, vor- und nachname, nom et prénom, nom complet, nombre completo, фио, ф.и.о., піб, "
    "имя и фамилия, фамилия и имя, фамилия имя, spieler, teilnehmer, gracz, zawodnik, hráč, oyuncu, игрок",
    "first_name": "vorname, prénom, voornaam, förnamn, fornavn, imię, křestní jméno, keresztnév, prenume",
    "surname": "nachname, familienname, nom de famille, apellido, apellidos, cognome, achternaam, efternamn, "
    "nazwisko, příjmení, priezvisko, vezetéknév, prezime, soyad, soyadı, soyisim, фамилия, прізвище",
    "email": "e-mail-adresse, adres e-mail, adresse e-mail, e-mailová adresa, e-mail-cím, e-posta, "
    "e-posta adresi, почта, электронная почта, адрес электронной почты, username",
}
_LOOSE = {
    "no",
    "nr",
    "num",
    "id",
    "membership",
    "member",
    "members",
    "player",
    "players",
    "attendee",
    *_NAME_ALSO,
}
# What a form wraps round the word that matters.
_WRAPPING = {
    *(
        "what",
        "whats",
        "is",
        "are",
        "your",
        "you",
        "please",
        "enter",
        "type",
        "the",
        "of",
        "s",
        "and",
        "full",
    ),
    *("will", "be", "if", "known", "any", "optional", "required", "here", "tonight", "my", "i", "am", "can"),
}
_WHOSE = {
    "attendee",
    "participant",
    "player",
    "players",
    "member",
    "guest",
    "registrant",
    "entrant",
    "holder",
}
_FIRST, _LAST = {"first", "given", "forename", "firstname"}, {"last", "family", "surname", "lastname"}
_OTHER_PARTS = {"prefix", "suffix", "middle"}
_NAME_WORDS = {"name", "names", "fullname", "forename", "firstname", "surname", "lastname"}
_ATTENDING = {"attending", "attend", "attendance", "coming", "come", "going", "playing", "rsvp", "status"}
_NOT = {"not", "unable", "cannot", "cant", "t"}  # The last is what is left of "can't".
_SEAT = re.compile(r"(?<=[^\W\d])[\s_#]*[1-5](?!\d)|\s[A-E]$")


class Fit(IntEnum):
    """How surely a heading names its field."""

    WEAK = 1
    """It has the word among others, as "Team name" does."""
    LOOSE = 2
    """It often heads something else, as "Member" and "ID" do."""
    CLEAR = 3


class Meaning(NamedTuple):
    field: str
    fit: Fit
    listed: bool = False
    """It is one of the field's spellings, and not made out from its words."""
    documented: bool = False


def heading_key(text: str) -> str:
    """ "E-mail", "e_mail" and "Email (optional)" are one heading; so are "Table no." and "Table #"."""
    plain = without_accents(text[:80].replace("№", "#")).casefold().replace("+/-", "plusminus")
    plain = re.sub(r"\(.*?\)|\[.*?\]", "", plain).replace("#", " number")
    words = re.findall(r"[^\W_]+", plain)
    return "".join("number" if word in ("no", "nr", "num") else word for word in words)


def heading_index(headings: Headings) -> dict[str, tuple[str, bool]]:
    """Maps each heading's key to its field, and whether it is the documented spelling."""
    index = {}
    for field, spellings in headings.items():
        for spelling in spellings:
            index[heading_key(spelling)] = (field, spelling == spellings[0])
            if field in _COUNTED:
                for suffix in ("number", "no", "id"):
                    index[heading_key(spelling) + suffix] = (field, False)
    return index


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", without_accents(text[:200]).casefold())


class Vocabulary:
    """What the headings of one kind of file may mean. The cells below them have the last word."""

    def __init__(self, headings: Headings) -> None:
        self.fields = list(headings)
        self._index = heading_index(headings)
        self._abroad = {
            heading_key(spelling): field
            for field, listed in _ABROAD.items()
            for spelling in listed.split(",")
        }

    def meaning(self, heading: str) -> Meaning | None:
        found = self._meaning(heading) if heading else None
        return found if found and found.field in self.fields else None

    def seat_meaning(self, heading: str) -> Meaning | None:
        """In a row that holds a whole table, "Score 2" is a score."""
        return self.meaning(_SEAT.sub(" ", heading[:80], count=1))

    def _meaning(self, heading: str) -> Meaning | None:
        key, words = heading_key(heading), words_of(re.sub(r"\(.*?\)|\[.*?\]", "", heading[:200]))
        part = _name_part(set(words_of(heading)))
        if part == "name" and not _OTHER_PARTS.isdisjoint(words_of(heading)):
            return None
        if key in self._index:
            field, documented = self._index[key]
            if field == "name" and part in ("first_name", "surname"):  # "Name (First)"
                return Meaning(part, Fit.CLEAR, listed=True)
            is_loose = set(words) <= _LOOSE and len(words) < 2 and not (documented and field == "name")
            return Meaning(field, Fit.LOOSE if is_loose else Fit.CLEAR, True, documented and not is_loose)
        if key in self._abroad:
            return Meaning(self._abroad[key], Fit.CLEAR)
        bare = [word for word in words if word not in _WRAPPING]
        others = set(bare) - _WHOSE
        if words != ["ticket", "name"]:  # That names a kind of ticket, and not its holder.
            others.discard("ticket")
        if part:
            is_clear = others <= _NAME_WORDS | _FIRST | _LAST and "guest" not in words[-1:]
            return Meaning(part, Fit.CLEAR if is_clear else Fit.WEAK)
        field, _ = self._index.get(heading_key(" ".join(bare)), ("", False))
        if field == "number" and len(bare) > 1:
            return Meaning(field, Fit.CLEAR)
        if others & {"email", "mail"}:
            return Meaning("email", Fit.CLEAR if others <= {"e", "email", "mail", "address"} else Fit.WEAK)
        if others & _ATTENDING and others & _NOT and others <= _ATTENDING | _NOT | {"to", "able"}:
            return Meaning("cancelled", Fit.CLEAR)  # Under "Unable to attend", it is yes that means no.
        if others & _ATTENDING:
            return Meaning("attending", Fit.CLEAR if others <= _ATTENDING else Fit.WEAK)
        return Meaning("name", Fit.LOOSE) if words == ["attendee"] else None


def _name_part(words: set[str]) -> str | None:
    if not words & _NAME_WORDS:
        return None
    is_first, is_last = bool(words & _FIRST), bool(words & _LAST)
    if is_first == is_last or "full" in words or {"name", "surname"} <= words:
        return "name"
    return "first_name" if is_first else "surname"
