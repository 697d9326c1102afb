"""Times gegl-gpu beside stock GEGL, the cost of moving the pixels, NPP, CuPy and OpenCV."""

import argparse
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Collection
from pathlib import Path

from . import chart
from .peers.serve import serve
from .photo_rows import PHOTO_ROWS
from .rows import FORMATS, ROW_NAMES
from .sections import BASELINE_SECTIONS, SECTIONS, parse_row
from .session import MODULE, PEERS, SUBJECTS, Session, Settings, Size
from .table import FEWEST_RUNS, Report

EPILOG = """Lists have commas. The tables go to stdout, and with the raw figures and a chart to the
output folder. The exit status is 1 if one of our filters failed or gave a wrong result; a missed
target or a peer's failure doesn't change it."""

ALL_SECTIONS = SECTIONS | BASELINE_SECTIONS


def _names(known: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        for name in text.split(","):
            if name not in known:
                raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(known)}")
        return text.split(",")

    return parse


def _rows(text: str) -> list[str]:
    try:
        return [parse_row(name).name for name in text.split(",")]
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _size(text: str) -> Size:
    if match := re.fullmatch(r"([1-9]\d*)x([1-9]\d*)", text):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError(f"{text!r} is not WIDTHxHEIGHT")


def _count(text: str) -> int:
    if text.isdigit() and int(text) > 0:
        return int(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")


def _file(text: str) -> Path:
    if Path(text).is_file():
        return Path(text)
    raise argparse.ArgumentTypeError(f"there is no file {text!r}")


def _module_folder(text: str) -> Path:
    if not Path(text, MODULE).is_file():
        raise argparse.ArgumentTypeError(f"there is no {MODULE} in {text!r}")
    if "GEGL_PATH" not in os.environ:
        raise argparse.ArgumentTypeError("GEGL_PATH must name this build's module and GEGL's own")
    return Path(text).resolve()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="gegl-gpu-bench", description=__doc__, epilog=EPILOG)
    add = parser.add_argument
    add("--sections", type=_names(ALL_SECTIONS), help=", ".join(ALL_SECTIONS))
    row_names = ", ".join([ROW_NAMES, *PHOTO_ROWS])
    add("--rows", type=_rows, help=f"instead of each section's own: {row_names}")
    add("--formats", type=_names(FORMATS), help=f"instead of each row's own: {', '.join(FORMATS)}")
    add(
        "--subjects",
        type=_names((*SUBJECTS, "none")),
        default=SUBJECTS,
        help=f"what to measure: {', '.join(SUBJECTS)}, or none; native is our C path",
    )
    add("--size", type=_size, default=(6000, 4000), help="of the image (6000x4000)")
    add("--runs", type=_count, default=FEWEST_RUNS, help="for each median (%(default)s)")
    add(
        "--device",
        default=os.environ.get("GEGL_GPU_DEVICE", "auto").replace("auto", "opencl") or "opencl",
        help="GEGL_GPU_DEVICE for `ours` (%(default)s)",
    )
    add(
        "--baseline",
        type=_module_folder,
        metavar="FOLDER",
        help=f"one with another build's {MODULE}, for the baseline sections",
    )
    add(
        "--scale", type=float, help="this card's copy time over an H200's, where CuPy can't time it"
    )
    add(
        "--load",
        type=_file,
        action="append",
        default=[],
        metavar="TSV",
        help="an earlier results.tsv, for the subjects that are not measured now",
    )
    add("--out", type=Path, default=Path("bench-results"), help="the output folder (%(default)s)")
    add(
        "--compilers",
        type=_count,
        default=min((os.cpu_count() or 1) // 2, 8),
        help="processes that compile ahead of the timing; 1 for none (%(default)s)",
    )
    add("--timeout", type=_count, default=120, help="seconds for one figure (%(default)s)")
    add("--serve", choices=PEERS, help=argparse.SUPPRESS)
    return parser


def _print_sections(session: Session, report: Report, options: argparse.Namespace) -> None:
    width, height = options.size
    report.say(f"# gegl-gpu on a {width}×{height} image\n")
    report.say(
        f"Times are in ms, warm, and medians of at least {FEWEST_RUNS} runs. † marks fewer runs, "
        "and ~ a time scaled from a strip of the image."
    )
    if options.load:
        measured = ", ".join(options.subjects)
        report.say(f"Measured in this run: {measured}. The other figures are from an earlier one.")
    for name in options.sections:
        start = time.monotonic()
        section = ALL_SECTIONS[name]
        if cases := section.cases(options.rows, options.formats):
            section.print_table(session, report, cases)
        print(f"({name} took {time.monotonic() - start:.1f} s)", file=sys.stderr)
    report.say(f"\nTargets met: {report.met}. Missed: {report.missed}.")
    if session.failures:
        report.say("\n## Failures\n")
    for key, cause in session.failures.items():
        report.say(f"- {key}: {cause}")


def _run(options: argparse.Namespace, program: Path, measurer: Path, scratch: Path) -> int:
    settings = Settings(
        size=options.size,
        runs=options.runs,
        subjects=options.subjects,
        device=options.device,
        baseline=options.baseline,
        scale=options.scale,
        compilers=options.compilers,
        timeout=options.timeout,
        program=program,
        measurer=measurer,
        scratch=scratch,
        log=options.out / "results.tsv",
    )
    session = Session(settings, options.load)
    try:
        with (options.out / "results.md").open("w", encoding="utf-8") as markdown:
            _print_sections(session, Report([sys.stdout, markdown]), options)
    finally:
        session.close()
    if svg := chart.draw(session):
        (options.out / "chart.svg").write_text(svg, encoding="utf-8")
    print(f"The results are in {options.out}", file=sys.stderr)
    return int(any(key.split()[0] in ("ours", "native") for key in session.failures))


def main() -> None:
    parser = _parser()
    options = parser.parse_args()
    if options.serve:
        serve(options.serve)
        return
    options.sections = options.sections or list(ALL_SECTIONS if options.baseline else SECTIONS)
    if not options.baseline and BASELINE_SECTIONS.keys() & options.sections:
        parser.error("the baseline sections need --baseline")
    program = Path(sys.argv[0]).resolve()
    measurer = program.with_name("gegl-gpu-measure")
    if not measurer.exists():
        parser.error(f"{measurer} is missing")
    try:
        options.out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="gegl-gpu-bench-") as scratch:
            sys.exit(_run(options, program, measurer, Path(scratch)))
    except OSError as error:
        sys.exit(f"{parser.prog}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
