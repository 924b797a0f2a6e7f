"""Ranks the code pages in which a file might be, by how much its words look like names in each.

A roster holds a handful of accented letters, too few for the statistics of a general detector. And the reader
needs every plausible page, to ask about, rather than the likeliest alone.
"""

import re
import unicodedata
from contextlib import suppress
from itertools import islice
from typing import NamedTuple


class CodePage(NamedTuple):
    label: str
    rarity: float
    """What it must make up, in oddness, to beat the usual page."""


CODE_PAGES = {
    "windows-1252": CodePage("Western European (Windows)", 0),
    "windows-1250": CodePage("Central European (Windows)", 1),
    "windows-1254": CodePage("Turkish (Windows)", 1),
    "windows-1251": CodePage("Cyrillic (Windows)", 1),
    "windows-1257": CodePage("Baltic (Windows)", 2),
    "windows-1253": CodePage("Greek (Windows)", 2),
    "mac-roman": CodePage("Western European (Mac)", 1.5),
    "mac-latin2": CodePage("Central European (Mac)", 3),
    "mac-turkish": CodePage("Turkish (Mac)", 3),
    "mac-cyrillic": CodePage("Cyrillic (Mac)", 3),
    "iso-8859-2": CodePage("Central European (ISO)", 2),
    "iso-8859-5": CodePage("Cyrillic (ISO)", 3),
    "koi8-u": CodePage("Cyrillic (KOI8)", 2),
    "cp850": CodePage("Western European (DOS)", 2.5),
    "cp852": CodePage("Central European (DOS)", 2.5),
    "cp857": CodePage("Turkish (DOS)", 2.5),
    "cp866": CodePage("Cyrillic (DOS)", 2.5),
}

# Oddness is counted in these units. A letter in its usual place counts 1.
_RARE, _MISPLACED, _SYMBOL = 2, 4, 9
_CLOSE = 3
_GARBLED = 6
_MOST_WORDS = 150

_WORD = re.compile(rb"[A-Za-z\x80-\xff]{1,40}")
_CYRILLIC = "абвгдеёжзийклмнопрстуфхцчшщъыьэюяіїєґўјљњћђџ"
_GREEK = "αβγδεζηθικλμνξοπρσςτυφχψωάέήίόύώϊϋ"
_ALPHABETS = [
    set(letters)
    for letters in (
        *("àâçéèêëîïôœùûüÿ", "äöüßé", "áéíóúñü", "áàâãçéêíóôõú", "àèéìòùíïóúç", "åæøéäöü", "áðéíóúýþæö"),
        *("ąćęłńóśźż", "áčďéěíňóřšťúůýžäöü", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "čćđšž", "ăâîşţ"),
        *("çğıöşüâî", "ąčęėįšųūž", "āčēģīķļņšūž", "äöõüšž", _CYRILLIC, _GREEK),
    )
]
_RARE_LETTERS = set("ÿĺŕďťûùìįųţźģъэщфцюґўљњћђџψξζϊϋ")
_VOWEL = "[aeiouyàáâãäåæèéêëìíîïòóôõöøùúûüýąęěůőűăıėāēīū]"
_CONSONANT = f"(?!{_VOWEL})\\w"
_AFTER_VOWEL, _AFTER_CONSONANT = f"(?<={_VOWEL})", f"(?<={_CONSONANT})"
_BESIDE_VOWEL = f"{_AFTER_VOWEL}.|.{_VOWEL}"
# Where letters stand that share a byte with another page's. The dot is the letter, in a lower-case word.
_USUAL_PLACES = {
    letter: re.compile(place)
    for letters, place in {
        "čšž": f"{_BESIDE_VOWEL}|^.|(?<={_CONSONANT}r).",
        "řłľşţđťďśźżģķļņ": f"{_BESIDE_VOWEL}|^.",
        "ğň": f"{_AFTER_VOWEL}.",
        "ñ": f"(?:^|{_AFTER_VOWEL}).{_VOWEL}",
        "ń": f"{_AFTER_VOWEL}.(?!{_VOWEL})",
        "ć": f"{_AFTER_VOWEL}.(?:$|{_VOWEL})|^.(?:{_VOWEL}|w)|(?<=ś).",
        "è": f"(?<![aeoáéí]).(?!{_VOWEL}|k)",
        "ê": "(?<![aeo]).(?:[lmnprstv]|ch|$)",
        "øæå": f"(?<!{_VOWEL}).(?![aiouáíéý])",
        "ąę": f"(?:{_AFTER_CONSONANT}|(?<=i)).(?![mnrv]|{_VOWEL})",
        "ě": "(?<=[bdfmnptv]).",
        "ůűő": f"(?:^|{_AFTER_CONSONANT}|(?<=y)).(?!{_VOWEL})",
        "ă": f"{_AFTER_CONSONANT}.(?![eo])",
        "ã": ".(?:[eo]|$)",
        "õ": ".(?:e|n[iu]|iv)",
        "àìòùųį": ".$",
        "ï": f"{_AFTER_VOWEL}.",
        "ėēīāū": f"(?:^|{_AFTER_CONSONANT}).",
        "ý": f"{_AFTER_CONSONANT}.r?$",
        "ç": "(?<=[aeiouıöüé]).|.[aeiouıöüãõ]|(?<=[nr]).$",
        "ä": "(?<!y).",
        "ü": "(?<!i).",
        "ı": "(?<![aeiou])(?<![eiouéáí].)(?<![eiouéáí]..).(?![aeiou])",
        "þ": ".(?:[oóu]r|r)",
        "ð": f"(?<={_VOWEL}|[rfg]).(?:[bjmnrv]|ur|ar|[ai]?$)",
        "ьъый": "(?<=.).|^й",
        "ς": ".$",
        "σ": "..",
    }.items()
    for letter in letters
}
_PUNCTUATION = set("\u00a0‘’‚“”„«»–—…•€£°№§©®×½¿¡´")
_INSIDE_NAMES = set("\u00a0’´–—")


