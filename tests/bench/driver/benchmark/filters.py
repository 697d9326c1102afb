"""The tables that have a line for each filter and format."""

import statistics
from collections.abc import Sequence

from . import targets
from .session import Case, Session
from .table import MISSING, Report, figure, least, product, quotient, ratio, time

PHASES = ("gather", "upload", "kernels", "download", "scatter")
HOSTS = ("process", "preview", "pieces")


def say_device(session: Session, report: Report) -> None:
    report.say(f"\nDevice: {session.describe('ours', 'device') or MISSING}.")


def say_threads(session: Session, report: Report) -> None:
    threads = session.describe("ours", "threads") or session.describe("native", "threads")
    report.say(f"GEGL's threads: {threads or MISSING}.")


def _say_mean(report: Report, label: str, speedups: Sequence[float]) -> None:
    if speedups:
        mean = statistics.geometric_mean(speedups)
        met = report.judge(targets.MEAN_SPEEDUP_OVER_PEERS, mean)
        report.say(
            f"Geometric mean against the faster peer, {label} ({len(speedups)} lines): "
            f"{figure(mean)}×. At least {targets.MEAN_SPEEDUP_OVER_PEERS}×: {met}."
        )


def kernels(session: Session, report: Report, cases: Sequence[Case]) -> None:
    scale = session.target_scale()
    session.compile_ahead(cases, stored=True)
    report.table(
        "Kernels alone",
        *("Filter", "Format", "Ours", "NPP", "CuPy", "Speed-up", "Peer target met"),
        *("Target", "Met", "Algorithm"),
    )
    speedups, speedups_with_target = [], []
    for row, format_name in cases:
        result = session.phases((row, format_name), stored=True)
        ours = result.number("kernels")
        peers = [session.peer(name, row.name, format_name) for name in ("npp", "cupy")]
        best = least(peer.ms for peer in peers)
        target = product(scale, targets.KERNEL_MS.get(row.name, {}).get(format_name))
        report.line(
            *(row.name, format_name, time(result, "kernels"), *map(time, peers), ratio(best, ours)),
            report.judge(ours, quotient(best, targets.speedup_over_peers(row))),
            *(figure(target), report.judge(ours, target), result.fields.get("algorithm", "")),
        )
        if speedup := quotient(best, ours):
            speedups.append(speedup)
            if target and row.side <= 101:
                speedups_with_target.append(speedup)
    say_device(session, report)
    if peer_device := session.describe("cupy", "device") or session.describe("npp", "device"):
        report.say(f"The peers' device: {peer_device}.")
    report.say(f"Targets are those for an H200 and 24 MP, times {scale:.3g}.")
    _say_mean(report, "all filters", speedups)
    _say_mean(report, "filters with a target, to radius 50", speedups_with_target)


def _whole_target(session: Session, case: Case) -> float | None:
    """A filter with no kernel target is allowed the time that its kernels take."""
    floor = session.floor(case[1], session.whole(case)).ms
    allowance = targets.kernel_allowance(*case)
    if allowance:
        allowance *= session.target_scale()
    else:
        allowance = session.phases(case, stored=False).number("kernels")
    if floor is None or allowance is None:
        return None
    return targets.WHOLE_OVER_FLOOR * floor + allowance


def whole(session: Session, report: Report, cases: Sequence[Case]) -> None:
    session.compile_ahead(cases, stored=False)
    report.table(
        "Whole operations: a buffer in, a new buffer out",
        *("Filter", "Format", "Ours", "Stock", "Floor", "Speed-up", "Stock target met"),
        *("Over floor", "Target", "Met", *(phase.capitalize() for phase in PHASES), "Algorithm"),
    )
    for case in cases:
        row, format_name = case
        ours, phases = session.whole(case), session.phases(case, stored=False)
        stock, floor = session.stock(case), session.floor(format_name, ours)
        target = _whole_target(session, case)
        report.line(
            *(row.name, format_name, time(ours), time(stock), time(floor)),
            ratio(stock.ms, ours.ms),
            report.judge(ours.ms, quotient(stock.ms, targets.speedup_over_stock(*case))),
            *(ratio(ours.ms, floor.ms), figure(target), report.judge(ours.ms, target)),
            *(figure(phases.number(phase)) for phase in PHASES),
            ours.fields.get("algorithm", ""),
        )
    say_device(session, report)
    say_threads(session, report)


def hosts(session: Session, report: Report, cases: Sequence[Case]) -> None:
    names = ("gegl_node_process", "GIMP's preview", "Sixteen pieces")
    report.table(
        "As hosts call it (and the requests that reach the back end)",
        *("Filter", "Format", "One blit", "Floor", "Target"),
        *(column for name in names for column in (name, "Host alone", "Met")),
    )
    for case in cases:
        floor = session.floor(case[1], session.whole(case))
        target = product(targets.HOSTS_OVER_FLOOR, floor.ms)
        cells = [case[0].name, case[1], time(session.whole(case)), time(floor), figure(target)]
        for host in HOSTS:
            result = session.whole(case, host)
            requests = f" ({result.fields['requests']})" if result.ms else ""
            alone = session.host_alone(host, case[1])
            cells += [time(result) + requests, time(alone), report.judge(result.ms, target)]
        report.line(*cells)
    say_device(session, report)


def native(session: Session, report: Report, cases: Sequence[Case]) -> None:
    report.table(
        "The C path",
        *("Filter", "Format", "Ours", "Stock", "Speed-up", "Stock target met"),
        *("OpenCV", "Floor", "Target", "Met", "Algorithm"),
    )
    for case in cases:
        row, format_name = case
        ours, stock = session.whole(case, subject="native"), session.stock(case)
        opencv = session.peer("opencv", row.name, format_name)
        floor = session.floor(format_name, ours)
        target = targets.native_limit(row, opencv.ms, floor.ms) if opencv.ms and floor.ms else None
        report.line(
            *(row.name, format_name, time(ours), time(stock), ratio(stock.ms, ours.ms)),
            report.judge(ours.ms, quotient(stock.ms, targets.NATIVE_SPEEDUP_OVER_STOCK)),
            *(time(opencv), time(floor), figure(target), report.judge(ours.ms, target)),
            ours.fields.get("algorithm", ""),
        )
    report.say()
    say_threads(session, report)
