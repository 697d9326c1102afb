"""Prints how many test cases passed and failed, from the JSON logs of `meson test`.

Each TAP line is a case, and so is a test that prints none. A skipped case counts as neither.
"""

import json
import re
import sys
from pathlib import Path


def count(result: str, output: str) -> tuple[int, int]:
    cases = re.findall(r"^(ok|not ok) \d+(?!.*# (?:SKIP|TODO))", output, re.MULTILINE)
    passed, failed = cases.count("ok"), cases.count("not ok")
    if result in ("OK", "EXPECTEDFAIL"):
        return max(passed, 1), 0
    if result == "SKIP":
        return 0, 0
    return passed, max(failed, 1)


def main(logs: list[str]) -> None:
    tests = [json.loads(line) for log in logs for line in Path(log).read_bytes().splitlines()]
    counts = [count(test["result"], test.get("stdout") or "") for test in tests]
    print(sum(passed for passed, _ in counts), sum(failed for _, failed in counts))


if __name__ == "__main__":
    main(sys.argv[1:])
