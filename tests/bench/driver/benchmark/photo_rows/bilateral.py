"""Surface Blur."""

from functools import partial
from importlib import import_module

from ..photo_row import PhotoRow


def _opencv(sigma, image):
    """Its colour distance is the sum over the channels, where ours is their mean."""
    blur = import_module("cv2").bilateralFilter
    return partial(blur, image, 4 * sigma + 1, 3 * 0.1 * 255, sigma)


def _kornia(sigma, image):
    batch = import_module("torch").from_dlpack(image).permute(2, 0, 1)[None, :3].contiguous()
    blur = import_module("kornia.filters").bilateral_blur
    return partial(blur, batch, 4 * sigma + 1, 3 * 0.1, (sigma, sigma), "replicate")


ROWS = [
    PhotoRow(
        "bilateral-2",
        "gpu-bilateral sigma=2",
        reach=4,
        kernel_ms=1.1,
        gpu_peers={"Kornia": partial(_kornia, 2)},
        cpu_peers={"OpenCV": partial(_opencv, 2)},
    ),
    PhotoRow(
        "bilateral-5",
        "gpu-bilateral sigma=5",
        reach=10,
        kernel_ms=5,
        stock="bilateral-filter blur-radius=10",
        cpu_peers={"OpenCV": partial(_opencv, 5)},
        native_speedup=1,
    ),
    PhotoRow("bilateral-50", "gpu-bilateral sigma=50", reach=100, kernel_ms=25),
]
