"""Measures each figure when a table first asks for it, and keeps it on disk at once."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from . import targets
from .photo_row import PhotoRow
from .rows import FORMATS, Row
from .workers import Answer, Job, Worker, decode, encode, run_in_parallel

PEERS = ("npp", "cupy", "opencv")
SUBJECTS = ("ours", "native", "stock", "floor", *PEERS)
# The other build stands beside each of ours, and is measured if that is.
BASELINES = {"baseline": "ours", "baseline-native": "native"}
MODULE = "gegl-gpu.so"

# After this many ms of timed runs no further one starts.
OUR_BUDGET_MS = 1500
STOCK_BUDGET_MS = 600
# A stock rank filter that would take longer than this is timed on a strip, and scaled.
STOCK_LIMIT_MS = 1200
STOCK_STRIP_ROWS = 512

Size = tuple[int, int]
Case = tuple[Row | PhotoRow, str]


@dataclass(frozen=True)
class Settings:
    size: Size
    runs: int
    subjects: Sequence[str]
    device: str
    baseline: Path | None
    scale: float | None
    compilers: int
    timeout: float
    program: Path
    measurer: Path
    scratch: Path
    log: Path


@dataclass(frozen=True)
class Result:
    """Has no time if the subject was left out, can't do the work, or failed."""

    fields: Answer = field(default_factory=dict)

    def number(self, name: str) -> float | None:
        usable = name in self.fields and "error" not in self.fields
        return float(self.fields[name]) if usable else None

    @property
    def ms(self) -> float | None:
        return self.number("ms")


