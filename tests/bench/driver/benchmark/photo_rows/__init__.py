"""The rows that are timed on the photograph. Each module in this folder has a list ROWS."""

from importlib import import_module
from pkgutil import iter_modules

from ..photo_row import PhotoRow

PHOTO_ROWS: dict[str, PhotoRow] = {
    row.name: row
    for module in sorted(found.name for found in iter_modules(__path__))
    for row in import_module(f"{__name__}.{module}").ROWS
}
