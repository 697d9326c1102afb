"""The tables that time another build's module beside this one's."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from . import targets
from .filters import HOSTS, say_device, say_threads
from .session import Case, Result, Session
from .table import Report, product, ratio, time
from .workers import Job

# The two take turns, so that a slow spell of the machine doesn't fall on one alone.
ROUNDS = 2


def _compare(
    session: Session,
    report: Report,
    cases: Sequence[Case],
    what: str,
    job: Callable[[Case], Job],
) -> None:
    subjects = ("native", "baseline-native") if what == "native" else ("ours", "baseline")
    name = "kernels" if what == "kernels" else "ms"

    def best(results: Sequence[Result]) -> Result:
        return min(results, key=lambda result: result.number(name) or math.inf)

    for case in cases:
        key = f"{what} {case[0].name} {case[1]}"
        rounds = [
            [session.run(each, f"round-{i} {key}", partial(job, case)) for each in subjects]
            for i in range(ROUNDS)
        ]
        ours, other = map(best, zip(*rounds, strict=True))
        limit = product(targets.over_baseline(case[0], what), other.number(name))
        report.line(
            *(case[0].name, case[1], time(ours, name), time(other, name)),
            *(ratio(ours.number(name), other.number(name)), report.judge(ours.number(name), limit)),
            *([ratio(*(r.number("processor") for r in (ours, other)))] if what == "native" else []),
        )


COLUMNS = ("Filter", "Format", "Ours", "Baseline", "Ratio", "Met")


def kernels(session: Session, report: Report, cases: Sequence[Case]) -> None:
    for subject in ("ours", "baseline"):
        session.compile_ahead(cases, stored=True, subject=subject)
    report.table("Kernels alone, beside the baseline", *COLUMNS)
    _compare(session, report, cases, "kernels", partial(session.phases_job, stored=True))
    say_device(session, report)


def whole(session: Session, report: Report, cases: Sequence[Case]) -> None:
    for subject in ("ours", "baseline"):
        session.compile_ahead(cases, stored=False, subject=subject)
    report.table("Whole operations, beside the baseline", *COLUMNS)
    _compare(session, report, cases, "whole", session.filter_job)
    say_device(session, report)


def _host_job(session: Session, host: str, case: Case) -> Job:
    return {**session.filter_job(case), "host": host}


def hosts(session: Session, report: Report, cases: Sequence[Case]) -> None:
    for host in HOSTS:
        report.table(f"As hosts call it ({host}), beside the baseline", *COLUMNS)
        _compare(session, report, cases, host, partial(_host_job, session, host))
    say_device(session, report)


def native(session: Session, report: Report, cases: Sequence[Case]) -> None:
    report.table("The C path, beside the baseline", *COLUMNS, "Ratio of processor time")
    _compare(session, report, cases, "native", session.filter_job)
    report.say()
    say_threads(session, report)
