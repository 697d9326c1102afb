"""The main figures as an SVG chart: a dot for each time, on a logarithmic axis."""

import math
from dataclasses import dataclass
from html import escape

from .sections import SECTIONS
from .session import Session
from .table import figure, least

WIDTH, LEFT, RIGHT, LINE = 760, 130, 670, 20
OURS, OTHER, GRID, INK = "#0b6bcb", "#c2571a", "#dddddd", "#222222"


@dataclass(frozen=True)
class Pair:
    label: str
    ours: float
    other: float


def _pairs(session: Session, section: str, field: str, others: tuple[str, ...]) -> list[Pair]:
    """Only what has been measured already, in the first format of each row."""
    size = "x".join(map(str, session.settings.size))

    def known(key: str, name: str) -> float | None:
        result = session.results.get(f"{key} {size}")
        return result.number(name) if result else None

    pairs: dict[str, Pair] = {}
    for row, format_name in SECTIONS[section].cases(None, None):
        what = f"{row.name} {format_name}"
        ours = known(f"ours {'blit' if section == 'whole' else section} {what}", field)
        other = least(known(f"{name} {what}", "ms") for name in others)
        if ours and other:
            pairs.setdefault(row.name, Pair(what, ours, other))
    return list(pairs.values())


def _text(x: float, y: float, text: str, anchor: str = "start", colour: str = INK) -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(text)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}"/>'


def _panel(top: int, title: str, other_name: str, pairs: list[Pair]) -> list[str]:
    times = [time for pair in pairs for time in (pair.ours, pair.other)]
    low = math.floor(math.log10(min(times)))
    high = math.floor(math.log10(max(times))) + 1

    def place(time: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(time) - low) / (high - low)

    bottom = top + LINE * (len(pairs) + 1)
    parts = [
        f'<g font-weight="bold">{_text(12, top, title)}</g>',
        _text(RIGHT - 190, top, "● gegl-gpu", colour=OURS),
        _text(RIGHT - 100, top, f"● {other_name}", colour=OTHER),
    ]
    for power in range(low, high + 1):
        x = place(10.0**power)
        parts += [_line(x, top + 10, x, bottom - 6, GRID)]
        parts += [_text(x, bottom + 8, f"{10.0**power:g} ms", "middle")]
    for index, pair in enumerate(pairs):
        y = top + LINE * (index + 1) + 4
        parts += [
            _text(LEFT - 12, y + 4, pair.label, "end"),
            _line(place(pair.ours), y, place(pair.other), y, "#999999"),
            f'<circle cx="{place(pair.other):.1f}" cy="{y}" r="5" fill="{OTHER}"/>',
            f'<circle cx="{place(pair.ours):.1f}" cy="{y}" r="5" fill="{OURS}"/>',
            _text(WIDTH - 16, y + 4, f"{figure(pair.other / pair.ours)}×", "end"),
        ]
    return parts


def draw(session: Session) -> str | None:
    """None if no time has a counterpart."""
    panels = [
        ("Buffer in, buffer out", "stock GEGL", _pairs(session, "whole", "ms", ("stock",))),
        (
            "Kernels alone",
            "the faster of NPP and CuPy",
            _pairs(session, "kernels", "kernels", ("npp", "cupy")),
        ),
    ]
    parts, top = [], 26
    for title, other_name, pairs in panels:
        if pairs:
            parts += _panel(top, title, other_name, pairs)
            top += LINE * (len(pairs) + 3) + 6
    if not parts:
        return None
    width, height = session.settings.size
    caption = f"{width}×{height} RGBA on {session.describe('ours', 'device')}. Left is faster."
    frame = f'viewBox="0 0 {WIDTH} {top}" width="{WIDTH}" font-size="12"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {frame} font-family="sans-serif">',
            '<rect width="100%" height="100%" fill="white"/>',
            *parts,
            _text(12, top - 12, caption),
            "</svg>\n",
        ]
    )
