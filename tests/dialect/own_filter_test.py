"""Follows docs/own-filter.md from an empty home: saves its files and runs its commands.

own_filter_test.py GEGL_GPU_PROGRAM
"""

import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from tap import report

PAGE = (Path(__file__).parents[2] / "docs/own-filter.md").read_text()
KERNEL, COMMENT = re.findall(r"^```c\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
SIDE = 16
NOISE = random.Random(1).randbytes(SIDE * SIDE * 3)


def shell(command, home):
    path = f"{Path(sys.argv[1]).resolve().parent}:{os.environ['PATH']}"
    env = os.environ | {"HOME": str(home), "XDG_DATA_HOME": "", "PATH": path}
    done = subprocess.run(
        ["bash", "-c", command],
        cwd=home,
        env=env,
        capture_output=True,
        text=True,
        check=True,
    )
    assert "WARNING" not in done.stderr, done.stderr
    return done.stdout


def command_with(text):
    return re.search(rf"^    (.*{text}.*)", PAGE, re.MULTILINE)[1]


def check_emboss(command, home):
    def stored(x, y, channel):
        return (
            NOISE[
                (min(max(y, 0), SIDE - 1) * SIDE + min(max(x, 0), SIDE - 1)) * 3
                + channel
            ]
            / 255
        )

    reach, depth = (
        float(re.search(rf"{name}=([\d.]+)", command)[1]) for name in ("reach", "depth")
    )
    shell(command + " && gegl out.png -o out.ppm", home)
    values = struct.unpack(
        f">{len(NOISE)}H", (home / "out.ppm").read_bytes()[-2 * len(NOISE) :]
    )
    for i, value in enumerate(values):
        x, y, channel, step = i // 3 % SIDE, i // 3 // SIDE, i % 3, int(reach)
        slope = stored(x + step, y + step, channel) - stored(
            x - step, y - step, channel
        )
        if abs(value / 65535 - min(max(0.5 + depth * slope, 0), 1)) > 0.51 / 255:
            return f"value {i} is {value / 65535}"
    return None


def main():
    with tempfile.TemporaryDirectory() as temporary:
        home = Path(temporary)
        file = home / re.search(r"`~/(\S+/emboss.cl)`", PAGE)[1]
        (home / "noise.ppm").write_bytes(b"P6\n%d %d\n255\n" % (SIDE, SIDE) + NOISE)
        shell(command_with("mkdir") + " && gegl noise.ppm -o photo.png", home)
        file.write_text(KERNEL)
        problems = {
            "the kernel runs": check_emboss(command_with("file=emboss.cl"), home)
        }
        file.write_text(COMMENT + KERNEL)
        problems["its filter runs"] = check_emboss(
            command_with("-- gpu-user-emboss"), home
        )
        printed = shell(command_with("gegl-gpu compile ~"), home).splitlines()[-3:]
        is_shown = "gpu-user-emboss" in printed[0] and all(
            f"    {line}\n" in PAGE for line in printed
        )
        problems["the check prints what the page shows"] = (
            None if is_shown else str(printed)
        )
    return report(problems)


if __name__ == "__main__":
    sys.exit(main())
