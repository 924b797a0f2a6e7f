"""Results drawn as a PNG for a group chat: a night's podium, or a table."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from io import BytesIO

import fontpkg_noto_sans
from fontTools.ttLib import TTFont
from fontTools.unicodedata import script
from PIL import Image, ImageDraw, ImageFont

_FONT = fontpkg_noto_sans.ROOT / "files" / "NotoSans[wdth,wght].ttf"
_UNSHAPED_SCRIPTS = {"Latn", "Grek", "Cyrl", "Zyyy"}
"""In these scripts, letters are simply set side by side. The last code is for digits and punctuation."""

_WIDTH, _HEIGHT, _MARGIN, _ROW = 1200, 630, 60, 64
_FELT, _STRIPE, _CREAM, _GOLD = "#123a2b", "#1b4c39", "#f7f1e1", "#e9b95c"
_STEPS = {1: (_GOLD, 250), 2: ("#cfd4d6", 200), 3: ("#d39a6a", 160)}
_MOST_ON_PODIUM, _MOST_ROWS = 4, 20
_SMALLEST_TYPE = 20


@dataclass(frozen=True)
class Line:
    place: int
    name: str
    figure: str


@dataclass(frozen=True)
class Picture:
    title: str
    lines: tuple[Line, ...]
    note: str
    is_podium: bool

    @classmethod
    def of(cls, title: str, lines: Sequence[Line], note: str, *, podium: bool) -> "Picture":
        """Choose what the picture shows. A podium that is crowded by ties becomes a table."""
        top = tuple(line for line in lines if line.place in _STEPS)
        if podium and 0 < len(top) <= _MOST_ON_PODIUM:
            return cls(title, top, note, is_podium=True)
        if len(lines) > _MOST_ROWS:
            note = f"The first {_MOST_ROWS} of {len(lines)}. {note}"
        return cls(title, tuple(lines[:_MOST_ROWS]), note, is_podium=False)

    @property
    def can_be_drawn(self) -> bool:
        """Return whether every letter would be drawn correctly."""
        text = _tidy(" ".join([self.title, *(line.name for line in self.lines)]))
        return all(ord(each) in _letters() and script(each) in _UNSHAPED_SCRIPTS for each in set(text))


@lru_cache(maxsize=16)
def draw_png(picture: Picture) -> bytes:
    height = _HEIGHT if picture.is_podium else max(_HEIGHT, 230 + _ROW * len(picture.lines))
    image = Image.new("RGB", (_WIDTH, height), _FELT)
    pen, room = ImageDraw.Draw(image), _WIDTH - 2 * _MARGIN
    _write(pen, (_WIDTH // 2, 75), picture.title, 56, room, bold=True)
    (_draw_podium if picture.is_podium else _draw_table)(pen, picture.lines)
    _write(pen, (_WIDTH // 2, height - 42), picture.note, 28, room)
    file = BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _draw_podium(pen: ImageDraw.ImageDraw, lines: Sequence[Line]) -> None:
    width, floor = (_WIDTH - 2 * _MARGIN) // len(lines), _HEIGHT - 85
    for column, line in enumerate([*lines[1:2], lines[0], *lines[2:]]):
        colour, height = _STEPS[line.place]
        left, top = _MARGIN + column * width, floor - height
        middle, room = left + width // 2, width - 24
        pen.rounded_rectangle((left + 8, top, left + width - 8, floor), 14, colour)
        _write(pen, (middle, top + 50), str(line.place), 72, room, colour=_FELT, bold=True)
        _write(pen, (middle, top + 120), line.figure, 40, room, colour=_FELT)
        words = line.name.split()
        half = (len(words) + 1) // 2
        fits = _font(44, True).getlength(line.name) <= room
        parts = [line.name] if fits or len(words) < 2 else [" ".join(words[half:]), " ".join(words[:half])]
        for row, part in enumerate(parts):
            _write(pen, (middle, top - 40 - 52 * row), part, 44, room, bold=True)


def _draw_table(pen: ImageDraw.ImageDraw, lines: Sequence[Line]) -> None:
    for row, line in enumerate(lines):
        top, leads = 140 + row * _ROW, line.place == 1
        middle, colour = top + _ROW // 2, _GOLD if leads else _CREAM
        if row % 2 == 0:
            pen.rounded_rectangle((_MARGIN, top, _WIDTH - _MARGIN, top + _ROW), 10, _STRIPE)
        _write(pen, (140, middle), str(line.place), 40, 70, colour=colour, anchor="rm", bold=True)
        _write(pen, (175, middle), line.name, 40, 730, colour=colour, anchor="lm", bold=leads)
        _write(pen, (1115, middle), line.figure, 40, 190, colour=colour, anchor="rm", bold=True)


def _write(
    pen: ImageDraw.ImageDraw,
    at: tuple[int, int],
    text: str,
    size: int,
    room: int,
    *,
    colour: str = _CREAM,
    anchor: str = "mm",
    bold: bool = False,
) -> None:
    """Write one line. If it is wider than `room`, it is made smaller, and then cut short."""
    text = _tidy(text)
    while size > _SMALLEST_TYPE and _font(size, bold).getlength(text) > room:
        size -= 4
    while _font(size, bold).getlength(text) > room:
        text = text[:-2] + "…"
    pen.text(at, text, colour, _font(size, bold), anchor)


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


@cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(_FONT, size, layout_engine=ImageFont.Layout.BASIC)
    font.set_variation_by_name("Bold" if bold else "Regular")
    return font


@cache
def _letters() -> frozenset[int]:
    with TTFont(_FONT, lazy=True) as font:
        return frozenset(font.getBestCmap())
