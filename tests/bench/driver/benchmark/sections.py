"""The benchmark's sections, and the lines that each has unless options say otherwise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from . import auto, baseline, command, editing, filters, photo, quality, situations
from .photo_row import FORMATS_OF_CHANNELS, PhotoRow
from .photo_rows import PHOTO_ROWS
from .rows import Row
from .session import Case, Session
from .table import Report


@cache
def parse_row(name: str) -> Row | PhotoRow:
    """One row for each name, so that its window is made once."""
    return PHOTO_ROWS.get(name) or Row.parse(name)


@dataclass(frozen=True)
class Section:
    print_table: Callable[[Session, Report, Sequence[Case]], None]
    groups: dict[str, str]  # Rows, and the formats in which they are timed.
    on_photo: bool = False  # It takes only the photograph's rows; otherwise only the others.

    def cases(self, rows: Sequence[str] | None, formats: Sequence[str] | None) -> list[Case]:
        usual = {
            row: names.split() for group, names in self.groups.items() for row in group.split()
        }
        fallback = next(iter(usual.values()), [])
        return [
            (parse_row(row), name)
            for row in rows or usual
            if (row in PHOTO_ROWS) == self.on_photo
            for name in formats or usual.get(row, fallback)
        ]


def _photo_groups(*columns: int) -> dict[str, str]:
    return {
        name: " ".join(FORMATS_OF_CHANNELS[row.channels][column] for column in columns)
        for name, row in PHOTO_ROWS.items()
    }


BOTH = "u8 float"
OTHERS = "u16 half rgb-u8 grey-u8 grey-u16"
FOUR = "laplacian conv-5 min-8 box-7"
EVERYDAY = "min-8 disc-25 box-7 box-50 laplacian conv-5 conv-15 gauss-10 median-7"

SECTIONS = {
    "kernels": Section(
        filters.kernels,
        {
            "laplacian conv-5 conv-15 conv-31 min-1 min-8 min-50 disc-25 box-7 box-50": BOTH,
            "sobel gauss-2 gauss-10 gauss-20 gauss-30 gauss-100 gauss-250": BOTH,
            "median-3 median-7 median-15 median-51": "u8 u16 float",
            "conv-63 conv-127 conv-255 conv-511": "float",
        },
    ),
    "whole": Section(filters.whole, {EVERYDAY: BOTH, "top-hat-50": "u8"}),
    "format-kernels": Section(filters.kernels, {FOUR: OTHERS}),
    "format-whole": Section(filters.whole, {"min-8 box-7": OTHERS}),
    "hosts": Section(
        filters.hosts, {"min-8 box-7": BOTH, "laplacian disc-25 box-50 min-500 box-500": "u8"}
    ),
    "radius": Section(situations.radius, {"min-500 box-500": BOTH}),
    "chain": Section(situations.chain, {"min-8": BOTH}),
    "small": Section(situations.small, {FOUR: BOTH}),
    "slider": Section(situations.slider, {"min-2 disc-2 box-4 gauss-2 median-5": "u8"}),
    "first-use": Section(situations.first_use, {EVERYDAY: BOTH, "median-51 conv-127": "u8"}),
    "huge": Section(situations.huge, {"min-8": "u8"}),
    "painting": Section(editing.painting, {"gauss-60 median-141": "u8"}),
    "waiting": Section(editing.waiting, {"gauss-100 disc-2000": "u8"}),
    "keeping": Section(editing.keeping, {"min-1": "u8 float"}),
    "native": Section(filters.native, {EVERYDAY: BOTH, "conv-31 conv-127": "float"}),
    "native-blurs": Section(
        situations.native_blurs,
        {"gauss-3 gauss-7 gauss-10 gauss-16 gauss-30 gauss-100 gauss-250 log-100": "u8"},
    ),
    "photo-kernels": Section(photo.kernels, _photo_groups(0), on_photo=True),
    "photo-whole": Section(filters.whole, _photo_groups(1, 0), on_photo=True),
    "photo-native": Section(photo.native, _photo_groups(2), on_photo=True),
    "photo-first-use": Section(situations.first_use, _photo_groups(1, 0), on_photo=True),
    "denoise-quality": Section(quality.denoisers, {"denoise": "rgb-u8"}, on_photo=True),
    "long-chains": Section(photo.long_chains, {"gauss-1": "rgb-u8"}),
    "auto-slow": Section(auto.slow, {"gauss-10 min-8 box-7 median-7 conv-15 disc-25": "u8"}),
    "auto-heavy": Section(auto.heavy, {"median-15 median-51 conv-127": "u8"}),
    "process-small": Section(situations.process_small, {FOUR: "u8"}),
    "process-full": Section(situations.process_full, {"box-7": "u8"}),
    "apply": Section(command.apply, {"median-7": "grey-u16"}),
}

BASELINE_SECTIONS = {
    "baseline-kernels": Section(baseline.kernels, SECTIONS["kernels"].groups),
    "baseline-whole": Section(baseline.whole, SECTIONS["whole"].groups),
    "baseline-hosts": Section(baseline.hosts, SECTIONS["hosts"].groups),
    "baseline-native": Section(
        baseline.native, {**SECTIONS["native"].groups, "disc-median-25 disc-median-50": "u8 rgb-u8"}
    ),
}
