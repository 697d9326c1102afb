"""Copies a compilation database into a folder, keeping one command for each file."""

import json
import sys
from pathlib import Path


def main(database: Path, folder: Path) -> None:
    commands = {entry["file"]: entry for entry in json.loads(database.read_text())}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / database.name).write_text(json.dumps(list(commands.values())))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
