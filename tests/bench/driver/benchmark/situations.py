"""The tables about situations: large radii, chains, small and huge images, sliders, processes."""

import math
import os
import random
import shlex
import statistics
import struct
import subprocess
import tempfile
import zlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from time import perf_counter

from . import targets
from .filters import say_device
from .rows import FORMATS, Row
from .session import Case, Result, Session, Size
from .table import Report, figure, product, ratio, time
from .workers import Answer, Job

SMALL_SIZE = (256, 256)
TURNS = 3
SLIDER_VALUES = 50
CHAIN = ("gauss-2", "min-8", "box-7", "conv-5")


def radius(session: Session, report: Report, cases: Sequence[Case]) -> None:
    report.table("Large radii", "Filter", "Format", "Ours", "At radius 8", "Ratio", "Met")
    for row, format_name in cases:
        large = session.whole((row, format_name))
        small = session.whole((Row(row.kind, 8) if row.size else row, format_name))
        met = report.judge(large.ms, product(targets.LARGE_RADIUS_OVER_SMALL, small.ms))
        report.line(row.name, format_name, time(large), time(small), ratio(large.ms, small.ms), met)
    say_device(session, report)


def _take_turns(session: Session, cases: Sequence[Case]) -> list[Result]:
    """The least processor time of each, so that a slow spell of the machine doesn't decide."""

    def run(case: Case, turn: int) -> Result:
        what = f"turn-{turn} beside {cases[0][0].name} {case[0].name} {case[1]}"
        return session.run("native", what, partial(session.filter_job, case))

    turns = [[run(case, turn) for case in cases] for turn in range(TURNS)]
    return [
        min(results, key=lambda result: result.number("processor") or math.inf)
        for results in zip(*turns, strict=True)
    ]


def native_blurs(session: Session, report: Report, cases: Sequence[Case]) -> None:
    report.table(
        "Wide blurs on the C path, in processor time",
        *("Filter", "Format", "Ours", "Against", "Its time", "Ratio", "Met", "Algorithm"),
    )
    for row, format_name in cases:
        other, most = Row("box", 50), targets.GAUSSIAN_OVER_BOX
        if isinstance(row, Row) and row.kind == "log":
            other, most = Row("gauss", row.size), targets.LAPLACIAN_OVER_GAUSSIAN
        results = _take_turns(session, [(row, format_name), (other, format_name)])
        ours, theirs = (result.number("processor") for result in results)
        report.line(
            *(row.name, format_name, time(results[0], "processor")),
            *(other.name, time(results[1], "processor"), ratio(ours, theirs)),
            *(report.judge(ours, product(most, theirs)), results[0].fields.get("algorithm", "")),
        )


def _chain_job(session: Session, format_name: str) -> Job:
    text = " | ".join(Row.parse(name).chain(session.settings.scratch) for name in CHAIN)
    return session.job(format_name, chain=text, reduce="steps", tolerance=2e-3, floor=1)


def chain(session: Session, report: Report, cases: Sequence[Case]) -> None:
    report.table(
        f"A chain of four ({', '.join(CHAIN)}) against one filter",
        *("One filter", "Format", "Its time", "The chain", "Ratio", "Met", "Round trips", "Met"),
    )
    for row, format_name in cases:
        one = session.whole((row, format_name))
        job = partial(_chain_job, session, format_name)
        four = session.run("ours", f"chain {format_name}", job)
        trips = four.number("requests")
        report.line(
            *(row.name, format_name, time(one), time(four), ratio(four.ms, one.ms)),
            report.judge(four.ms, product(targets.CHAIN_OVER_ONE, one.ms)),
            *(figure(trips), report.judge(trips, 1)),
        )
    say_device(session, report)


def _small_job(session: Session, case: Case) -> Job:
    return {**session.filter_job(case, SMALL_SIZE), "warm": 1, "runs": 15 * session.settings.runs}


