"""What the peers have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from typing import Any

from ..rows import Row

# An array of NumPy or CuPy, with the axes y, x and channel. Neither library need be installed.
Image = Any
# Runs the filter once and gives the result.
Call = Callable[[], Image]
# Takes the input, and allocates what the filter needs.
Method = Callable[[Image], Call]


class Peer(ABC):
    device = ""
    limit_ms = 100.0  # A longer run is cut down to a strip.
    unsplit: tuple[str, ...] = ()  # Methods that are timed on the whole image at once.

    def __init__(self, array_module: str) -> None:
        self.arrays: Any = import_module(array_module)
        self.numpy: Any = import_module("numpy")

    @abstractmethod
    def methods(self, row: Row, dtype: str) -> dict[str, Method]:
        """The library's ways to do this work, with edges repeated. The fastest right one counts."""

    @abstractmethod
    def time(self, call: Call) -> float:
        """One run, in ms."""

    def on_one_thread(self) -> AbstractContextManager[None]:
        """Threads that wait for work would add to the processor time."""
        return nullcontext()

    def first_rows(self, row: Row) -> int:
        """The height of the strip that is timed first."""
        return 16

    def window(self, row: Row, dtype: str) -> Image:
        return self.upload(row.window, dtype).reshape(row.side, row.side)

    def upload(self, values: Any, dtype: str | None = None) -> Image:
        """Converted on the host, since CuPy would compile a kernel for it."""
        return self.arrays.asarray(
            self.numpy.asarray(values).astype(dtype or values.dtype, copy=False)
        )

    def download(self, array: Image) -> Image:
        return array.get() if hasattr(array, "get") else array


class CudaPeer(Peer):
    def __init__(self) -> None:
        super().__init__("cupy")
        self.properties = self.arrays.cuda.runtime.getDeviceProperties(0)
        self.device = self.properties["name"].decode()
        self._filler = self.arrays.empty(1 << 29, "uint8")

    def time(self, call: Call) -> float:
        start, end = self.arrays.cuda.Event(), self.arrays.cuda.Event()
        # The device is kept busy while Python queues the work, or Python's time would count.
        self._filler.fill(0)
        start.record()
        call()
        end.record()
        end.synchronize()
        return float(self.arrays.cuda.get_elapsed_time(start, end))
