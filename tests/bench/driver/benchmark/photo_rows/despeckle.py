"""Remove Specks."""

from ..photo_row import PhotoRow

ROWS = [PhotoRow("despeckle-1", "gpu-despeckle", reach=1, kernel_ms=0.4)]
