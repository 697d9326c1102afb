"""The table about `gegl-gpu apply` as a whole process, with the device left to `auto`."""

import os
import re
import resource
import shutil
import statistics
import subprocess
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from time import perf_counter

from . import targets
from .session import Case, Session, Size
from .situations import write_random_png
from .table import Report, figure, product, ratio
from .workers import Answer

TIFF_FILES = 200
JPEG_FILES = 50
GEGL_SAMPLE = 10  # The gegl program is timed on this many of the TIFF files, and scaled.
APPLY = ["gegl-gpu", "apply", "--force"]


def _time(commands: Sequence[Sequence[object]], runs: int, scale: float = 1) -> Answer:
    """Medians of the elapsed and the processor's seconds, after a warm-up if there are several."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GEGL_GPU_")}
    environment["GEGL_GPU_DEBUG"] = "1"
    elapsed, processor, log = [], [], ""
    for _ in range(runs + (runs > 1)):
        start, before = perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        for command in commands:
            words = list(map(str, command))
            done = subprocess.run(
                words, env=environment, capture_output=True, text=True, check=False
            )
            if done.returncode:
                return {"error": done.stderr[-500:]}
            log = done.stderr
        elapsed.append(perf_counter() - start)
        processor.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    backends = re.findall(r"backend=(\w+)", log)
    return {
        "elapsed": str(scale * statistics.median(elapsed[-runs:])),
        "processor": str(scale * statistics.median(processor[-runs:])),
        "on_device": str(100 * backends.count("opencl") / max(len(backends), 1)),
    }


def _make_files(folder: Path, size: Size, count: int, suffix: str) -> Path:
    """Grey 16-bit noise for TIFF. For JPEG, RGB noise that is blurred to a photograph's file size."""
    first, png = folder / f"0.{suffix}", folder.with_suffix(".png")
    is_jpeg = suffix == "jpg"
    folder.mkdir()
    write_random_png(png, size, *((8, 3) if is_jpeg else (16, 1)))
    chain = ["gpu-gaussian", "sigma=2"] if is_jpeg else []
    words = [*APPLY, str(png), "-o", str(first), "--quality=89", "--", *chain]
    subprocess.run(
        words, env=os.environ | {"GEGL_GPU_DEVICE": "native"}, capture_output=True, check=True
    )
    for index in range(1, count):
        os.link(first, folder / f"{index}.{suffix}")
    return first


def _line(
    session: Session,
    report: Report,
    names: tuple[str, str],
    commands: tuple[Sequence[object], Sequence[Sequence[object]]],
    measure: str,
    limit: float,
) -> None:
    """`measure` is "elapsed" or "processor". The peer has one command, or a sample of them."""
    runs, peers = min(session.settings.runs, 3), commands[1]
    is_sample = len(peers) > 1
    time_peer = partial(
        _time, peers, 1 if is_sample else runs, TIFF_FILES / len(peers) if is_sample else 1
    )
    ours = session.obtain("ours", f"apply {names[0]}", partial(_time, [commands[0]], runs))
    peer = session.obtain(
        "stock", f"apply {names[0]}", time_peer if shutil.which(str(peers[0][0])) else dict
    )
    report.line(
        *(names[0], f"{measure} s", figure(ours.number(measure)), figure(ours.number("on_device"))),
        *(
            names[1],
            figure(peer.number(measure)),
            ratio(ours.number(measure), peer.number(measure)),
        ),
        report.judge(ours.number(measure), product(limit, peer.number(measure))),
    )


def apply(session: Session, report: Report, _cases: Sequence[Case]) -> None:
    if not shutil.which("gegl-gpu-apply"):
        report.say("\n`gegl-gpu apply` is left out: it is not on PATH.")
        return
    scratch, size = session.settings.scratch, session.settings.size
    tiff = _make_files(
        scratch / "tiff", (min(size[0], 1024), min(size[1], 1024)), TIFF_FILES, "tif"
    )
    jpeg = _make_files(scratch / "jpeg", size, JPEG_FILES, "jpg")
    out, median = f"{scratch}/out/", ["--", "gpu-median", "radius=3"]
    line = partial(_line, session, report)
    report.table(
        "gegl-gpu apply as a whole process",
        *("Work", "Measure", "Ours", "% on the device", "Beside", "Its time", "Ratio", "Met"),
    )
    line(
        (f"{TIFF_FILES} TIFF files, median-7", "gegl for each"),
        (
            [*APPLY, tiff.parent, "-o", out, *median],
            [["gegl", tiff, "-o", scratch / "gegl.tif", *median]] * GEGL_SAMPLE,
        ),
        "processor",
        targets.APPLY_OVER_GEGL,
    )
    line(
        ("One JPEG, gauss-10", "vips gaussblur"),
        (
            [*APPLY, jpeg, "-o", out, "--", "gpu-gaussian", "sigma=10"],
            [["vips", "gaussblur", jpeg, scratch / "vips.jpg[Q=95,subsample_mode=on]", 10]],
        ),
        "elapsed",
        targets.APPLY_OVER_VIPS,
    )
    recode = [*APPLY, jpeg.parent, "-o", out, "--"]
    line(
        (f"{JPEG_FILES} JPEG files, denoise", "no filter"),
        ([*recode, "gpu-denoise"], [recode]),
        "elapsed",
        targets.APPLY_OVER_RECODING,
    )
