"""Child processes that answer jobs. Both are one line of NAME=VALUE fields between tabs."""

import contextlib
import os
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

Job = Mapping[str, object]
Answer = dict[str, str]

# Libraries may print too, so an answer is marked.
ANSWER_MARK = "answer\t"


def encode(fields: Job) -> str:
    return "\t".join(f"{name}={' '.join(str(value).split())}" for name, value in fields.items())


def decode(line: str) -> Answer:
    pairs = (item.partition("=") for item in line.rstrip("\n").split("\t"))
    return {name: value for name, equals, value in pairs if equals}


@dataclass
class Worker:
    """Starts at the first job, and again after one that crashed it or took too long."""

    command: Sequence[str]
    environment: Mapping[str, str]
    timeout: float
    _process: "subprocess.Popen[str] | None" = field(default=None, init=False)

    def ask(self, job: Job) -> Answer:
        process = self._process = self._process or subprocess.Popen(
            self.command,
            env={**os.environ, **self.environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
        assert process.stdin and process.stdout
        watchdog = threading.Timer(self.timeout, process.kill)
        watchdog.daemon = True
        watchdog.start()
        with contextlib.suppress(BrokenPipeError):
            print(encode(job), file=process.stdin, flush=True)
        line = next((line for line in process.stdout if line.startswith(ANSWER_MARK)), None)
        timed_out = watchdog.finished.is_set() or not watchdog.is_alive()
        watchdog.cancel()
        if line:
            return decode(line)
        status = self.stop()
        cause = f"no answer in {self.timeout:g} s" if timed_out else f"ended with status {status}"
        return {"error": cause}

    def stop(self) -> int:
        process, self._process = self._process, None
        if not process:
            return 0
        try:
            process.communicate(timeout=self.timeout)
        except subprocess.TimeoutExpired:
            process.kill()
        return process.wait()


def run_in_parallel(new_worker: Callable[[], Worker], jobs: Sequence[Job], count: int) -> None:
    """For the side effect of filling a compiler's disk cache."""

    def serve(share: Sequence[Job]) -> None:
        worker = new_worker()
        for job in share:
            if "absent" in worker.ask(job):
                break
        worker.stop()

    with ThreadPoolExecutor(count) as pool:
        list(pool.map(serve, (jobs[start::count] for start in range(count))))
