"""Deconvolve."""

from functools import partial
from importlib import import_module
from math import exp, hypot

from ..photo_row import PhotoRow

ITERATIONS = 20
GAUSSIAN = [[exp(-(x * x + y * y) / 2) for x in range(-4, 5)] for y in range(-4, 5)]

# A cone with no zero, which no few outer products add up to.
DENSE = [[round(230 - 10 * hypot(x - 1, y)) for x in range(-15, 16)] for y in range(-15, 16)]
DENSE_TEXT = ";".join(" ".join(map(str, row)) for row in DENSE)


def _richardson_lucy(arrays, module, weights, image):
    psf = import_module(arrays).asarray(weights, "float32")
    plane = image[:, :, 0].astype("float32")
    restore = import_module(module).richardson_lucy
    return partial(restore, plane, psf / psf.sum(), ITERATIONS, clip=False)


_cucim = partial(_richardson_lucy, "cupy", "cucim.skimage.restoration")
_skimage = partial(_richardson_lucy, "numpy", "skimage.restoration")

ROWS = [
    PhotoRow(
        "deconvolve-1",
        f"gpu-deconvolve size=1 iterations={ITERATIONS}",
        reach=2 * 4 * ITERATIONS,
        kernel_ms=6,
        channels="grey",
        gpu_peers={"cuCIM": partial(_cucim, GAUSSIAN)},
        cpu_peers={"scikit-image": partial(_skimage, GAUSSIAN)},
        native_speedup=8,
    ),
    PhotoRow(
        "deconvolve-dense-31",
        f"gpu-deconvolve psf=custom 'kernel={DENSE_TEXT}' iterations={ITERATIONS}",
        reach=160,  # What lies further has faded to far below the accuracy.
        kernel_ms=20,
        channels="grey",
        gpu_peers={"cuCIM": partial(_cucim, DENSE)},
        cpu_peers={"scikit-image": partial(_skimage, DENSE)},
    ),
]
