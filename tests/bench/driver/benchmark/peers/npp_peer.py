"""NVIDIA's NPP, called through ctypes on CuPy's arrays."""

import ctypes
import os
from collections.abc import Callable
from ctypes import c_int, c_size_t, c_uint, c_void_p
from functools import partial
from pathlib import Path
from typing import Any

from ..rows import Row
from .peer import Call, CudaPeer, Image, Method

BORDER_REPLICATE = 2
TYPES = {"uint8": "8u", "uint16": "16u", "float16": "16f", "float32": "32f"}


class Pair(ctypes.Structure):
    """NppiSize and NppiPoint"""

    _fields_ = (("x", c_int), ("y", c_int))


class StreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", c_void_p),
        ("device", c_int),
        ("multiprocessors", c_int),
        ("threads_per_multiprocessor", c_int),
        ("threads_per_block", c_int),
        ("shared_memory_per_block", c_size_t),
        ("major", c_int),
        ("minor", c_int),
        ("stream_flags", c_uint),
        ("reserved", c_int),
    )


def load_library(name: str) -> ctypes.CDLL:
    root = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda"))
    found = sorted(root.glob(f"lib*/lib{name}.so*"))
    return ctypes.CDLL(str(found[0]) if found else f"lib{name}.so", ctypes.RTLD_GLOBAL)


def to_c(argument: Any) -> Any:
    return c_void_p(argument.data.ptr) if hasattr(argument, "strides") else argument


def returning(run: Callable[[], None], output: Image) -> Call:
    def call() -> Image:
        run()
        return output

    return call


def size_of(image: Image) -> Pair:
    return Pair(image.shape[1], image.shape[0])


def mask_and_anchor(row: Row) -> tuple[Pair, Pair]:
    return Pair(row.side, row.side), Pair(row.radius, row.radius)


class Npp(CudaPeer):
    def __init__(self) -> None:
        super().__init__()
        self._libraries = [load_library(name) for name in ("nppc", "nppif", "nppim")]
        limits = ("multiProcessorCount", "maxThreadsPerMultiProcessor", "maxThreadsPerBlock")
        names = (*limits, "sharedMemPerBlock", "major", "minor")
        self._context = StreamContext(None, 0, *(self.properties[name] for name in names))

    def first_rows(self, row: Row) -> int:
        return max(super().first_rows(row), row.side)

    def _function(self, symbol: str) -> Any:
        for library in self._libraries:
            if hasattr(library, symbol):
                return getattr(library, symbol)
        raise NotImplementedError(symbol)

    def _bind(self, name: str, image: Image, *arguments: Any) -> Callable[[], None]:
        symbol = f"nppi{name}_{TYPES[image.dtype.name]}_C{image.shape[2]}R_Ctx"
        function = self._function(symbol)

        def call() -> None:
            # Converted here, so that the closure keeps the arrays alive.
            status = function(*map(to_c, arguments), self._context)
            if status < 0:
                raise RuntimeError(f"{symbol} gave status {status}")

        return call

    def _bordered(self, name: str, settings: tuple[Any, ...], image: Image, *after: Any) -> Call:
        """The functions that take the source, the destination, settings and then the border."""
        output = self.arrays.empty_like(image)
        step, size = image.strides[0], size_of(image)
        images = (image, step, size, Pair(0, 0), output, step, size)
        run = self._bind(name, image, *images, *settings, BORDER_REPLICATE, *after)
        return returning(run, output)

    def _plain(self, name: str, *settings: Any) -> dict[str, Method]:
        return {name: partial(self._bordered, name, settings)}

    def _box_advanced(self, row: Row, image: Image) -> Call:
        size = c_int()
        measure = self._function("nppiFilterBoxBorderAdvancedGetDeviceBufferSize")
        measure(size_of(image), image.shape[2], ctypes.byref(size))
        scratch = self.arrays.empty(max(size.value, 1), "uint8")
        return self._bordered("FilterBoxBorderAdvanced", mask_and_anchor(row), image, scratch)

    def _median(self, row: Row, image: Image) -> Call:
        """On an image padded for free: the function with a border is many times slower."""
        reach = (row.radius, row.radius)
        padded = self.arrays.pad(image, (reach, reach, (0, 0)), mode="edge")
        output = self.arrays.empty_like(image)
        size = c_uint()
        mask, anchor = mask_and_anchor(row)
        self._bind("FilterMedianGetBufferSize", image, size_of(image), mask, ctypes.byref(size))()
        scratch = self.arrays.empty(max(size.value, 1), "uint8")
        inside = padded[row.radius :, row.radius :]
        images = (inside, padded.strides[0], output, output.strides[0], size_of(image))
        return returning(self._bind("FilterMedian", image, *images, mask, anchor, scratch), output)

    def _separable(self, name: str, row: Row, image: Image) -> Call:
        settings = (self.upload(row.gaussian_line, "float32"), row.side, row.radius)
        across = self._bordered(f"FilterRow{name}", settings, image)
        down = self._bordered(f"FilterColumn{name}", settings, across())
        return lambda: (across(), down())[1]

    def _correlations(self, row: Row, dtype: str) -> dict[str, Method]:
        """NPP convolves, so it takes the weights backwards."""
        weights = self.upload(row.window[::-1], "float32")
        name = "FilterBorder" if dtype == "float32" else "FilterBorder32f"
        methods = self._plain(name, weights, *mask_and_anchor(row))
        if dtype in ("uint8", "uint16") and row.side <= 31:
            whole, divisor = row.whole_weights
            integers = self.upload(whole[::-1], "int32")
            methods |= self._plain("FilterBorder", integers, *mask_and_anchor(row), divisor)
        if row.kind == "sobel":
            methods |= self._plain("FilterSobelVertBorder")
        return methods

    def methods(self, row: Row, dtype: str) -> dict[str, Method]:
        area = mask_and_anchor(row)
        if row.kind == "min":
            special = self._plain("Erode3x3Border") if row.side == 3 else {}
            return self._plain("FilterMinBorder", *area) | special
        if row.kind == "disc":
            return self._plain("ErodeBorder", self.window(row, "uint8"), *area)
        if row.kind == "box":
            advanced = {"FilterBoxBorderAdvanced": partial(self._box_advanced, row)}
            return {**self._plain("FilterBoxBorder", *area), **advanced}
        if row.kind == "median":
            return {"FilterMedian": partial(self._median, row)}
        if row.kind == "gauss":
            line = self.upload(row.gaussian_line, "float32")
            name = "Border" if dtype == "float32" else "Border32f"
            passes = {"FilterRow+FilterColumn": partial(self._separable, name, row)}
            return {**self._plain("FilterGaussAdvancedBorder", row.side, line), **passes}
        return self._correlations(row, dtype) if row.has_peers else {}
