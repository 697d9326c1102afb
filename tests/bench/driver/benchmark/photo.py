"""The tables of the rows that are timed on the photograph."""

from collections.abc import Sequence
from functools import partial

from . import targets
from .filters import say_device
from .session import Case, Result, Session
from .table import MISSING, Report, figure, least, product, quotient, ratio, time
from .workers import Answer


def _peer(result: Result, shown: str) -> str:
    return f"{shown} ({result.fields['algorithm']})" if result.ms else shown


def kernels(session: Session, report: Report, cases: Sequence[Case]) -> None:
    scale = session.target_scale()
    session.compile_ahead(cases, stored=True)
    report.table(
        "Kernels alone, on a photograph",
        *("Filter", "Format", "Ours", "Fastest peer", "Speed-up", "Target", "Met", "Algorithm"),
    )
    for row, format_name in cases:
        result = session.phases((row, format_name), stored=True)
        ours = result.number("kernels")
        peer = session.peer("cupy", row.name, format_name) if row.gpu_peers else Result()
        target = product(scale, row.kernel_ms)
        report.line(
            *(row.name, format_name, time(result, "kernels"), _peer(peer, time(peer))),
            *(ratio(peer.ms, ours), figure(target), report.judge(ours, target)),
            result.fields.get("algorithm", ""),
        )
    say_device(session, report)
    report.say(f"Targets are those for an H200 and 24 MP, times {scale:.3g}.")


def processor_seconds(session: Session, result: Result) -> float | None:
    """For each megapixel."""
    width, height = session.megapixel_size()
    return quotient(result.number("processor"), width * height / 1000)


def native(session: Session, report: Report, cases: Sequence[Case]) -> None:
    """Threads cost processor time, so each speed-up compares equal numbers of them."""
    size = session.megapixel_size()
    report.table(
        f"The C path on a {size[0]}×{size[1]} photograph, in processor seconds for each megapixel",
        *("Filter", "Format", "Ours", "Stock", "Ours on one thread", "Fastest peer on one"),
        *("Speed-up", "Target", "Met"),
    )
    alone = session.new_worker("native", GEGL_THREADS="1")

    def run_alone(case: Case) -> Answer:
        return session.vouch("native", alone.ask(session.filter_job(case, size)))

    for case in cases:
        row, format_name = case
        what = f"megapixel {row.name} {format_name}"
        results = (
            session.run("native", what, partial(session.filter_job, case, size)),
            session.stock(case, size),
            session.obtain("native", f"one thread {what}", partial(run_alone, case)),
            session.peer("opencv", row.name, format_name, size) if row.cpu_peers else Result(),
        )
        ours, stock, single, peer = (processor_seconds(session, result) for result in results)
        is_complete = (stock or not row.stock) and (peer or not row.cpu_peers)
        speedup = least((quotient(stock, ours), quotient(peer, single))) if is_complete else None
        report.line(
            *(row.name, format_name, figure(ours), figure(stock), figure(single)),
            *(_peer(results[3], figure(peer)), ratio(speedup, 1)),
            f"{row.native_speedup:g}×" if row.native_speedup else MISSING,
            report.judge(row.native_speedup, speedup),
        )
    alone.stop()


def long_chains(session: Session, report: Report, cases: Sequence[Case]) -> None:
    report.table(
        "Long chains on the C path, in processor seconds for each megapixel and filter",
        *("Filter", "Format", "Length", "Ours", "Against length", "Ratio", "Met"),
    )

    def each(case: Case, length: int) -> float | None:
        row, format_name = case
        text = " | ".join([row.chain(session.settings.scratch)] * length)
        fields = {"chain": text, "photo": 1, "reduce": "steps", "tolerance": 2e-3}
        job = session.job(format_name, session.megapixel_size(), **fields)
        result = session.run("native", f"chain-{length} {row.name} {format_name}", lambda: job)
        return quotient(processor_seconds(session, result), length)

    for case in cases:
        for length, other_length in ((31, 32), (32, 8), (64, 8)):
            ours, other = each(case, length), each(case, other_length)
            report.line(
                *(case[0].name, case[1], str(length), figure(ours), str(other_length)),
                ratio(ours, other),
                report.judge(ours, product(targets.LONG_CHAIN_OVER_LINEAR, other)),
            )
