"""A page as wide as a phone, filled from the top down. One unit is one pixel on that phone."""

import re
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import LoadFlags
from matplotlib.patches import Polygon, Rectangle

WIDTH, LEFT, RIGHT = 390, 14, 376
# Blue and vermilion are from Okabe and Ito's palette. No meaning rests on colour alone.
BLUE, ALERT, INK, GREY, FAINT = "#0072B2", "#A84300", "#1A1A1A", "#555555", "#D9D9D9"

_FONT = "DejaVu Sans"
_LEADING = 1.28
_POINTS_PER_INCH = 72
_SHARPNESS = 3


class Canvas:
    def __init__(self) -> None:
        self.y = 12.0
        self._figure = Figure(dpi=_POINTS_PER_INCH * _SHARPNESS, facecolor="white")
        self._axes = self._figure.add_axes((0, 0, 1, 1))
        self._axes.set_axis_off()

    def write(
        self,
        text: str,
        size: float = 12,
        *,
        lines: int = 2,
        bold: bool = False,
        colour: str = INK,
    ) -> None:
        """A paragraph below what is there, cut short if it needs more lines."""
        for line in _wrapped(_printable(text, bold), (RIGHT - LEFT) / size, lines, bold):
            self.label(LEFT, self.y + size * 0.65, line, size, bold=bold, colour=colour)
            self.y += size * _LEADING

    def label(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 12,
        *,
        align: str = "left",
        bold: bool = False,
        colour: str = INK,
    ) -> None:
        """A few words, centred on the height `y`."""
        self._axes.text(
            x,
            y + size * 0.36,
            text,
            size=size,
            family=_FONT,
            weight="bold" if bold else "normal",
            color=colour,
            ha=align,
            parse_math=False,
            usetex=False,
        )

    def line(self, xs: Sequence[float], ys: Sequence[float], colour: str, **style: Any) -> None:
        self._axes.plot(xs, ys, color=colour, solid_capstyle="butt", **style)

    def box(self, x: float, y: float, width: float, height: float, **style: Any) -> None:
        self._axes.add_patch(Rectangle((x, y), width, height, zorder=3, **style))

    def shape(self, corners: Sequence[tuple[float, float]], colour: str) -> None:
        self._axes.add_patch(Polygon(corners, zorder=3, facecolor=colour, linewidth=0))

    def png(self) -> bytes:
        height = round(self.y + 12)
        self._axes.set(xlim=(0, WIDTH), ylim=(height, 0))
        self._figure.set_size_inches(WIDTH / _POINTS_PER_INCH, height / _POINTS_PER_INCH)
        picture = BytesIO()
        FigureCanvasAgg(self._figure).print_png(picture)  # type: ignore[no-untyped-call]
        return picture.getvalue()


def width_of(text: str, bold: bool = False) -> float:
    """In multiples of the type size."""
    return sum(_advance(letter, bold) or 0 for letter in text)


@cache
def _advance(letter: str, bold: bool) -> float | None:
    """None for a letter that the font lacks."""
    font = get_font(findfont(FontProperties(family=[_FONT], weight="bold" if bold else "normal")))
    if not font.get_char_index(ord(letter)):
        return None
    font.set_size(100, _POINTS_PER_INCH)
    return font.load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100


def _printable(text: str, bold: bool) -> str:
    letters = (letter for letter in " ".join(text[:2000].split()) if letter.isprintable())
    shown = "".join("□" if _advance(letter, bold) is None else letter for letter in letters)
    return re.sub("□{4,}", "□□□", shown)


def _wrapped(text: str, room: float, limit: int, bold: bool) -> list[str]:
    lines: list[str] = []
    while text and len(lines) < limit:
        if width_of(text, bold) <= room:
            return [*lines, text]
        is_last = len(lines) == limit - 1
        end, used = 0, width_of("…", bold) if is_last else 0
        while (used := used + width_of(text[end], bold)) <= room:
            end += 1
        line = text[: end + 1].rpartition(" ")[0] or text[:end]
        lines.append(f"{line}…" if is_last else line)
        text = text[len(line) :].lstrip()
    return lines
