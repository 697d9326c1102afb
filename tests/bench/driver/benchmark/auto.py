"""The tables about `auto`: what a slow GPU costs a session, and what a fast one gets."""

import math
import statistics
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from time import monotonic

from . import targets
from .filters import say_device
from .rows import FORMATS
from .session import Case, Session
from .table import Report, figure, product, ratio, time
from .workers import Answer, Job, Worker

MOCK_SLOWNESS = 4
# For each of `--runs`, a row of the session lasts this long on the C path, or this many requests.
ROW_MS, ROW_REQUESTS = 300, 50
# A GPU has this long to start and to compile a row's programs.
PATIENCE_SECONDS = 30


def _job(session: Session, case: Case) -> Job:
    """One request. A mock's pixels mean nothing, and other sections check the real ones."""
    return {**session.filter_job(case), "runs": 0, "reduce": ""}


def _ask_all(worker: Worker, jobs: Sequence[Job]) -> Answer:
    answers = [worker.ask(job) for job in jobs]
    times = [float(answer.get("first", 0)) for answer in answers]
    backends = [answer.get("backend") for answer in answers]
    return next((answer for answer in answers if "error" in answer), None) or {
        "sum": str(sum(times)),
        "ms": str(statistics.median(times)),
        "runs": str(len(jobs)),
        "touched": str(len(jobs) - backends.count("native")),
        "elsewhere": str(len(jobs) - backends.count("opencl")),
        "device": answers[-1]["device"],
    }


def _plan_session(session: Session, cases: Sequence[Case]) -> list[tuple[Job, int]]:
    """Each row's job, with the mock's nanoseconds for a byte of its result, and how often it runs."""
    width, height = session.settings.size
    worker = session.new_worker("native")
    rows = []
    for case in cases:
        job = _job(session, case)
        ms = float(_ask_all(worker, [job] * 3).get("ms", ROW_MS))
        pace = MOCK_SLOWNESS * ms * 1e6 / (width * height * FORMATS[case[1]].pixel_bytes)
        count = math.ceil(session.settings.runs * min(ROW_MS / ms, ROW_REQUESTS))
        rows.append(({**job, "pace": pace}, count))
    worker.stop()
    return rows


def _play(worker: Worker, rows: Sequence[tuple[Job, int]]) -> Answer:
    answer = _ask_all(worker, [job for job, count in rows for _ in range(count)])
    worker.stop()
    return answer


def _sample(worker: Worker, rows: Sequence[tuple[Job, int]]) -> Answer:
    """The session's time, from one warm request of each row."""
    total = 0.0
    for job, count in rows:
        worker.ask({**job, "pace": 0})
        total += count * float(worker.ask(job).get("first", math.nan))
    worker.stop()
    return {"sum": str(total)}


def _find_layer(program: Path) -> Path | None:
    folders = (program.parent, program.parent.parent / "faults")
    return next((path for folder in folders for path in folder.glob("opencl-layer.so")), None)


def slow(session: Session, report: Report, cases: Sequence[Case]) -> None:
    report.table(
        f"A session of {', '.join(row.name for row, _ in cases)} with a slow mock GPU",
        *("Where it ran", "Time", "Ratio", "Met", "Requests", "Of those, on the mock"),
    )
    layer = _find_layer(session.settings.program)
    if not layer or "ours" not in session.settings.subjects:
        report.say("\nThis needs the subject `ours`, and opencl-layer.so of the fault tests.")
        return
    mock = partial(
        session.new_worker,
        "ours",
        GEGL_GPU_OPENCL_LIBRARY=str(layer),
        GEGL_GPU_TEST_LAYER="gpu",
        GEGL_GPU_TEST_PACE="0",
        GEGL_GPU_STAGING="1",
    )
    rows = _plan_session(session, cases)
    cache = tempfile.mkdtemp(dir=session.settings.scratch)
    automatic = partial(mock, GEGL_GPU_DEVICE="auto", XDG_CACHE_HOME=cache)
    native = session.obtain("ours", "session C", partial(_play, session.new_worker("native"), rows))
    report.line("The C path", time(native, "sum"), "", "", figure(native.number("runs")), "")
    for name in ("auto, new", "auto, learnt"):
        result = session.obtain("ours", f"session {name}", partial(_play, automatic(), rows))
        total, alone = result.number("sum"), native.number("sum")
        report.line(
            *(name, time(result, "sum"), ratio(total, alone)),
            report.judge(total, product(targets.AUTO_OVER_NATIVE, alone)),
            *(figure(result.number("runs")), figure(result.number("touched"))),
        )
    total = session.obtain("ours", "session mock", partial(_sample, mock(), rows)).number("sum")
    report.line("The mock", f"~{figure(total)}", ratio(total, native.number("sum")), "", "", "")


def _settle_and_time(worker: Worker, job: Job, runs: int) -> Answer:
    start = monotonic()
    while (answer := worker.ask(job)).get("backend") != "opencl":
        if "error" in answer or monotonic() - start > PATIENCE_SECONDS:
            break
    return {"waited": str(1000 * (monotonic() - start)), **_ask_all(worker, [job] * runs)}


def heavy(session: Session, report: Report, cases: Sequence[Case]) -> None:
    report.table(
        "Heavy filters under `auto`, from an empty cache",
        *("Filter", "Format", "Until it is on the GPU", "Later requests elsewhere", "Met"),
        *("Their time", "With the device asked for"),
    )
    cache = tempfile.mkdtemp(dir=session.settings.scratch)
    workers = {
        "auto": session.new_worker("ours", GEGL_GPU_DEVICE="auto", XDG_CACHE_HOME=cache),
        "asked": session.new_worker("ours", XDG_CACHE_HOME=cache),
    }
    for case in cases:
        job, runs = _job(session, case), 3 * session.settings.runs
        auto, asked = (
            session.obtain(
                "ours",
                f"{name} {case[0].name} {case[1]}",
                partial(_settle_and_time, worker, job, runs),
            )
            for name, worker in workers.items()
        )
        elsewhere = auto.number("elsewhere")
        report.line(
            *(case[0].name, case[1], figure(auto.number("waited")), figure(elsewhere)),
            *(report.judge(elsewhere, 0), time(auto), time(asked)),
        )
    for worker in workers.values():
        worker.stop()
    say_device(session, report)
