"""The project's speed targets, for 6000x4000 pixels."""

from .photo_row import PhotoRow
from .rows import FORMATS, Row

PIXELS = 6000 * 4000

# Kernel targets are for a card that copies the RGBA float image in this time, an NVIDIA H200.
REFERENCE_COPY_MS = 0.186

KERNEL_MS = {
    "laplacian": {"u8": 0.10, "float": 0.24},
    "conv-5": {"u8": 0.25, "float": 0.28},
    "conv-15": {"u8": 1.0, "float": 0.9},
    "conv-31": {"u8": 4.0, "float": 4.0},
    "conv-127": {"float": 15.0},
    "conv-511": {"float": 30.0},
    "min-1": {"u8": 0.12, "float": 0.26},
    "min-8": {"u8": 0.35, "float": 0.6},
    "min-50": {"u8": 0.5, "float": 0.9},
    "disc-25": {"u8": 3.0, "float": 6.0},
    "box-7": {"u8": 0.35, "float": 0.6},
    "box-50": {"u8": 0.7, "float": 0.9},
    **{f"gauss-{sigma}": {"u8": 2.0, "float": 2.0} for sigma in (20, 30, 100, 250)},
}

MEAN_SPEEDUP_OVER_PEERS = 5
WHOLE_OVER_FLOOR = 1.25
HOSTS_OVER_FLOOR = 2
LARGE_RADIUS_OVER_SMALL = 1.5
CHAIN_OVER_ONE = 1.5
LONG_CHAIN_OVER_LINEAR = 1.25
OVER_BASELINE = 1.05
AUTO_OVER_NATIVE = 1.15
FIRST_USE_MS = 1200
SMALL_REQUEST_MS = 0.5
PROCESS_OVER_STOCK = 1.05
APPLY_OVER_GEGL = 0.1
APPLY_OVER_VIPS = 1
APPLY_OVER_RECODING = 1.3
TENFOLD_TIME = 11
HOST_MEMORY_MIB = 256
NATIVE_SPEEDUP_OVER_STOCK = 3
GAUSSIAN_OVER_BOX = 2.5
LAPLACIAN_OVER_GAUSSIAN = 1.5
DISC_MEDIAN_SPEEDUP = 2.5  # Over version 0.1.0.
DENOISE_DB_OVER_STOCK = 1.8
DAB_OVER_UNCACHED = 1.5
CHUNK_MS = 1000
KEPT_OVER_STOCK = 1.5


def speedup_over_peers(row: Row) -> float:
    return 5 if row.kind == "median" and row.side >= 7 else 1


def over_baseline(row: Row | PhotoRow, what: str) -> float:
    is_faster = what == "native" and row.name in ("disc-median-25", "disc-median-50")
    return 1 / DISC_MEDIAN_SPEEDUP if is_faster else OVER_BASELINE


def speedup_over_stock(row: Row | PhotoRow, format_name: str) -> float | None:
    if format_name != "u8":
        return None
    return {"gauss-10": 20, "median-7": 20, "top-hat-50": 100}.get(row.name, 10)


def kernel_allowance(row: Row | PhotoRow, format_name: str) -> float | None:
    """The kernel's part of a whole operation's target: that of the next larger pixel."""
    if isinstance(row, PhotoRow):
        return row.kernel_ms
    nearest = "u8" if FORMATS[format_name].pixel_bytes <= 4 else "float"
    return KERNEL_MS.get(row.name, {}).get(nearest)


def native_limit(row: Row, opencv: float, floor: float) -> float:
    return 2 * opencv if row.name in ("conv-31", "conv-127") else 1.5 * (opencv + floor)
