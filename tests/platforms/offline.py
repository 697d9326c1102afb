"""Compiles the programs in a record of the test layer for one GPU, and prints a line of TAP for
each kernel's name. offline.sh calls this.

    offline.py GPU RECORD CACHE [KERNEL...]
"""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

# In bytes for each item. An array in scratch memory is read at every use, so none is allowed.
# Spills are what the compiler needs least often, and may be a quarter of Intel's registers.
MOST_SPILLED = 128

AMD_LIBRARIES = "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode"
INTEL_REGISTER = 32  # Bytes, shared by the items of a thread.


class Usage(NamedTuple):
    """The bytes of an item that are not in registers."""

    arrays: int
    spilled: int


def run(*command: str | Path) -> str:
    return subprocess.check_output(command, stderr=subprocess.STDOUT, text=True, errors="replace")


def number(pattern: str, text: str) -> int:
    found = re.search(pattern + r"\s+(\d+)", text)
    return int(found[1]) if found else 0


def amd_compile(gpu: str, source: Path, options: str) -> str:
    target = ["-target", "amdgcn-amd-amdhsa", f"-mcpu={gpu}"]
    libraries = f"--rocm-device-lib-path={AMD_LIBRARIES}"
    assembly = run("clang-19", *options.split(), "-O3", *target, libraries, "-S", "-o", "-", source)
    return assembly[assembly.index("amdhsa.kernels:") :]


def amd_usages(report: str) -> Iterator[tuple[str, Usage]]:
    for entry in report.split("\n  - ")[1:]:
        kernel = re.search(r"\.symbol:\s+(\w+)", entry)
        spilled = 4 * number(r"\.vgpr_spill_count:", entry)
        arrays = number(r"\.private_segment_fixed_size:", entry) - spilled

        # A frame with spills has a few words of padding.
        if kernel:
            yield kernel[1], Usage(0 if spilled and arrays <= 16 else arrays, spilled)


def intel_compile(gpu: str, source: Path, options: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        output = ["--format", "zebin", "-out_dir", folder, "-output", "out", "-output_no_suffix"]
        log = run("ocloc", "compile", "-file", source, "-device", gpu, "-options", options, *output)
        binary = Path(folder, "out").read_text(errors="replace")
    return log + binary[binary.index("\nkernels:") : binary.index("\nkernels_misc_info:")]


def intel_usages(report: str) -> Iterator[tuple[str, Usage]]:
    for entry in report.split("\n  - name:")[1:]:
        kernel = entry.split()[0]
        items = number("simd_size:", entry)
        spilled = number(rf"kernel {kernel} .* spilled around", report) * INTEL_REGISTER
        arrays = number(r"private_space\s+size:", entry)

        # Or a thread has one space for both, whose size is rounded up to a power of two.
        both = number(r"single_space\s+size:", entry)
        if both > (max(2 * spilled, 1024) if spilled else 0):
            arrays = (both - spilled) // items
        if not kernel.startswith("Intel_Symbol_Table"):
            yield kernel, Usage(arrays, spilled // items)


GPUS = {
    "gfx1030": (amd_compile, amd_usages),
    "tgllp": (intel_compile, intel_usages),
    "dg2": (intel_compile, intel_usages),
}


def report_for(gpu: str, cache: Path, source: Path) -> str:
    options = source.with_suffix(".options").read_text().strip()
    kept = cache / hashlib.sha1(f"{gpu} {source.stem} {options}".encode()).hexdigest()
    if not kept.exists():
        try:
            report = GPUS[gpu][0](gpu, source, options)
        except subprocess.CalledProcessError as error:
            sys.exit(f"{source} does not compile for {gpu}:\n{error.output}")
        kept.with_suffix(".new").write_text(report)
        kept.with_suffix(".new").replace(kept)
    return kept.read_text()


def main(gpu: str, record: Path, cache: Path, wanted: list[str]) -> int:
    launches = {tuple(line.split()[:2]) for line in (record / "launches").read_text().splitlines()}
    sources = sorted({record / f"{name}.cl" for name, k in launches if not wanted or k in wanted})
    usages: dict[str, dict[Path, Usage]] = defaultdict(dict)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        reports = pool.map(partial(report_for, gpu, cache), sources)
        for source, report in zip(sources, reports, strict=True):
            for kernel, usage in GPUS[gpu][1](report):
                usages[kernel][source] = usage

    # Neither a misspelt name nor a report that can't be read may pass.
    unseen = set(wanted or (kernel for _, kernel in launches)) - set(usages)
    if unseen:
        sys.exit(f"{gpu} has no report of {', '.join(sorted(unseen))}")

    status = 0
    for kernel, own in sorted(usages.items()):
        faults = {s: u for s, u in own.items() if u.arrays > 0 or u.spilled > MOST_SPILLED}
        most = max(usage.spilled for usage in own.values())
        verdict = "not ok" if faults else "ok"
        print(f"{verdict} - {gpu}: {kernel} in {len(own)} programs, at most {most} bytes spilled")
        for source, usage in faults.items():
            print(f"# {source}: {usage.arrays} bytes of arrays, {usage.spilled} spilled")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:]))
