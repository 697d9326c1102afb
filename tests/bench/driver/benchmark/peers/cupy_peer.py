"""CuPy's ndimage and fftconvolve."""

from functools import partial
from importlib import import_module
from typing import Any

from ..rows import Row
from .peer import Call, CudaPeer, Image, Method


class CuPy(CudaPeer):
    unsplit = ("fftconvolve",)

    def __init__(self) -> None:
        super().__init__()
        self._ndimage = import_module("cupyx.scipy.ndimage")

    def copy(self, image: Image) -> Call:
        return partial(self.arrays.copyto, self.arrays.empty_like(image), image)

    def _filter(self, name: str, **settings: Any) -> dict[str, Method]:
        def method(image: Image) -> Call:
            output = self.arrays.empty_like(image)
            function = getattr(self._ndimage, name)
            return partial(function, image, output=output, mode="nearest", **settings)

        return {name: method}

    def _fft(self, row: Row, image: Image) -> Call:
        """Planes of floats with their border, made outside the timing, suit it best."""
        margin = (row.radius, row.radius)
        planes = image.transpose(2, 0, 1).astype("float32", order="C")
        padded = self.arrays.pad(planes, ((0, 0), margin, margin), mode="edge")
        kernel = self.window(row, "float32")[None, ::-1, ::-1].copy()
        convolve = import_module("cupyx.scipy.signal").fftconvolve
        return lambda: convolve(padded, kernel, mode="valid", axes=(1, 2)).transpose(1, 2, 0)

    def _correlations(self, row: Row) -> dict[str, Method]:
        methods: dict[str, Method] = {}
        if row.side <= 15:
            methods |= self._filter("correlate", weights=self.window(row, "float32")[..., None])
        if row.side >= 15:
            methods["fftconvolve"] = partial(self._fft, row)
        return methods

    def methods(self, row: Row, dtype: str) -> dict[str, Method]:
        size = (row.side, row.side, 1)
        if dtype == "float16" or not row.has_peers:
            return {}
        if row.kind == "disc":
            return self._filter("minimum_filter", footprint=self.window(row, "bool")[..., None])
        if row.kind == "gauss":
            return self._filter("gaussian_filter", sigma=(row.size, row.size, 0))
        names = {"min": "minimum_filter", "box": "uniform_filter", "median": "median_filter"}
        if row.kind in names:
            return self._filter(names[row.kind], size=size)
        return self._correlations(row)