def small(session: Session, report: Report, cases: Sequence[Case]) -> None:
    report.table("One warm 256×256 request", "Filter", "Format", "Ours", "Met", "The C path")
    for case in cases:
        what, job = f"small {case[0].name} {case[1]}", partial(_small_job, session, case)
        ours, native = session.run("ours", what, job), session.run("native", what, job)
        met = report.judge(ours.ms, targets.SMALL_REQUEST_MS)
        report.line(case[0].name, case[1], time(ours), met, time(native))
    say_device(session, report)


def _drag_slider(session: Session, case: Case) -> Answer:
    """In a new process with an empty disk cache, where no compile can hide."""
    first, format_name = case
    step = 2 if first.kind in ("conv", "median") else 1  # Their side of 1 is a mere copy.
    size = (min(session.settings.size[0], 512), min(session.settings.size[1], 512))
    cache = tempfile.mkdtemp(dir=session.settings.scratch)
    worker = session.new_worker("ours", XDG_CACHE_HOME=cache)
    answers = []
    for row in (first, *(Row(first.kind, step * (i + 2) - 1) for i in range(SLIDER_VALUES))):
        text = row.chain(session.settings.scratch)
        job = session.job(format_name, size, chain=text, runs=0, settle=1)
        answers.append(session.vouch("ours", worker.ask(job)))
        if "error" in answers[-1]:
            break
    worker.stop()
    if "error" in answers[-1]:
        return answers[-1]
    return {
        "device": answers[0]["device"],
        "at_first": answers[0]["compiles"],
        "later": str(sum(int(answer["compiles"]) for answer in answers[1:])),
        "slowest": str(max(float(answer["first"]) for answer in answers[1:])),
    }


def slider(session: Session, report: Report, cases: Sequence[Case]) -> None:
    report.table(
        f"A slider dragged through {SLIDER_VALUES} values",
        *("First use", "Format", "Its compiles", "Later compiles", "Met", "Slowest step"),
    )
    for case in cases:
        what = f"slider {case[0].name} {case[1]}"
        result = session.obtain("ours", what, partial(_drag_slider, session, case))
        later = result.number("later")
        report.line(
            *(case[0].name, case[1], figure(result.number("at_first")), figure(later)),
            *(report.judge(later, 0), figure(result.number("slowest"))),
        )
    say_device(session, report)


def _use_first(session: Session, case: Case, device: str) -> Answer:
    """With our cache and the drivers' empty. A filter in another format starts a named device."""
    cache = tempfile.mkdtemp(dir=session.settings.scratch)
    caches = dict.fromkeys(("XDG_CACHE_HOME", "CUDA_CACHE_PATH", "POCL_CACHE_DIR"), cache)
    worker = session.new_worker("ours", GEGL_GPU_DEVICE=device, **caches)
    worker.ask(session.job("grey-u16", (16, 16), chain="gpu-min", runs=0, settle=1))
    answer = worker.ask({**session.filter_job(case), "runs": 0})
    worker.stop()
    if device == "auto":
        return {name: answer[name] for name in ("first", "error") if name in answer}
    return session.vouch("ours", answer)


def first_use(session: Session, report: Report, cases: Sequence[Case]) -> None:
    report.table(
        "The first result with empty caches: on a device that has started, and with auto",
        *("Filter", "Format", "Its compiles", "Time", "Met", "With auto"),
    )
    for case in cases:
        what = f"first {case[0].name} {case[1]}"
        use = partial(_use_first, session, case)
        result = session.obtain("ours", what, partial(use, session.settings.device))
        auto = session.obtain("ours", f"auto {what}", partial(use, "auto"))
        first = result.number("first")
        report.line(
            *(case[0].name, case[1], figure(result.number("compiles")), figure(first)),
            *(report.judge(first, targets.FIRST_USE_MS), figure(auto.number("first"))),
        )
    say_device(session, report)


