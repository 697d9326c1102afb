"""Denoise."""

from functools import partial
from importlib import import_module

from ..photo_row import PhotoRow


def _opencv(image):
    return partial(import_module("cv2").fastNlMeansDenoising, image, None, 8)


ROWS = [
    PhotoRow(
        "denoise",
        "gpu-denoise",
        reach=65,
        kernel_ms=9,
        stock="denoise-dct sigma=8",
        cpu_peers={"OpenCV": _opencv},
        native_speedup=15,
    )
]
