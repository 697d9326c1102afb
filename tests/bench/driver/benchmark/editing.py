"""The tables about editing sessions: painting, waiting for a chunk, and keeping results."""

from collections.abc import Sequence
from functools import partial

from . import targets
from .filters import say_device
from .session import Case, Result, Session
from .table import Report, figure, product, ratio, time
from .workers import Answer

DABS = 21
CHUNKS = 8
KEPT_RESULTS = 150
# The stock operation whose memory is the yardstick. It has no cache and needs no scratch.
STOCK_KEEPER = "invert-gamma"


def _run(session: Session, chain: str, format_name: str, name: str, **fields: object) -> Result:
    job = session.job(format_name, chain=chain, **fields)
    return session.run("ours", f"{name} {chain} {format_name}", lambda: job)


def painting(session: Session, report: Report, cases: Sequence[Case]) -> None:
    report.table(
        "A dab of 20×20 under a live filter",
        *("Filter", "Format", "Ours", "Its area with no cache", "Ratio", "Met"),
    )
    for row, format_name in cases:
        run = partial(_run, session, row.chain(session.settings.scratch), format_name)
        ours = run("dab", editing="dab", runs=DABS)
        alone = run("uncached dab", editing="dab", runs=DABS, uncached=1)
        met = report.judge(ours.ms, product(targets.DAB_OVER_UNCACHED, alone.ms))
        report.line(row.name, format_name, time(ours), time(alone), ratio(ours.ms, alone.ms), met)
    say_device(session, report)


def waiting(session: Session, report: Report, cases: Sequence[Case]) -> None:
    report.table(f"The longest of {CHUNKS} chunks of 256×256", "Filter", "Format", "Ours", "Met")
    for row, format_name in cases:
        # A Laplacian of Gaussian is the slowest filter that has a sigma.
        chain = row.chain(session.settings.scratch).replace("gpu-gaussian", "gpu-laplacian")
        ours = _run(session, chain, format_name, "chunks", editing="chunks", runs=CHUNKS)
        report.line(chain, format_name, time(ours), report.judge(ours.ms, targets.CHUNK_MS))
    say_device(session, report)


def _measure_keeping(session: Session, subject: str, chain: str, format_name: str) -> Answer:
    """In a new process, on a picture of half the width and height."""
    size = (session.settings.size[0] // 2, session.settings.size[1] // 2)
    worker = session.new_worker(subject)
    job = session.job(format_name, size, chain=chain, editing="keep", runs=KEPT_RESULTS)
    answer = worker.ask(job)
    worker.stop()
    return answer if subject == "stock" else session.vouch(subject, answer)


def keeping(session: Session, report: Report, cases: Sequence[Case]) -> None:
    report.table(
        f"A column kept of each of {KEPT_RESULTS} results, on the C path",
        *("Filter", "Format", "Resident MiB", "Stock", "Met"),
        *("MiB held once freed", "Stock", "Met"),
    )
    for row, format_name in cases:
        chains = {"native": row.chain(session.settings.scratch), "stock": STOCK_KEEPER}
        ours, stock = (
            session.obtain(
                subject,
                f"keep {row.name} {format_name}",
                partial(_measure_keeping, session, subject, chain, format_name),
            )
            for subject, chain in chains.items()
        )
        resident, left = ours.number("resident"), ours.number("left")
        report.line(
            *(row.name, format_name, figure(resident), figure(stock.number("resident"))),
            report.judge(resident, product(targets.KEPT_OVER_STOCK, stock.number("resident"))),
            *(figure(left), figure(stock.number("left")), report.judge(left, stock.number("left"))),
        )
