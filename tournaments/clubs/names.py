"""This module decides whether two spellings are the same name, or are only close."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

_UNACCENTED = str.maketrans("łŁøØđĐı", "lLoOdDi")
_APOSTROPHES = str.maketrans("’‘ʼ", "'''")
_GENERATIONS = ("jr", "sr", "jnr", "snr", "junior", "senior", "ii", "iii", "mrs")
_SHORTEST_TO_MISSPELL = 4


@dataclass(frozen=True)
class Person:
    """This is the person whom a row is about, given by any of a name, a club number and a reference.

    An e-mail address may be given too.
    """

    name: str
    number: int | None = None
    reference: str = ""
    email: str = ""

    def __str__(self) -> str:
        return self.name or self.reference or f"number {self.number}"


def joined_name(whole: str, first: str, last: str) -> str:
    """Return the full name, allowing for people who put their whole name where the first is asked for."""
    return whole or (first if first.endswith(f" {last}") else f"{first} {last}".strip())


def name_key(name: str) -> str:
    """Return a key that ignores case, spacing, and how accents and apostrophes are encoded."""
    return unicodedata.normalize("NFC", " ".join(name.translate(_APOSTROPHES).casefold().split()))


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    decomposed = unicodedata.normalize("NFKD", text.translate(_UNACCENTED))
    return "".join(character for character in decomposed if not unicodedata.combining(character))


def is_same_or_longer(one: str, other: str) -> bool:
    """Return whether two names have the same words in any order, or one only adds words to the other.

    Words may be added only to a name of two or more words.
    """
    shorter, longer = sorted((set(words_of(one)), set(words_of(other))), key=len)
    adds = longer - shorter
    return shorter <= longer and (not adds or (len(shorter) > 1 and adds.isdisjoint(_GENERATIONS)))


class NearNames:
    """Finds the known names that a new one may be a misspelling of, without comparing every pair."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_form: defaultdict[str, set[str]] = defaultdict(set)
        self._by_short_form: defaultdict[str, set[str]] = defaultdict(set)
        for name in names:
            for form in _spellings(name):
                self._by_form[form].add(name)
            for form in _short_forms(name):
                self._by_short_form[form].add(name)

    def __call__(self, name: str) -> list[str]:
        found = {known for form in _spellings(name) for known in self._by_form.get(form, ())}
        found |= self._by_short_form.get(" ".join(words_of(name)), set())
        # "Guest 1" and "Guest 2" are told apart on purpose.
        return sorted(known for known in found if re.findall(r"\d+", known) == re.findall(r"\d+", name))


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", without_accents(name).casefold())


def _spellings(name: str) -> set[str]:
    """Return forms that two names share if they differ in accents, punctuation, word order or one letter."""
    words = words_of(name)
    forms = {"".join(words), "".join(sorted(words))} - {""}
    for index, word in enumerate(words):
        # A name of one word must be longer to count as misspelt, since Mary is not a misspelling of Mark.
        if len(word) >= _SHORTEST_TO_MISSPELL + (len(words) == 1):
            before, after = "".join(words[:index]), "".join(words[index + 1 :])
            forms |= {before + word[:cut] + word[cut + 1 :] + after for cut in range(len(word))}
    return forms


def _short_forms(name: str) -> set[str]:
    words = words_of(name)
    if len(words) < 2:
        return set()
    first, last = words[0], words[-1]
    return {first, last, f"{first} {last}", f"{first[0]} {last}", f"{first} {last[0]}"}
