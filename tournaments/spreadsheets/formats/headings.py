"""Guessing a column's field from its heading. The column's cells can overrule the guess."""

import re
from collections.abc import Collection
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from tournaments.clubs.names import words_of

NAME_FIELDS = ("name", "first_name", "surname")
ROSTER = (*NAME_FIELDS, "number", "reference", "email", "attending", "cancelled")
RESULTS = (
    *("sitting", "table", "match", "round", *NAME_FIELDS, "number", "reference", "target", "bid", "meez"),
    *("tricks", "points", "rounds", "dealer", "contract", "penalty", "reason", "bye", "cancelled_penalty"),
    *("cancel_reason", "withdrawn", "decides"),
)
OTHER = "other"
"""The field of a heading that plainly names something that we do not read, such as a telephone number."""

# These are the known headings of each field. A heading under "name" is read as the first name if a surname
# column stands beside it, and as the surname if a first name column does.
_SPELLINGS = {
    "name": "name, names, player, nom, nombre, nome, naam, namn, navn, jméno, meno, név, nume, ime, ad, adı, "
    "isim, имя, ім'я, imię i nazwisko, nazwisko i imię, jméno a příjmení, meno a priezvisko, ime i prezime, "
    "teljes név, ad soyad, adı soyadı, vor- und nachname, nom et prénom, nom complet, nombre completo, фио, "
    "піб, имя и фамилия, фамилия и имя, фамилия имя, spieler, teilnehmer, gracz, zawodnik, hráč, "
    "oyuncu, игрок",
    "first_name": "first, forenames, christian name, vorname, prénom, voornaam, förnamn, fornavn, imię, "
    "křestní jméno, keresztnév, prenume",
    "surname": "last, second name, nachname, familienname, nom de famille, apellido, apellidos, cognome, "
    "achternaam, efternamn, nazwisko, příjmení, priezvisko, vezetéknév, prezime, soyad, soyadı, soyisim, "
    "фамилия, прізвище",
    "number": "number, club number, club id, member number, member id, membership number, "
    "player number, player id, p number",
    "reference": "reference, ref",
    "email": "email, emails, email address, mail, mail address, contact email",
    "cancelled": "cancelled, canceled, refunded, withdrawn, dropped",
    "sitting": "sitting, session, seating",
    "table": "table, tbl, tab",
    "match": "match, game",
    "round": "round, deal, hand, rd, rnd",
    "target": "target, quota, goal, needed, required, target tricks, tricks needed",
    "bid": "bid, bids",
    "tricks": "tricks, tricks won, tricks taken, tricks made, won, taken, made, trick",
    "points": "points, score, pts, total, result, total points, total score, net, plusminus",
    "rounds": "rounds played",
    "dealer": "dealer, dealt, dealt by",
    "contract": "contract, trump, trumps, trump suit",
    "penalty": "penalty, penalties, penalty points, adjustment",
    "reason": "reason, penalty reason, note, notes, comment, comments",
    "bye": "bye, sat out, sit out",
    **{field: field for field in ("meez", "cancelled_penalty", "cancel_reason", "withdrawn", "decides")},
}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_WRAPPING = _words(
    "what whats is are your you please enter type the of s and full will be if known any optional required "
    "here tonight my i am can"
)
_PERSON = _words(
    "attendee participant player players member members registrant entrant competitor person holder student p"
)
_FIRST, _LAST = _words("first given forename firstname"), _words("last family surname lastname")
_NAME = _words("name names fullname forename firstname surname lastname")
_ID = _words("id number numero nummer identifier code")
_ISSUER = _words("student sis pupil learner candidate matriculation university employee staff")
_IDENTITY = re.compile(r"identifica[ct]\w+|matri[ck](?:el\w*|[ou]l[ae])|stud\w+n(?:umme)?r")
_COMING = _words("attending attend attendance coming come going playing rsvp")
_STATUS = _words(
    "status statut etat estado situacion situacao stato stan stav durum статус enrolment enrollment enrolled "
    "active role"
)
_LEAVING = _words("drop dropped left resigned withdrawal withdrawn withdrew cancellation cancelled inactive")
_NOT = _words("not unable cannot cant t")  # The last is what is left of "can't".
_OTHER = _words(
    "phone telephone mobile tel zip postcode town city country order ticket booking respondent response "
    "entry date time timestamp url team club section group username rank place position seat age dob born"
    " birth joined submission paid gender sex department class course"
)
_SEAT = re.compile(r"(?<!\d)([1-5])(?!\d)(?:st|nd|rd|th)?|(?<=[\s_])([A-Ea-e])(?![^\W_])")


