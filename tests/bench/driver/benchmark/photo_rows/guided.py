"""The guided filters."""

from functools import partial
from importlib import import_module

from ..photo_row import PhotoRow


def _kornia(radius, image, *, together=False):
    """A batch of single planes makes each channel its own guide."""
    planes = import_module("torch").from_dlpack(image).permute(2, 0, 1)[:3].contiguous()
    batch = planes[None] if together else planes[:, None]
    blur = import_module("kornia.filters").guided_blur
    return partial(blur, batch, batch, 2 * radius + 1, 0.1**2, "replicate")


def _opencv(image):
    return partial(import_module("cv2.ximgproc").guidedFilter, image, image, 8, (0.1 * 255) ** 2)


ROWS = [
    PhotoRow(
        "guided-8",
        "gpu-guided radius=8",
        reach=16,
        kernel_ms=2,
        gpu_peers={"Kornia": partial(_kornia, 8)},
        cpu_peers={"OpenCV": _opencv},
        native_speedup=4,
    ),
    PhotoRow("guided-200", "gpu-guided radius=200", reach=400, kernel_ms=3),
    PhotoRow(
        "guided2-8",
        "gpu-guided2 radius=8",
        reach=16,
        kernel_ms=8,
        channels="rgb",
        gpu_peers={"Kornia": partial(_kornia, 8, together=True)},
        cpu_peers={"OpenCV": _opencv},
    ),
]