class Session:
    def __init__(self, settings: Settings, earlier: Iterable[Path]) -> None:
        self.settings = settings
        self.results: dict[str, Result] = {}
        self.failures: dict[str, str] = {}
        self._workers: dict[str, Worker] = {}
        self._absent: set[str] = set()
        lines = [line for path in earlier for line in path.read_text("utf-8").splitlines()]
        self._earlier = {answer["key"]: answer for answer in map(decode, lines) if "key" in answer}
        settings.log.write_text("")

    def close(self) -> None:
        for worker in self._workers.values():
            worker.stop()

    def _device(self, subject: str) -> str:
        return self.settings.device if subject in ("ours", "baseline") else "native"

    def _measures(self, subject: str) -> bool:
        return BASELINES.get(subject, subject) in self.settings.subjects

    def new_worker(self, subject: str, **environment: str) -> Worker:
        settings = self.settings
        if subject in PEERS:
            command = [sys.executable, str(settings.program), "--serve", subject]
            return Worker(command, environment, settings.timeout)
        if subject in BASELINES:
            folders = os.environ["GEGL_PATH"].split(os.pathsep)
            others = [folder for folder in folders if not Path(folder, MODULE).exists()]
            environment["GEGL_PATH"] = os.pathsep.join([str(settings.baseline), *others])
        environment.setdefault("GEGL_GPU_DEVICE", self._device(subject))
        return Worker([str(settings.measurer)], environment, settings.timeout)

    def _ask(self, subject: str, job: Job) -> Answer:
        name = "native" if subject in ("stock", "floor") else subject
        if name in self._absent:
            return {}
        if name not in self._workers:
            self._workers[name] = self.new_worker(name)
        answer = self._workers[name].ask(job)
        if "absent" in answer:
            self._absent.add(name)
            print(f"{name} is left out: {answer['absent']}", file=sys.stderr)
        if "broken" in answer or ("error" in answer and name not in PEERS):
            # A failed device stays failed in its process.
            self._workers[name].stop()
        return answer

    def obtain(self, subject: str, what: str, measure: Callable[[], Answer]) -> Result:
        """The figure that `measure` gives, or an earlier run's if the subject is left out."""
        key = f"{subject} {what} {'x'.join(map(str, self.settings.size))}"
        if key not in self.results:
            start = time.monotonic()
            answer = measure() if self._measures(subject) else self._earlier.get(key, {})
            answer = answer and {"seconds": f"{time.monotonic() - start:.2f}", **answer}
            self.results[key] = Result(answer)
            if "error" in answer:
                self.failures[key] = answer["error"]
            if answer:
                with self.settings.log.open("a", encoding="utf-8") as log:
                    print(encode({"key": key, **answer}), file=log)
        return self.results[key]

    def megapixel_size(self) -> Size:
        width, height = self.settings.size
        return min(width, 1225), min(height, 816)

    def job(self, format_name: str, size: Size | None = None, **fields: object) -> Job:
        width, height = size or self.settings.size
        return {
            "format": FORMATS[format_name].babl,
            "width": width,
            "height": height,
            "host": "blit",
            "runs": self.settings.runs,
            "budget": OUR_BUDGET_MS,
            **fields,
        }

    def filter_job(self, case: Case, size: Size | None = None, *, stored: bool = False) -> Job:
        row, format_name = case
        scratch = self.settings.scratch
        chain = row.chain(scratch, stored=stored)
        return {**self.job(format_name, size, chain=chain), **row.check(scratch, stored=stored)}

    def vouch(self, subject: str, answer: Answer) -> Answer:
        """Refuses a time that comes from the wrong back end."""
        wanted = "native" if self._device(subject) == "native" else "opencl"
        if "error" in answer or answer.get("backend") == wanted:
            return answer
        return {**answer, "error": f"ran on {answer.get('backend') or 'nothing'}, not on {wanted}"}

    def run(self, subject: str, what: str, job: Callable[[], Job]) -> Result:
        return self.obtain(subject, what, lambda: self.vouch(subject, self._ask(subject, job())))

    def whole(self, case: Case, host: str = "blit", subject: str = "ours") -> Result:
        what = f"{host} {case[0].name} {case[1]}"
        return self.run(subject, what, lambda: {**self.filter_job(case), "host": host, "floor": 1})

    def host_alone(self, host: str, format_name: str) -> Result:
        """What the host's own copying costs, with no filter."""
        job = self.job(format_name, chain="nop", host=host)
        return self.obtain("floor", f"{host} {format_name}", lambda: self._ask("floor", job))

    def phases_job(self, case: Case, *, stored: bool) -> Job:
        """A warm graph would keep a filter's statistics, and leave their kernels out."""
        warm = int(not isinstance(case[0], PhotoRow))
        job = self.filter_job(case, stored=stored)
        return {**job, "debug": 1, "warm": warm, "alone": int(stored)}

    def phases(self, case: Case, *, stored: bool) -> Result:
        what = f"{'kernels' if stored else 'phases'} {case[0].name} {case[1]}"
        return self.run("ours", what, lambda: self.phases_job(case, stored=stored))

    def floor(self, format_name: str, beside: Result) -> Result:
        """The one that was timed between the runs of `beside`, if there were any."""
        if beside.number("floor"):
            return Result({"ms": beside.fields["floor"], "runs": beside.fields["runs"]})
        job = self.job(format_name, chain="nop", host="floor", runs=2 * self.settings.runs + 1)
        return self.obtain("floor", format_name, lambda: self._ask("floor", job))

    def _measure_stock(self, case: Case, size: Size | None) -> Answer:
        row, format_name = case
        chain = row.stock_chain()
        if not chain:
            return {}
        height = self.settings.size[1]
        photo = int(isinstance(row, PhotoRow))
        job = self.job(format_name, size, chain=chain, budget=STOCK_BUDGET_MS, photo=photo)
        if not size and height > 2 * STOCK_STRIP_ROWS and row.reduce != "sum":
            factor = height / STOCK_STRIP_ROWS
            strip = self._ask("stock", {**job, "height": STOCK_STRIP_ROWS, "runs": 1})
            if "error" in strip:
                return strip
            if float(strip["ms"]) * factor > STOCK_LIMIT_MS:
                return {**strip, "ms": str(float(strip["ms"]) * factor), "scaled": "1"}
        return self._ask("stock", job)

    def stock(self, case: Case, size: Size | None = None) -> Result:
        what = f"{'megapixel ' if size else ''}{case[0].name} {case[1]}"
        return self.obtain("stock", what, lambda: self._measure_stock(case, size))

    def _peer_job(self, row_name: str, format_name: str, size: Size | None = None) -> Job:
        width, height = size or self.settings.size
        picture = {"format": format_name, "width": width, "height": height}
        return {"row": row_name, "runs": self.settings.runs, **picture}

    def peer(
        self, subject: str, row_name: str, format_name: str, size: Size | None = None
    ) -> Result:
        job = self._peer_job(row_name, format_name, size)
        return self.obtain(subject, f"{row_name} {format_name}", lambda: self._ask(subject, job))

    def target_scale(self) -> float:
        """What the kernel targets are multiplied by, for this card and this image."""
        width, height = self.settings.size
        copy = None if self.settings.scale else self.peer("cupy", "copy", "float").ms
        if copy:
            return copy / targets.REFERENCE_COPY_MS
        return (self.settings.scale or 1) * width * height / targets.PIXELS

    def compile_ahead(self, cases: Sequence[Case], *, stored: bool, subject: str = "ours") -> None:
        """Fills the disk caches from several processes, while nothing is being timed."""
        count = min(self.settings.compilers, len(cases) // 3)
        if count < 2:
            return
        start = time.monotonic()
        if self._measures(subject):
            size = (min(self.settings.size[0], 2048), min(self.settings.size[1], 1024))
            quick = {"runs": 0, "reduce": "", "settle": 1}
            jobs = [{**self.filter_job(case, size, stored=stored), **quick} for case in cases]
            run_in_parallel(lambda: self.new_worker(subject), jobs, count)
        if stored and subject == "ours" and self._measures("cupy") and "cupy" not in self._absent:
            tiny = {"width": 16, "height": 4, "runs": 0}
            jobs = [{**self._peer_job(row.name, name), **tiny} for row, name in cases]
            run_in_parallel(lambda: self.new_worker("cupy"), jobs, count)
        print(f"(compiling took {time.monotonic() - start:.1f} s)", file=sys.stderr)

    def describe(self, subject: str, name: str) -> str:
        """The values that a field has had in the subject's results so far."""
        results = (result for key, result in self.results.items() if key.split()[0] == subject)
        return ", ".join(sorted({result.fields.get(name, "") for result in results} - {""}))
