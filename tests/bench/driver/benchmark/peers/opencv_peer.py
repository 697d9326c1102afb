"""OpenCV on the processor, with its output allocated beforehand."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from time import perf_counter
from typing import Any

from ..rows import Row
from .peer import Call, Image, Method, Peer


class OpenCv(Peer):
    limit_ms = 700.0

    def __init__(self) -> None:
        super().__init__("numpy")
        self._cv = import_module("cv2")
        self.device = f"OpenCV {self._cv.__version__} on {self._cv.getNumThreads()} threads"

    @contextmanager
    def on_one_thread(self) -> Iterator[None]:
        threads = self._cv.getNumThreads()
        self._cv.setNumThreads(1)
        yield
        self._cv.setNumThreads(threads)

    def first_rows(self, row: Row) -> int:
        return max(256, 4 * row.side)

    def time(self, call: Call) -> float:
        start = perf_counter()
        call()
        return 1000 * (perf_counter() - start)

    def _filter(self, name: str, *settings: Any) -> dict[str, Method]:
        border = {} if name == "medianBlur" else {"borderType": self._cv.BORDER_REPLICATE}

        def method(image: Image) -> Call:
            output = self.arrays.empty_like(image)
            return partial(getattr(self._cv, name), image, *settings, dst=output, **border)

        return {name: method}

    def methods(self, row: Row, dtype: str) -> dict[str, Method]:
        size = (row.side, row.side)
        if dtype == "float16" or not row.has_peers:
            return {}
        if row.kind == "median":
            possible = dtype == "uint8" or row.side <= 5
            return self._filter("medianBlur", row.side) if possible else {}
        if row.reduce == "min":
            return self._filter("erode", self.window(row, "uint8"))
        if row.kind == "box":
            return self._filter("blur", size)
        if row.kind == "gauss":
            return self._filter("GaussianBlur", size, row.size)
        return self._filter("filter2D", -1, self.window(row, "float32"))