class Fit(IntEnum):
    """How surely a heading names its field."""

    NONE = 0
    WEAK = 1
    """The heading has the field's word among others, as "Team name" does."""
    LOOSE = 2
    """The heading often means something else, as "Member" and "ID" do."""
    CLEAR = 3


class Meaning(NamedTuple):
    field: str = ""
    fit: Fit = Fit.NONE
    seat: str = ""
    """The seat that the heading names, such as the "2" of "Score 2", where a row holds a whole table."""


def _split(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]|ID)", " ", heading[:200]).replace("+/-", "plusminus")
    words = words_of(re.sub("[#№]", " number ", spaced))
    return ["number" if word in ("no", "nr", "num") else word for word in words]


_FIELDS_BY_KEY: dict[str, list[str]] = {}
for _field, _listed in _SPELLINGS.items():
    for _key in ("".join(_split(spelling)) for spelling in _listed.split(",")):
        for _suffix in ("", "number", "id") if _field in RESULTS[:4] else ("",):
            _FIELDS_BY_KEY.setdefault(_key + _suffix, []).append(_field)


@lru_cache(maxsize=2000)
def meaning(heading: str, fields: Collection[str]) -> Meaning:
    """Return which of these fields a heading suggests, and how surely."""
    every, words = set(_split(heading)), _split(re.sub(r"\(.*?\)|\[.*?\]", "", heading))
    bare = [word for word in words if word not in _WRAPPING]
    rest = [word for word in bare if word not in _PERSON]
    if words in (["id"], ["identifier"], ["membership"]) or (words == ["number"] and len(heading) < 5):
        return Meaning("number", Fit.LOOSE)
    if every & _NAME and every & {"prefix", "suffix", "middle"}:
        return Meaning(OTHER)
    if every & _NAME and bool(every & _FIRST) != bool(every & _LAST) and not {"name", "surname"} <= every:
        fit = Fit.CLEAR if set(rest) - {"ticket"} <= _NAME | _FIRST | _LAST else Fit.WEAK
        return Meaning("first_name" if every & _FIRST else "surname", fit)
    if (every & _ID and every & _ISSUER) or ("id" in every and len(every & _ID) > 1):
        return Meaning("reference", Fit.CLEAR)
    if any(map(_IDENTITY.fullmatch, every)):
        return Meaning("reference", Fit.CLEAR)
    for key in (words, bare, [] if rest == ["number"] else rest):  # "Attendee #" numbers a ticket.
        if found := [field for field in _FIELDS_BY_KEY.get("".join(key), ()) if field in fields]:
            return Meaning(found[0], Fit.CLEAR)
    if bare and not rest:
        return Meaning("name", Fit.LOOSE)
    if every & _NAME and words != ["ticket", "name"]:  # "Ticket name" is a kind of ticket, not its holder.
        is_clear = set(rest) - {"ticket"} <= _NAME | _FIRST | _LAST
        return Meaning("name", Fit.CLEAR if is_clear else Fit.WEAK)
    if "cancelled" in fields and every & _LEAVING:
        return Meaning("cancelled", Fit.WEAK)
    if "attending" in fields and every & (_COMING | _STATUS):
        if every & _NOT and set(rest) <= _COMING | _NOT | {"to", "able"}:
            # Under "Unable to attend", a yes means that they are not coming.
            return Meaning("cancelled", Fit.CLEAR)
        return Meaning("attending", Fit.CLEAR if set(rest) <= _COMING else Fit.WEAK)
    if every & {"points", "score", "pts"} and "points" in fields:
        return Meaning("points", Fit.WEAK)
    if every & _OTHER:
        return Meaning(OTHER)
    return Meaning("reference", Fit.WEAK) if every & _ID else Meaning()


def seat_meaning(heading: str) -> Meaning:
    """Return what a heading suggests once its seat is taken off, as in "Score 2" or "P1_Name"."""
    seat = _SEAT.search(heading)
    found = meaning(_SEAT.sub(" ", heading, count=1), RESULTS)
    return found._replace(seat=(seat[1] or seat[2]).upper() if seat else "")
