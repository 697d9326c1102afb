"""Sharpen."""

from functools import partial
from importlib import import_module

from ..photo_row import PhotoRow


def _cucim(image):
    filters = import_module("cucim.skimage.filters")
    return partial(filters.unsharp_mask, image, 3, 1, preserve_range=True, channel_axis=2)


ROWS = [
    PhotoRow(
        "unsharp-3",
        "gpu-unsharp sigma=3",
        reach=12,
        kernel_ms=0.6,
        stock="unsharp-mask std-dev=3 scale=1",
        gpu_peers={"cuCIM": _cucim},
        native_speedup=4,
    )
]