def _measure_tenfold(session: Session, case: Case) -> Answer:
    """In a new process, whose memory is read once the driver has started."""
    width, height = session.settings.size[0] * 10 // 3, session.settings.size[1] * 3
    worker = session.new_worker("ours")
    worker.ask({**session.filter_job(case, (16, 16)), "runs": 0})
    answer = session.vouch("ours", worker.ask(session.filter_job(case, (width, height))))
    worker.stop()
    tiles = -(-width // 128) * 128 * -(-height // 128) * 128 * FORMATS[case[1]].pixel_bytes
    return {**answer, "memory": str(max(float(answer.get("growth", 0)) - tiles / 2**20, 0))}


def huge(session: Session, report: Report, cases: Sequence[Case]) -> None:
    report.table(
        "Ten times the pixels",
        *("Filter", "Format", "Ours", "Ratio", "Met", "MiB beside the tiles", "Met"),
    )
    for case in cases:
        what = f"huge {case[0].name} {case[1]}"
        usual = session.whole(case)
        result = session.obtain("ours", what, partial(_measure_tenfold, session, case))
        memory = result.number("memory")
        report.line(
            *(case[0].name, case[1], time(result), ratio(result.ms, usual.ms)),
            report.judge(result.ms, product(targets.TENFOLD_TIME, usual.ms)),
            *(figure(memory), report.judge(memory, targets.HOST_MEMORY_MIB)),
        )
    say_device(session, report)


def write_random_png(path: Path, size: Size, bits: int, channels: int) -> None:
    def chunk(kind: bytes, body: bytes) -> bytes:
        checksum = zlib.crc32(kind + body)
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", checksum)

    noise, colour_type = random.Random(1), {1: 0, 3: 2, 4: 6}[channels]
    row_bytes = bits // 8 * channels * size[0]
    lines = b"".join(b"\0" + noise.randbytes(row_bytes) for _ in range(size[1]))
    header = chunk(b"IHDR", struct.pack(">2I5B", *size, bits, colour_type, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(lines, 0))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))


def _random_png(folder: Path, size: Size) -> Path:
    path = folder / f"{size[0]}x{size[1]}.png"
    if not path.exists():
        write_random_png(path, size, 8, 4)
    return path


def _time_gegl(session: Session, text: str | None, size: Size, runs: int) -> Answer:
    """As a user runs it, with the device left to `auto`. Of several runs the first is a warm-up."""
    if not text:
        return {}
    scratch = session.settings.scratch
    output = scratch / "out.png"
    command = ["gegl", str(_random_png(scratch, size)), "-o", str(output), "--", *shlex.split(text)]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GEGL_GPU_")}
    times = []
    for _ in range(runs + (runs > 1)):
        output.unlink(missing_ok=True)
        start = perf_counter()
        try:
            done = subprocess.run(
                command, env=environment, capture_output=True, text=True, check=True, timeout=600
            )
        except (OSError, subprocess.SubprocessError) as error:
            return {"error": str(error)}
        times.append(1000 * (perf_counter() - start))
        if "gpu-" in done.stderr or "No such op" in done.stderr or not output.exists():
            return {"error": done.stderr or "gegl wrote no file"}
    return {"ms": str(statistics.median(times[-runs:])), "runs": str(runs)}


def _process(
    session: Session, report: Report, cases: Sequence[Case], size: Size, runs: int
) -> None:
    title = f"The gegl command as a whole process, PNG to PNG, {size[0]}×{size[1]}"
    report.table(title, "Filter", "Ours", "Stock", "Ratio", "Met")
    for row in dict.fromkeys(row for row, _ in cases):
        what = f"gegl {row.name} {size[0]}x{size[1]}"
        texts = {"ours": row.chain(session.settings.scratch), "stock": row.stock_chain()}
        ours, stock = (
            session.obtain(subject, what, partial(_time_gegl, session, text, size, runs))
            for subject, text in texts.items()
        )
        met = report.judge(ours.ms, product(targets.PROCESS_OVER_STOCK, stock.ms))
        report.line(row.name, time(ours), time(stock), ratio(ours.ms, stock.ms), met)


def process_small(session: Session, report: Report, cases: Sequence[Case]) -> None:
    _process(session, report, cases, session.megapixel_size(), min(session.settings.runs, 3))


def process_full(session: Session, report: Report, cases: Sequence[Case]) -> None:
    _process(session, report, cases, session.settings.size, 1)
