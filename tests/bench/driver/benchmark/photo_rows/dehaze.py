"""Remove Haze."""

from ..photo_row import PhotoRow

ROWS = [PhotoRow("dehaze", "gpu-dehaze", reach=70, kernel_ms=3)]
