"""Runs the command, and works out in NumPy what it should make."""

import subprocess
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

COMMAND = ["gegl-gpu", "apply"]
MIN = ["gpu-min", "radius=1", "alpha=separate"]
BOX = ["gpu-boxblur", "radius=1"]


def apply(*words, status=0, **options):
    done = subprocess.run(
        [*COMMAND, *words], capture_output=True, encoding="utf-8", check=False, **options
    )
    assert done.returncode == status, (done.returncode, done.stderr)
    assert "CRITICAL" not in done.stderr and "Sanitizer" not in done.stderr, done.stderr
    return done


def convert(source, target, *chain):
    """Returns the notes."""
    return apply(source, "-o", target, "--force", "--", *chain).stderr


def noise(shape, dtype="uint8"):
    random = np.random.default_rng(sum(shape))
    if np.dtype(dtype).kind == "f":
        return random.normal(0, 1000, shape).astype(dtype)
    limits = np.iinfo(dtype)
    return random.integers(limits.min, limits.max, shape, dtype, endpoint=True)


def ramp(shape):
    """Smooth enough for a lossy format. Each channel is different."""
    y, x, c = np.indices(shape)
    return (20 + x + y + 30 * c).astype("uint8")


def windows(picture, radius, mode):
    padding = [(radius, radius)] * 2 + [(0, 0)] * (picture.ndim - 2)
    return sliding_window_view(np.pad(picture, padding, mode), (2 * radius + 1,) * 2, (0, 1))


def minimum(picture, radius=1, mode="edge"):
    return windows(picture, radius, mode).min((-2, -1))


def mean(picture, radius=1, mode="edge"):
    return windows(picture, radius, mode).mean((-2, -1), dtype=float)


def to_linear(values):
    return np.where(values > 0.04045, ((values + 0.055) / 1.055) ** 2.4, values / 12.92)


def to_srgb(values):
    return np.where(values > 0.0031308, 1.055 * values ** (1 / 2.4) - 0.055, values * 12.92)


def assert_equal(found, expected):
    found = np.asarray(found)
    assert (found.shape, found.dtype.str[1:]) == (expected.shape, expected.dtype.str[1:]), (
        found.shape,
        found.dtype,
    )
    np.testing.assert_array_equal(found, expected)


def assert_near(found, expected, tolerance):
    assert np.shape(found) == expected.shape, np.shape(found)
    np.testing.assert_allclose(np.asarray(found, float), expected, rtol=0, atol=tolerance)


def listing(folder):
    """Hidden files too."""
    return sorted(path.name for path in Path(folder).iterdir())
