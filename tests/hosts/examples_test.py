"""Runs the example graphs and the commands of docs/examples.md and its Python."""

import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from tap import report

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/examples.md").read_text()


def shell(command, folder):
    done = subprocess.run(["bash", "-c", command], cwd=folder, capture_output=True, check=True)
    assert b"WARNING" not in done.stderr, done.stderr


def green(folder, name):
    """The picture's green channel from 0 to 65535, by (x, y)."""
    shell(f"gegl {name} -o read.ppm", folder)
    _, size, _, data = (folder / "read.ppm").read_bytes().split(b"\n", 3)
    width = int(size.split()[0])
    return {
        (i % width, i // width): g for i, (_, g, _) in enumerate(struct.iter_unpack(">3H", data))
    }


def remove_background(before, after):
    def background(picture):
        return sorted(picture.values())[len(picture) * 8 // 10]

    return background(before) > 25000 and background(after) < 1000 and max(after.values()) > 20000


def thicken_lines(before, after):
    def ink(picture):
        return sum(65535 - value for value in picture.values())

    return all(after[at] <= before[at] for at in before) and ink(after) > 2.5 * ink(before)


def blur_texture(before, after):
    def step(picture, left, right):
        return max(abs(picture[left, y] - picture[right, y]) for y in range(128))

    inside = max(step(after, x, x + 1) for x in range(127))
    return step(after, 127, 0) <= inside < step(before, 127, 0) / 3


def convolve_psf(before, after):
    x, y = max(before, key=before.get)
    has_coma_at_upper_right = after[x + 3, y - 2] > 2 * after[x - 3, y + 2]
    return has_coma_at_upper_right and 11 < sum(after.values()) / sum(before.values()) < 12.1


def noisy_photo(before, after):
    def grain(picture):
        """In the empty sky."""
        places = [(x, y) for x in range(120, 200) for y in range(80, 110)]
        return sum(abs(picture[x, y] - picture[x + 2, y]) for x, y in places)

    def stripes(picture):
        """Of the lighthouse."""
        column = [picture[58, y] for y in range(100, 220)]
        return max(column) - min(column)

    return grain(after) < grain(before) / 10 and stripes(after) > 0.7 * stripes(before)


def shaken_photo(before, after):
    def trunk(picture):
        """How much darker the tree is than the meadow beside it."""
        rows = range(155, 172)
        return sum(picture[218, y] + picture[210, y] - 2 * picture[214, y] for y in rows)

    return trunk(after) > 2 * trunk(before) > 0


def star_field(before, after):
    keeps_flux = abs(sum(after.values()) / sum(before.values()) - 1) < 1e-3
    brightest = max(before, key=before.get)
    return keeps_flux and after[brightest] > 5 * before[brightest]


def check_example(graph, folder):
    command, source = re.search(rf"`{graph.name}`\n\n    (gegl-gpu apply (\S+) .*)", PAGE).groups()
    shell(f"gegl {graph.name} -o graph.png && rm -f out.png && {command}", folder)
    result = green(folder, "out.png")
    if source.endswith(".jpg"):  # GEGL decodes it less exactly, so both must use that decoder.
        shell(command.replace("gegl-gpu apply", "gegl"), folder)
    if green(folder, "graph.png") != green(folder, "out.png"):
        return "the graph and the page's command differ"
    does_its_job = globals()[graph.stem.replace("-", "_")]
    return None if does_its_job(green(folder, source), result) else "the picture is wrong"


def check_batch(command, folder):
    """With one device and one machine, which is what a test can count on."""
    folder = Path(tempfile.mkdtemp(dir=folder))
    names = ["drawing", "stones"]
    for name in names:
        shutil.copy(ROOT / f"data/examples/{name}.png", folder)
    shell(command.replace("-j 2", "-j 1").replace(",1/node1,1/node2", ""), folder)
    for name in names:
        shell(f"gegl {name}.png -o single.png -- gpu-median radius=3", folder)
        result = f"out/{name}.png"
        if green(folder, result) != green(folder, "single.png"):
            return f"{result} differs from a single run"
    return None


def check_python():
    code = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
    check = """
windows = np.lib.stride_tricks.sliding_window_view(np.pad(frame, 3, "edge"), (7, 7))
assert (clean == np.median(windows, (2, 3)).astype(np.float32)).all()
"""
    done = subprocess.run([sys.executable, "-c", code + check], capture_output=True, check=False)
    return done.stderr if done.returncode else None


def main():
    with tempfile.TemporaryDirectory() as temporary:
        folder = shutil.copytree(ROOT / "data/examples", Path(temporary, "examples"))
        problems = {graph.stem: check_example(graph, folder) for graph in folder.glob("*.xml")}
        plain, devices, machines = re.findall(r"^    (.* -o out/ .*)", PAGE, re.MULTILINE)
        problems["a batch"] = check_batch(plain, folder)
        problems["a device for each worker"] = check_batch(devices, folder)
        problems["a list of machines"] = check_batch(machines, folder)
    problems["a NumPy array"] = check_python()
    return report(problems)


if __name__ == "__main__":
    sys.exit(main())
