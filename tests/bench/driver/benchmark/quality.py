"""How well the denoisers restore scikit-image's photographs from white noise."""

import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from . import targets
from .session import Case, Session
from .table import Report

PHOTOGRAPHS = ("astronaut.png", "chelsea.png", "coffee.png", "motorcycle_left.png")
SIDE = 256
DEVIATIONS = (10, 25)  # Of 255.

Image = Any  # An array of NumPy with the axes y, x and channel, in which white is 255.
Denoiser = Callable[[Image, float], Image]  # The second is the noise's deviation times a strength.


def _crop(name: str, side: int) -> Image:
    folder = Path(import_module("skimage.data").__file__).parent
    image = import_module("skimage.io").imread(folder / name)
    top, left = ((length - side) // 2 for length in image.shape[:2])
    return image[top : top + side, left : left + side, :3]


def _gegl(session: Session, chain: Callable[[float], str], image: Image, deviation: float) -> Image:
    io, scratch = import_module("skimage.io"), session.settings.scratch
    source, result = scratch / "noisy.png", scratch / "denoised.png"
    io.imsave(source, image, check_contrast=False)
    result.unlink(missing_ok=True)
    environment = {**os.environ, "GEGL_GPU_DEVICE": session.settings.device}
    command = ["gegl", str(source), "-o", str(result), "--", *chain(deviation).split()]
    subprocess.run(command, env=environment, capture_output=True, check=True)
    return import_module("skimage.util").img_as_ubyte(io.imread(result)[..., :3])


def _ours(deviation: float) -> str:
    return f"gpu-denoise noise={deviation / 255} chroma=1 border=reflect"


def _plain_pass(noisy: Image, pilot: Image | None) -> Image:
    """On one plane whose noise is 1. Its rim gets too few blocks."""
    numpy, fft = import_module("numpy"), import_module("scipy.fft")

    def transform(plane: Image) -> Image:
        blocks = numpy.lib.stride_tricks.sliding_window_view(plane, (8, 8))[::2, ::2]
        return fft.dctn(blocks, axes=(2, 3), norm="ortho")

    spectra = transform(noisy)
    signal = (spectra / 2.7) ** 6 if pilot is None else transform(pilot) ** 2
    gains = signal / (signal + 1)
    gains[..., 0, 0] = 1
    blocks = fft.idctn(gains * spectra, axes=(2, 3), norm="ortho")
    weight = 1 / (gains**2).sum(axis=(2, 3))
    sums, weights = numpy.zeros((2, *noisy.shape))
    for y, x in numpy.ndindex(8, 8):
        place = slice(y, y + 2 * weight.shape[0], 2), slice(x, x + 2 * weight.shape[1], 2)
        sums[place] += weight * blocks[..., y, x]
        weights[place] += weight
    return sums / weights


def _plain(image: Image, deviation: float) -> Image:
    """A soft threshold and then Wiener's filter, at one size and on one grid."""
    numpy = import_module("numpy")
    axes = numpy.array([[1, 1, 1], [1, 0, -1], [1, -2, 1]]) / numpy.sqrt([[3], [2], [6]])
    padded = numpy.pad(image, ((16, 16), (16, 16), (0, 0)), "symmetric") @ axes.T / deviation
    planes = [_plain_pass(plane, _plain_pass(plane, None)) for plane in padded.transpose(2, 0, 1)]
    return numpy.dstack(planes)[16:-16, 16:-16] @ axes * deviation


def _opencv(image: Image, deviation: float) -> Image:
    return import_module("cv2").fastNlMeansDenoising(image, None, deviation)


def _bm3d(image: Image, deviation: float) -> Image:
    return 255 * import_module("bm3d").bm3d_rgb(image / 255, deviation / 255)


def _psnr(denoiser: Denoiser, crops: Sequence[Image], deviation: int, strength: float) -> float:
    numpy = import_module("numpy")
    noise = numpy.random.default_rng(1)
    figures = []
    for clean in crops:
        noisy = noise.normal(clean, deviation).round().clip(0, 255).astype("uint8")
        result = denoiser(noisy, strength * deviation).astype(float).round().clip(0, 255)
        figures.append(10 * numpy.log10(255**2 / ((result - clean) ** 2).mean()))
    return statistics.fmean(figures)


def denoisers(session: Session, report: Report, _: Sequence[Case]) -> None:
    if not find_spec("skimage"):
        print("The denoisers' quality is left out: there is no scikit-image", file=sys.stderr)
        return
    side = min(SIDE, *session.settings.size) // 2 * 2
    crops = [_crop(name, side) for name in PHOTOGRAPHS]

    def line(name: str, denoiser: Denoiser, strengths: Sequence[float] = (1,)) -> list[float]:
        figures = [max(_psnr(denoiser, crops, d, s) for s in strengths) for d in DEVIATIONS]
        report.line(name, *(f"{value:.2f}" for value in figures))
        return figures

    report.table(
        f"Denoisers: PSNR in dB on {len(crops)} photographs of {side}×{side}, with white noise",
        "Denoiser".ljust(26),
        *(f"{deviation}/255" for deviation in DEVIATIONS),
    )
    line("None", lambda image, _: image)
    if find_spec("cv2"):
        line("OpenCV's non-local means", _opencv, (0.6, 0.7, 0.8, 0.9, 1))
    stock = partial(_gegl, session, "denoise-dct sigma={}".format)
    stocks = line("gegl:denoise-dct", stock, (0.7, 0.85, 1, 1.15))
    plains = line("Two plain DCT passes", _plain)
    ours = line("gpu-denoise", partial(_gegl, session, _ours))
    if find_spec("bm3d"):
        line("BM3D", _bm3d)

    margin = targets.DENOISE_DB_OVER_STOCK
    over_stock = (report.judge(s + margin, o) for s, o in zip(stocks, ours, strict=True))
    report.line(f"{margin} dB above denoise-dct", *over_stock)
    report.line("Above the plain passes", *map(report.judge, plains, ours))
