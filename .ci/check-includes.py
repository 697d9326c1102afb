"""Checks that includes point one way: from a floor to itself, or to one below it.

Usage: check-includes.py FILE...
"""

import re
import sys
from pathlib import Path

# From the top down. The folders of one floor don't know each other.
FLOORS = [
    ["operations"],
    ["core/cli"],
    ["core/api"],
    ["core/clij"],
    ["core/filters"],
    ["core/run"],
    ["core/cl", "core/native"],
    ["core/matrix-io"],
    ["core/tiles"],
    ["core/plan"],
    ["core/pixel"],
    ["core/util"],
]
HEIGHTS = {folder: -depth for depth, floor in enumerate(FLOORS) for folder in floor}
PUBLIC_HEADER = Path("core/api/gegl-gpu.h")


def folder_of(path: Path) -> str | None:
    return next((folder for folder in HEIGHTS if path.is_relative_to(folder)), None)


def resolve(name: str, includer: Path) -> Path | None:
    """The header in the checkout, or None for one that the build generates."""
    places = (includer.parent, Path("core"), Path("operations"))
    found = next((place / name for place in places if (place / name).exists()), None)
    return found.resolve().relative_to(Path.cwd()) if found else None


def faults(path: Path) -> list[str]:
    own = folder_of(path)
    if own is None:
        return [f"{path}: its folder is on no floor"]
    found = []
    for name in re.findall(r'^#\s*include "([^"]+)"', path.read_text("utf-8"), re.MULTILINE):
        header = resolve(name, path)
        other = folder_of(header) if header and header != PUBLIC_HEADER else None
        if other and other != own and HEIGHTS[other] >= HEIGHTS[own]:
            found.append(f"{path}: {own} may not include {name}, since {other} is not below it")
    return found


def main() -> int:
    found = [fault for name in sys.argv[1:] for fault in faults(Path(name))]
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