def plausible_pages(data: bytes) -> list[str]:
    """The likeliest first. None, if the bytes make nonsense in every page."""
    accented = (found[0] for found in _WORD.finditer(data) if not found[0].isascii())
    words = list(islice(dict.fromkeys(accented), _MOST_WORDS))
    costs = {}
    for name, page in CODE_PAGES.items():
        with suppress(UnicodeDecodeError):
            data.decode(name)
            costs[name] = page.rarity + sum(_oddness(word.decode(name)) for word in words)
    least = min(costs.values())
    if least > _CLOSE + _GARBLED * sum(byte > 127 for word in words for byte in word):
        return []
    return sorted((name for name in costs if costs[name] < least + _CLOSE), key=costs.__getitem__)


def _oddness(text: str) -> float:
    cost: float = sum(_symbol_oddness(text, at) for at, each in enumerate(text) if not _is_letter(each))
    return cost + sum(map(_word_oddness, "".join(each if _is_letter(each) else " " for each in text).split()))


def _is_letter(character: str) -> bool:
    return unicodedata.category(character) in ("Ll", "Lu") and character not in "µƒ"


def _symbol_oddness(text: str, at: int) -> float:
    symbol, before, after = text[at], text[at - 1 : at].isalpha(), text[at + 1 : at + 2].isalpha()
    if symbol not in _PUNCTUATION or (before and after and symbol not in _INSIDE_NAMES):
        return _SYMBOL
    if symbol in "\u00a0’" or not (before or after) or (before and after):
        return 1 + _RARE * (symbol == "´")
    is_paired = sum(each in "‘’‚“”„«»" for each in text) > 1
    return 1 if is_paired else 1 + _MISPLACED


def _word_oddness(word: str) -> float:
    lower = word.replace("İ", "i").lower()
    accented = {letter for letter in lower if not letter.isascii()}
    cost = float("İ" in word)
    for at, letter in enumerate(lower):
        if letter in accented:
            place = _USUAL_PLACES.get(letter)
            cost += (
                1
                + _RARE * (letter in _RARE_LETTERS)
                + _MISPLACED * bool(place and not place.match(lower, at))
            )
    if not any(accented <= alphabet for alphabet in _ALPHABETS):
        cost += _MISPLACED * (1 + len(accented) / 2)
    if not word.isascii() and not (word.istitle() or word.islower() or word.replace("ß", "").isupper()):
        cost += _SYMBOL
    if accented & {*_CYRILLIC, *_GREEK}:
        cost += _SYMBOL * any(map(str.isascii, word)) + _MISPLACED * (len(word) == 1)
        is_greek = not accented.isdisjoint(_GREEK)
        cost += _MISPLACED * (
            is_greek and not word.isupper() and sum(each in "άέήίόύώ" for each in lower) != 1
        )
    elif re.search(r"[^a-z]{3}", lower):
        cost += _MISPLACED
    return cost
