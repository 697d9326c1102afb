"""Markdown tables, printed a line at a time so that a run that is cut short loses nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TextIO

from .session import Result

MISSING = "–"
FEWEST_RUNS = 7


def figure(value: float | None) -> str:
    if value is None:
        return MISSING
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def time(result: Result, name: str = "ms") -> str:
    value = result.number(name)
    if value is None:
        return "failed" if "error" in result.fields else MISSING
    if "scaled" in result.fields:
        return f"~{figure(value)}"
    return figure(value) + ("†" if (result.number("runs") or 0) < FEWEST_RUNS else "")


def quotient(dividend: float | None, divisor: float | None) -> float | None:
    return dividend / divisor if dividend is not None and divisor else None


def product(factor: float | None, value: float | None) -> float | None:
    return factor * value if factor is not None and value is not None else None


def ratio(dividend: float | None, divisor: float | None) -> str:
    value = quotient(dividend, divisor)
    return MISSING if value is None else f"{figure(value)}×"


def least(values: Iterable[float | None]) -> float | None:
    return min((value for value in values if value is not None), default=None)


@dataclass
class Report:
    streams: list[TextIO]
    met: int = 0
    missed: int = 0
    _widths: list[int] = field(default_factory=list)

    def say(self, text: str = "") -> None:
        for stream in self.streams:
            print(text, file=stream, flush=True)

    def table(self, title: str, *columns: str) -> None:
        self._widths = [max(len(name), 8 if index else 10) for index, name in enumerate(columns)]
        self.say(f"\n## {title}\n")
        self.line(*columns)
        self.line(*("-" * width for width in self._widths))

    def line(self, *cells: str) -> None:
        padded = (cell.ljust(width) for cell, width in zip(cells, self._widths, strict=True))
        self.say(f"| {' | '.join(padded)} |")

    def judge(self, value: float | None, limit: float | None) -> str:
        """Whether the value is within its limit."""
        if value is None or limit is None:
            return MISSING
        self.met += value <= limit
        self.missed += value > limit
        return "yes" if value <= limit else "**no**"
