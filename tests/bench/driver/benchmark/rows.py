"""The filters and pixel formats that can be timed."""

import math
import random
import re
import struct
import sys
from array import array
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True)
class Format:
    babl: str
    dtype: str
    channels: int
    pixel_bytes: int


FORMATS = {
    "u8": Format("R'G'B'A u8", "uint8", 4, 4),
    "float": Format("RGBA float", "float32", 4, 16),
    "u16": Format("R'G'B'A u16", "uint16", 4, 8),
    "half": Format("RGBA half", "float16", 4, 8),
    "rgb-u8": Format("R'G'B' u8", "uint8", 3, 3),
    "rgb-float": Format("RGB float", "float32", 3, 12),
    "grey-float": Format("Y float", "float32", 1, 4),
    "grey-u8": Format("Y' u8", "uint8", 1, 1),
    "grey-u16": Format("Y' u16", "uint16", 1, 2),
}

ROW_NAMES = (
    "laplacian, sobel, conv-SIDE, median-SIDE, disc-median-R, min-R, disc-R, box-R, top-hat-R, "
    "gauss-SIGMA, log-SIGMA"
)
DISCS = ("disc", "disc-median", "top-hat")
FIXED_WINDOWS = {
    "laplacian": [0, 1, 0, 1, -4, 1, 0, 1, 0],
    "sobel": [-1, 0, 1, -2, 0, 2, -1, 0, 1],
}
LARGEST_KERNEL_AS_TEXT = 31


