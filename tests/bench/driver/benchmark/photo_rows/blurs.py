"""Motion Blur, Lens Blur and Outline."""

from functools import partial
from importlib import import_module

from ..photo_row import PhotoRow


def _line(length: float, degrees: float):
    np = import_module("numpy")
    y, x = np.mgrid[-length // 2 : length // 2 + 1, -length // 2 : length // 2 + 1]
    turned = (x + 1j * y) * np.exp(-1j * np.radians(degrees))
    weights = np.clip(length / 2 + 0.5 - abs(turned.real), 0, 1) * np.clip(
        1 - abs(turned.imag), 0, 1
    )
    return weights[weights.any(axis=1)][:, weights.any(axis=0)] / weights.sum()


def _disc(radius: int):
    np = import_module("numpy")
    weights = np.clip(radius + 0.5 - np.hypot(*np.mgrid[(slice(-radius, radius + 1),) * 2]), 0, 1)
    return weights / weights.sum()


def _cupy(weights, image):
    kernel = import_module("cupy").asarray(weights()[:, :, None], "float32")
    convolve = import_module("cupyx.scipy.signal").fftconvolve
    return partial(convolve, image, kernel, mode="same", axes=(0, 1))


def _opencv(weights, image):
    cv2 = import_module("cv2")
    return partial(cv2.filter2D, image, -1, weights(), borderType=cv2.BORDER_REPLICATE)


_LINE = partial(_line, 50, 30)
_DISC = partial(_disc, 25)

ROWS = [
    PhotoRow(
        "motionblur-50",
        "gpu-motionblur length=50 angle=30",
        reach=23,
        kernel_ms=1.5,
        stock="motion-blur-linear length=50 angle=30",
        gpu_peers={"CuPy": partial(_cupy, _LINE)},
        native_speedup=30,
    ),
    PhotoRow(
        "lensblur-25",
        "gpu-lensblur radius=25",
        reach=25,
        stock="lens-blur radius=25",
        gpu_peers={"CuPy": partial(_cupy, _DISC)},
        cpu_peers={"OpenCV": partial(_opencv, _DISC)},
    ),
    PhotoRow(
        "lensblur-25-highlights",
        "gpu-lensblur radius=25 highlights=1",
        reach=25,
        kernel_ms=2.5,
        stock="lens-blur radius=25 highlight-factor=1",
    ),
    PhotoRow("outline-25", "gpu-outline radius=25", reach=25),
]
