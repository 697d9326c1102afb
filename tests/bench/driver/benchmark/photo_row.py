"""A filter at fixed settings, with its targets and peers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# Takes an array with the axes y, x and channel, and returns what filters it once. It imports its
# library itself, and is passed over if that is not installed.
PeerMethod = Callable[[Any], Callable[[], Any]]

# The formats of kernels alone, of whole operations in 8 bits, and of the C path.
FORMATS_OF_CHANNELS = {
    "rgba": ("float", "u8", "rgb-u8"),
    "rgb": ("rgb-float", "rgb-u8", "rgb-u8"),
    "grey": ("grey-float", "grey-u8", "grey-u8"),
}


@dataclass(frozen=True)
class PhotoRow:
    name: str
    filter: str
    reach: int  # How far the filter looks from a pixel.
    kernel_ms: float | None = None  # The target for an H200 and 24 MP.
    channels: str = "rgba"
    peers_settings: str = "light=stored"  # These make it do just the peers' work.
    stock: str | None = None
    gpu_peers: Mapping[str, PeerMethod] = field(default_factory=dict)  # On a CuPy array.
    cpu_peers: Mapping[str, PeerMethod] = field(default_factory=dict)  # On a NumPy array.
    native_speedup: float | None = None  # The target, over the fastest of stock and cpu_peers.

    reduce = "reference"

    def chain(self, folder: Path, *, stored: bool = False) -> str:
        return f"{self.filter} {self.peers_settings}" if stored else self.filter

    def check(self, folder: Path, *, stored: bool = False) -> dict[str, object]:
        """The fields of measure/check.h, and the picture."""
        return {"reduce": self.reduce, "reach": self.reach, "photo": 1}

    def stock_chain(self) -> str | None:
        return self.stock
