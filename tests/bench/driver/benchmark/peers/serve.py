"""Answers the driver's jobs for one peer."""

import random
import statistics
import sys
import time
import warnings
from functools import cache
from typing import Any, NamedTuple

from ..photo_row import PhotoRow
from ..photo_rows import PHOTO_ROWS
from ..rows import FORMATS, Row
from ..workers import ANSWER_MARK, Answer, Job, decode, encode
from .cupy_peer import CuPy
from .npp_peer import Npp
from .opencv_peer import OpenCv
from .peer import Call, Image, Method, Peer

SAMPLES = 12


class Timing(NamedTuple):
    ms: float
    runs: int
    scaled: bool
    algorithm: str


@cache
def _random_image(peer: Peer, format_name: str, width: int, height: int) -> Image:
    pixel, numpy = FORMATS[format_name], peer.numpy
    noise, shape = numpy.random.default_rng(1), (height, width, pixel.channels)
    if pixel.dtype.startswith("uint"):
        top = numpy.iinfo(pixel.dtype).max
        return peer.upload(noise.integers(top, size=shape, dtype=pixel.dtype, endpoint=True))
    return peer.upload(noise.random(shape, dtype="float32"), pixel.dtype)


def _naive(peer: Peer, row: Row, window: Image, image: Image, x: int, y: int) -> Image:
    """One pixel, on the host."""
    offsets = peer.numpy.arange(-row.radius, row.radius + 1)
    ys = (offsets + y).clip(0, image.shape[0] - 1)
    xs = (offsets + x).clip(0, image.shape[1] - 1)
    near = peer.download(image[int(ys[0]) : int(ys[-1]) + 1, int(xs[0]) : int(xs[-1]) + 1])
    values = near[ys - ys[0]][:, xs - xs[0]].reshape(window.size, -1).astype("float64")
    if row.reduce == "sum":
        return (values * window[:, None]).sum(axis=0)
    members = peer.numpy.sort(values[window != 0], axis=0)
    return members[len(members) // 2 if row.reduce == "median" else 0]


def _check(peer: Peer, row: Row, image: Image, output: Image) -> None:
    """Lenient, since peers truncate between passes, and some wrap where others saturate."""
    window = peer.numpy.asarray(row.window)
    top = peer.numpy.iinfo(image.dtype).max if image.dtype.kind == "u" else None
    tolerance = 0 if row.reduce != "sum" else 2 + top / 1000 if top else 4e-3
    choices = random.Random(1)
    for _ in range(SAMPLES if row.side < 100 else 2):
        y, x = (choices.randrange(length) for length in image.shape[:2])
        pixel = peer.download(output[y, x : x + 1]).ravel().tolist()
        for actual, expected in zip(pixel, _naive(peer, row, window, image, x, y), strict=True):
            if (not top or 0 <= expected <= top) and not abs(actual - expected) <= tolerance:
                raise ValueError(f"wrong result at {x},{y}: {actual:g}, not {expected:g}")


def _time_runs(peer: Peer, call: Call, first: float, most: int) -> list[float]:
    times = [first]
    while len(times) < most and sum(times) + times[-1] < 2 * peer.limit_ms:
        times.append(peer.time(call))
    return times


def _time_method(
    peer: Peer, row: Row, name: str, method: Method, image: Image, runs: int
) -> Timing:
    """On the whole image, or on the tallest strip that the peer's limit allows."""
    height = image.shape[0]
    rows = height if name in peer.unsplit else min(peer.first_rows(row), height)
    while True:
        call = method(image[:rows])
        output, ms = call(), peer.time(call)
        fitting = min(height, int(rows * peer.limit_ms / max(ms, 1e-3)))
        if rows == height or fitting < min(3 * rows, height):
            break
        rows = fitting
    _check(peer, row, image[:rows], output)
    times = _time_runs(peer, call, ms, runs)
    return Timing(statistics.median(times) * height / rows, len(times), rows < height, name)


def _photo_answer(peer: Peer, row: PhotoRow, image: Image, runs: int) -> Job:
    """The fastest of the row's peers. Their formulas differ from ours, so nothing is checked."""
    answers, problems = [], []
    with peer.on_one_thread():
        for name, method in (row.gpu_peers if isinstance(peer, CuPy) else row.cpu_peers).items():
            try:
                call = method(image)
                call()
                start = time.process_time()
                times = _time_runs(peer, call, peer.time(call), runs)
            except ImportError as error:
                print(f"{name} is left out: {error}", file=sys.stderr)
            except Exception as error:  # noqa: BLE001 - each library has errors of its own
                problems.append(f"{name}: {error}"[:200])
            else:
                processor = 1000 * (time.process_time() - start) / len(times)
                fields = {"ms": statistics.median(times), "processor": processor}
                answers.append({**fields, "runs": len(times), "algorithm": name})
    if not answers:
        return {"error": "; ".join(problems)} if problems else {}
    return {**min(answers, key=lambda answer: answer["ms"]), "problems": "; ".join(problems)}


def _answer(peer: Peer, job: Answer) -> Job:
    image = _random_image(peer, job["format"], int(job["width"]), int(job["height"]))
    runs = int(job["runs"])
    if job["row"] == "copy" and isinstance(peer, CuPy):
        call = peer.copy(image)
        return {"ms": statistics.median(_time_runs(peer, call, peer.time(call), 3 * runs))}
    if job["row"] in PHOTO_ROWS:
        return _photo_answer(peer, PHOTO_ROWS[job["row"]], image, runs) if runs else {}

    row = Row.parse(job["row"])
    timings, problems = [], []
    for name, method in peer.methods(row, image.dtype.name).items():
        try:
            if runs:
                timings.append(_time_method(peer, row, name, method, image, runs))
            elif name not in peer.unsplit:
                method(image)()  # Only to compile it.
        except NotImplementedError:
            continue
        except Exception as error:  # noqa: BLE001 - each library has errors of its own
            problems.append(f"{name}: {error}"[:200])
    if not timings:
        return {"error": "; ".join(problems)} if problems else {}
    fields = {**min(timings)._asdict(), "problems": "; ".join(problems)}
    return {name: value for name, value in fields.items() if value}


def _health(peer: Peer) -> Job:
    try:
        peer.time(lambda: None)
    except RuntimeError as error:
        return {"broken": error}
    return {}


def serve(name: str) -> None:
    kinds: dict[str, Any] = {"npp": Npp, "cupy": CuPy, "opencv": OpenCv}
    warnings.simplefilter("ignore", FutureWarning)
    try:
        peer: Peer = kinds[name]()
    except Exception as error:  # noqa: BLE001 - no module, no library, no driver or no device
        print(ANSWER_MARK + encode({"absent": error}), flush=True)
        return
    for line in sys.stdin:
        answer = {**_answer(peer, decode(line)), "device": peer.device, **_health(peer)}
        print(ANSWER_MARK + encode(answer), flush=True)