@dataclass(frozen=True)
class Row:
    """A filter with its one parameter, such as min-8."""

    kind: str
    size: int = 0

    @staticmethod
    def parse(name: str) -> "Row":
        if name in FIXED_WINDOWS:
            return Row(name)
        kinds = "conv|median|disc-median|min|disc|box|top-hat|gauss|log"
        match = re.fullmatch(rf"({kinds})-([1-9]\d{{0,3}})", name)
        if not match:
            raise ValueError(f"there is no row {name!r}; the rows are {ROW_NAMES}")
        if match[1] in ("conv", "median") and int(match[2]) % 2 == 0:
            raise ValueError(f"the side of {name!r} must be odd")
        return Row(match[1], int(match[2]))

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.size}" if self.size else self.kind

    @property
    def radius(self) -> int:
        if self.kind in ("conv", "median"):
            return self.size // 2
        if self.kind == "log":
            return 4 * self.size + 1
        return 4 * self.size if self.kind == "gauss" else max(self.size, 1)

    @property
    def side(self) -> int:
        return 2 * self.radius + 1

    @property
    def reduce(self) -> str:
        """What is done with the window's values."""
        rank = {"disc": "min", "disc-median": "median"}.get(self.kind, self.kind)
        return rank if rank in ("min", "median", "top-hat") else "sum"

    @property
    def has_peers(self) -> bool:
        return self.kind not in ("top-hat", "disc-median", "log")

    @cached_property
    def gaussian_line(self) -> list[float]:
        line = [math.exp(-0.5 * (x / self.size) ** 2) for x in range(-self.radius, self.radius + 1)]
        total = sum(line)
        return [weight / total for weight in line]

    @cached_property
    def whole_weights(self) -> tuple[list[int], int]:
        """A correlation's weights as integers, and their divisor. `conv` is a dense random blur."""
        if self.kind in FIXED_WINDOWS:
            return FIXED_WINDOWS[self.kind], 1
        weights = [byte % 255 + 1 for byte in random.Random(self.size).randbytes(self.side**2)]
        return weights, sum(weights)

    @cached_property
    def window(self) -> list[float]:
        """Row after row: the weights, or 1 for each member."""
        offsets = range(-self.radius, self.radius + 1)
        if self.kind in DISCS:
            return [float(x * x + y * y <= self.radius**2) for y in offsets for x in offsets]
        if self.kind == "gauss":
            return [y * x for y in self.gaussian_line for x in self.gaussian_line]
        if self.kind == "log":
            line = [0, 0, *Row("gauss", self.size).gaussian_line, 0, 0]
            cells = [(b, a - 2 * b + c) for a, b, c in zip(line, line[1:], line[2:], strict=False)]
            return [(y * ddx + ddy * x) * self.size**3 for y, ddy in cells for x, ddx in cells]
        if self.kind in ("min", "median", "box"):
            return [1 / self.side**2 if self.kind == "box" else 1.0] * self.side**2
        weights, divisor = self.whole_weights
        return [weight / divisor for weight in weights]

    def window_file(self, folder: Path) -> Path:
        path = folder / f"{self.name}.npy"
        if not path.exists():
            order = "<" if sys.byteorder == "little" else ">"
            header = {"descr": f"{order}f8", "fortran_order": False, "shape": (self.side,) * 2}
            text = f"{header!r:117}\n".encode()
            values = array("d", self.window).tobytes()
            path.write_bytes(b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text + values)
        return path

    def _kernel_setting(self, folder: Path) -> str:
        if self.side > LARGEST_KERNEL_AS_TEXT:
            return f"'kernel-file={self.window_file(folder)}'"
        return f"'kernel={self.side}x{self.side}: {' '.join(map(repr, self.window))}'"

    def chain(self, folder: Path, *, stored: bool = False) -> str:
        """Our operation; with `stored`, set to do just the peers' work."""
        if self.kind == "conv":
            chain = f"gpu-filter2d {self._kernel_setting(folder)}"
        else:
            chain = {
                "laplacian": "gpu-laplacian",
                "sobel": "gpu-sobel direction=x",
                "median": f"gpu-median radius={self.radius}",
                "disc-median": f"gpu-median shape=disc radius={self.size}",
                "min": f"gpu-min radius={self.size}",
                "disc": f"gpu-min shape=disc radius={self.size}",
                "box": f"gpu-boxblur radius={self.size}",
                "top-hat": f"gpu-morphology mode=top-hat shape=disc radius={self.size}",
                "gauss": f"gpu-gaussian sigma={self.size}",
                # This scale makes the response to noise visible.
                "log": f"gpu-laplacian sigma={self.size} scale={self.size**3}",
            }[self.kind]
        if not stored:
            return chain
        has_light = self.reduce in ("sum", "top-hat")
        return f"{chain} alpha=separate{' light=stored' if has_light else ''}"

    def check(self, folder: Path, *, stored: bool = False) -> dict[str, object]:
        """The fields of measure/check.h."""
        if stored:
            light, alpha = "stored", "separate"
        elif self.kind in ("laplacian", "log", "sobel", "top-hat"):
            light, alpha = "perceptual", "keep"
        else:
            light, alpha = ("linear" if self.reduce == "sum" else "stored"), "weighted"
        exact = self.reduce in ("min", "median")
        approximate = self.kind == "gauss" and self.size > 16
        return {
            "reduce": self.reduce,
            "window": self.window_file(folder),
            "side": self.side,
            "light": light,
            "alpha": alpha,
            "tolerance": 0 if exact else 1.2e-3 if approximate else 2e-4,
        }

    def _convolution_matrix(self) -> str:
        margin = (5 - self.side) // 2
        cells = {f"{column}{row}": 0.0 for column in "abcde" for row in range(1, 6)}
        for index, weight in enumerate(self.window):
            y, x = divmod(index, self.side)
            cells[f"{'abcde'[x + margin]}{y + margin + 1}"] = weight
        settings = " ".join(f"{cell}={weight!r}" for cell, weight in cells.items())
        return f"convolution-matrix normalize=false alpha-weight=false alpha=false {settings}"

    def stock_chain(self) -> str | None:
        """What a user of stock GEGL would run for it, if anything."""

        def rank(percentile: int) -> str:
            shape = "circle" if self.kind in DISCS else "square"
            return (
                f"median-blur neighborhood={shape} radius={self.radius} "
                f"percentile={percentile} alpha-percentile={percentile}"
            )

        if self.kind == "box":
            return f"box-blur radius={self.size}"
        if self.kind == "gauss":
            return f"gaussian-blur std-dev-x={self.size} std-dev-y={self.size}"
        if self.reduce == "sum":
            return self._convolution_matrix() if self.side <= 5 else None
        if self.radius > 400:
            return None
        if self.kind == "top-hat":
            return f"{rank(0)} {rank(100)}"
        return rank(50 if self.reduce == "median" else 0)
