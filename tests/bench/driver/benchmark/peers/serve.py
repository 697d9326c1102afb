"""Answers the driver's jobs for one peer."""

import random
import statistics
import sys
from functools import cache
from typing import Any

from ..rows import FORMATS, Row
from ..workers import ANSWER_MARK, Answer, Job, decode, encode
from .cupy_peer import CuPy
from .npp_peer import Npp
from .opencv_peer import OpenCv
from .peer import Call, Image, Method, Peer

SAMPLES = 12


@cache
def _random_image(arrays: Any, format_name: str, width: int, height: int) -> Image:
    pixel = FORMATS[format_name]
    noise = arrays.random.default_rng(1).random((height, width, pixel.channels), dtype="float32")
    if pixel.dtype.startswith("uint"):
        noise *= arrays.iinfo(pixel.dtype).max + 0.99
    return noise.astype(pixel.dtype)


def _naive(arrays: Any, row: Row, window: Image, plane: Image, x: int, y: int) -> float:
    offsets = arrays.arange(-row.radius, row.radius + 1)
    ys = (offsets + y).clip(0, plane.shape[0] - 1)
    xs = (offsets + x).clip(0, plane.shape[1] - 1)
    values = plane[ys[:, None], xs[None, :]].astype("float64")
    if row.reduce == "sum":
        return float((values * window).sum())
    members = sorted(values[window != 0].tolist())
    return float(members[len(members) // 2 if row.reduce == "median" else 0])


def _check(peer: Peer, row: Row, image: Image, output: Image) -> None:
    """Lenient, since peers truncate between passes, and some wrap where others saturate."""
    arrays, window = peer.arrays, peer.window(row, "float64")
    top = arrays.iinfo(image.dtype).max if image.dtype.kind == "u" else None
    tolerance = 0 if row.reduce != "sum" else 2 + top / 1000 if top else 4e-3
    choices = random.Random(1)
    for _ in range(SAMPLES):
        y, x, channel = (choices.randrange(length) for length in image.shape)
        expected = _naive(arrays, row, window, image[..., channel], x, y)
        actual = float(output.reshape(image.shape)[y, x, channel])
        if (not top or 0 <= expected <= top) and not abs(actual - expected) <= tolerance:
            raise ValueError(f"wrong result at {x},{y}: {actual:g}, not {expected:g}")


def _time_runs(peer: Peer, call: Call, first: float, most: int) -> list[float]:
    times = [first]
    while len(times) < most and sum(times) + times[-1] < 2 * peer.limit_ms:
        times.append(peer.time(call))
    return times


def _time_method(peer: Peer, row: Row, method: Method, image: Image, runs: int) -> Job:
    """On the whole image, or on the tallest strip that the peer's limit allows."""
    height = image.shape[0]
    rows = min(peer.first_rows(row), height)
    call = method(image[:rows])
    while True:
        _check(peer, row, image[:rows], call())
        ms = peer.time(call)
        fitting = min(height, int(rows * peer.limit_ms / max(ms, 1e-3)))
        if rows == height or fitting < min(3 * rows, height):
            break
        call, rows = method(image[:fitting]), fitting
    times = _time_runs(peer, call, ms, runs)
    scaled = {"scaled": 1} if rows < height else {}
    return {"ms": statistics.median(times) * height / rows, "runs": len(times), **scaled}


def _answer(peer: Peer, job: Answer) -> Job:
    image = _random_image(peer.arrays, job["format"], int(job["width"]), int(job["height"]))
    runs = int(job["runs"])
    if job["row"] == "copy" and isinstance(peer, CuPy):
        call = peer.copy(image)
        return {"ms": statistics.median(_time_runs(peer, call, peer.time(call), 3 * runs))}

    row = Row.parse(job["row"])
    timings, problems = [], []
    for name, method in peer.methods(row, image.dtype.name).items():
        try:
            timings.append({**_time_method(peer, row, method, image, runs), "algorithm": name})
        except NotImplementedError:
            continue
        except Exception as error:  # noqa: BLE001 - each library has errors of its own
            problems.append(f"{name}: {error}"[:200])
    if not timings:
        return {"error": "; ".join(problems)} if problems else {}
    best = min(timings, key=lambda timing: float(str(timing["ms"])))
    return {**best, "problems": "; ".join(problems)}


def _health(peer: Peer) -> Job:
    try:
        peer.time(lambda: None)
    except RuntimeError as error:
        return {"broken": error}
    return {}


def serve(name: str) -> None:
    kinds: dict[str, Any] = {"npp": Npp, "cupy": CuPy, "opencv": OpenCv}
    try:
        peer: Peer = kinds[name]()
    except Exception as error:  # noqa: BLE001 - no module, no library, no driver or no device
        print(ANSWER_MARK + encode({"absent": error}), flush=True)
        return
    for line in sys.stdin:
        answer = {**_answer(peer, decode(line)), "device": peer.device, **_health(peer)}
        print(ANSWER_MARK + encode(answer), flush=True)
