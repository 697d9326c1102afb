"""The command line, and that a batch loses nothing."""

import os
import pty
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import tifffile
from astropy.io import fits
from PIL import Image
from support import BOX, COMMAND, MIN, apply, assert_equal, listing, minimum, noise

ROOT = Path(__file__).parents[3]
PICTURE = noise((200, 300, 3))


def write_each_format(folder):
    Path(folder).mkdir()
    for suffix in ["jpg", "png", "webp"]:
        Image.fromarray(PICTURE).save(f"{folder}/a.{suffix}")
    tifffile.imwrite(f"{folder}/a.tif", PICTURE)
    fits.writeto(f"{folder}/a.fits", PICTURE[..., 0])
    return listing(folder)


def test_mistakes_are_refused_before_any_file_is_read():
    chains = {
        "gpu-medain": 'Did you mean "gpu-median"',
        "gpu-median raduis=3": 'Did you mean "radius"',
        "gpu-median shape=disk": 'Did you mean "disc"',
        "gpu-median radius=-1": "must be from 0 to",
        "gpu-median radius-y=99999": "must be from",
        "gpu-gaussian sigma=1,5": "decimal mark",
        "gpu-gaussian sigma=nan": "sigma",
        "gpu-gaussian sigma=": "takes a number",
        "gpu-boxblur radius=1.5": "whole number",
        "gpu-min border-color=mauvish": "colour",
        "gpu-filter2d flip=maybe": "true",
        "gpu-filter2d kernel-file=none.txt": "none.txt",
        "gpu-guided2": "aux=FILE",
        "gpu-guided2 aux=none.png": "none.png",
        "radius=3": "name must come before",
    }
    lines = {f"none.png -o out/ -- {chain}": message for chain, message in chains.items()}
    lines |= {
        "-o out/ -- gpu-min": "no input",
        "none.png -- gpu-min": "no output",
        "none.png -o out/ gpu-min": '"--"',
        "none.png -o out.xyz -- gpu-min": "out.xyz",
        "a.png b.png -o out.png -- gpu-min": "must be a folder",
        "a/x.png b/x.png -o out -- gpu-min": "a/x.png and b/x.png would both become out/x.png",
        "x.png x.jpg -o out --format tif -- gpu-min": "both become",
        "x.png -o out/ --format xyz -- gpu-min": "--format",
        "x.png -o out/ --quality 0 -- gpu-min": "--quality",
        "x.png -o out/ --content stars -- gpu-min": "--content",
        "x.png -o out/ --force --skip-existing -- gpu-min": "contradict",
        ". -o out -- gpu-min": "there is no JPEG",
    }
    for line, message in lines.items():
        assert message in apply(*line.split(), status=2).stderr, line
    assert listing(".") == []


def test_bad_files_are_named_and_the_rest_go_on():
    good = write_each_format("in")
    tifffile.imwrite("stack.tif", noise((5, 40, 40)), photometric="minisblack")
    tifffile.imwrite("tiles.tif", PICTURE, tile=(64, 64), compression="zlib")
    fits.HDUList([fits.PrimaryHDU(PICTURE[0]), fits.ImageHDU(PICTURE[1])]).writeto("two.fits")
    bad = {"empty.png": b"", "text.jpg": b"words", "hdu.fits": Path("two.fits").read_bytes()[:6000]}
    for path in [*Path("in").iterdir(), Path("stack.tif"), Path("tiles.tif")]:
        data = path.read_bytes()
        bad |= {f"cut{part}-{path.name}": data[: len(data) * part // 100] for part in [1, 50, 95]}
    for name in ["in/a.jpg", "in/a.png", "tiles.tif"]:
        data = bytearray(Path(name).read_bytes())
        data[20000:21000] = b"\xff\xd3" * 500
        bad["damaged-" + Path(name).name] = data
    for name, data in bad.items():
        Path("in", name).write_bytes(data)
    os.mkfifo("in/pipe.png")
    done = apply("missing.png", "in", "-o", "out", "--", *MIN, status=1)
    assert listing("out") == good, listing("out")
    for name in [*bad, "missing.png", "pipe.png"]:
        assert f"{name}: " in done.stderr, name
    assert f"5 written, 0 skipped, {len(bad) + 2} failed" in done.stdout


def test_existing_files():
    for name in ["a.png", "b.png"]:
        Image.fromarray(PICTURE).save(name)
    Path("out").mkdir()
    Path("out/a.png").write_text("mine")
    assert "--force" in apply("a.png", "b.png", "-o", "out", "--", *MIN, status=1).stderr
    Path("out/b.png").unlink()
    done = apply("a.png", "b.png", "-o", "out", "--skip-existing", "--", *MIN)
    assert "1 written, 1 skipped, 0 failed" in done.stdout
    assert Path("out/a.png").read_text() == "mine"

    apply("a.png", "-o", ".", "--", *MIN, status=1)
    assert_equal(Image.open("a.png"), PICTURE)
    Path("a.png").chmod(0o600)
    apply("a.png", "-o", ".", "--force", "--", *MIN)
    assert_equal(Image.open("a.png"), minimum(PICTURE))
    assert Path("a.png").stat().st_mode & 0o777 == 0o600


def test_odd_names():
    write_each_format("plain")
    stems = [
        "a[Q=1]",
        "b (1)+2",
        "!c",
        "-d",
        "e%s\n'$(x)'",
        "grün",
        os.fsdecode(b"\xff"),
        "f" * 250,
    ]
    names = [stem + suffix for stem in stems for suffix in [".jpg", ".tif", ".fits"]]
    names.append("g.png[shrink=2]")
    for name in names:
        os.link("plain/a" + Path(name).suffix.partition("[")[0], name)
    apply(*[f"./{name}" for name in names], "-o", "out [1]", "--", *MIN)
    assert listing("out [1]") == sorted(names)
    assert_equal(Image.open("out [1]/g.png[shrink=2]"), minimum(PICTURE))


def test_a_full_disk_leaves_the_old_file():
    names = write_each_format("in")
    apply("in", "-o", "out", "--", *BOX)
    old = {name: Path("out", name).read_bytes() for name in names}
    for name in names:
        for limit in [1000, len(old[name]) - 1]:

            def limit_size(limit=limit):
                resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

            words = [f"in/{name}", "-o", "out", "--force", "--", *BOX]
            done = apply(*words, status=1, preexec_fn=limit_size)
            assert f"{name}: can't write the output: File too large" in done.stderr, done.stderr
    assert {name: Path("out", name).read_bytes() for name in listing("out")} == old


def test_an_interrupt_leaves_whole_files_and_the_batch_resumes():
    tifffile.imwrite("a.tif", PICTURE)
    tifffile.imwrite("b.tif", noise((2000, 2000), "float32"))
    for number in [signal.SIGINT, signal.SIGTERM]:
        out = Path(number.name)
        words = ["a.tif", "b.tif", "--jobs=1", "-o", out]
        with subprocess.Popen(
            ["env", "--default-signal", *COMMAND, *words, "--", *["gpu-median", "radius=30"] * 5],
            stderr=subprocess.DEVNULL,
        ) as process:
            while process.poll() is None and not (
                (out / "a.tif").exists() and any(out.glob(".*/*"))
            ):
                time.sleep(0.01)
            process.send_signal(number)
        assert (process.returncode, listing(out)) == (-number, ["a.tif"])
        assert tifffile.imread(out / "a.tif").shape == PICTURE.shape
    assert "1 written, 1 skipped" in apply(*words, "--skip-existing", "--", *MIN).stdout


def test_a_terminal_shows_progress():
    tifffile.imwrite("a.tif", PICTURE)
    ours, theirs = pty.openpty()
    subprocess.run(
        [*COMMAND, "a.tif", "-o", "b.tif", "--", *MIN], stderr=theirs, stdout=theirs, check=True
    )
    shown = os.read(ours, 1 << 16).decode()
    assert re.search(r"\[#* *\] 0 of 1, \d+:\d\d left.*\r\033\[K1 written", shown, re.DOTALL), shown
    assert apply("a.tif", "-o", "c.tif", "--", *MIN).stderr == ""


def test_help_manual_and_page_name_every_option():
    options = set(re.findall(r"--[a-z][a-z-]+", apply("--help").stdout))
    assert {"--force", "--quality", "--skip-existing"} <= options
    for name in ["data/gegl-gpu.1", "docs/apply.md"]:
        text = (ROOT / name).read_text().replace("\\-", "-")
        assert not [option for option in options if option not in text], name


def test_completion():
    def complete(*words):
        script = 'source "$0"; COMP_WORDS=(gegl-gpu "$@") COMP_CWORD=$#; _gegl_gpu; echo "${COMPREPLY[@]}"'
        command = ["bash", "-c", script, ROOT / "data/completion.bash", *words]
        return subprocess.check_output(command, text=True).split()

    assert complete("ap") == ["apply"]
    assert complete("apply", "--sk") == ["--skip-existing"]
    assert complete("apply", "--content", "=", "m") == ["measurements"]
    assert complete("apply", "a", "--", "gpu-me") == ["gpu-median"]
    assert complete("apply", "a", "--", "gpu-min", "gpu-gaussian", "sigma-") == ["sigma-y="]
    assert complete("apply", "a", "--", "gpu-min", "border", "=", "w") == ["wrap"]


def test_only_apply_links_libvips():
    build = Path(os.environ["G_TEST_BUILDDIR"]).parent
    files = [
        "core/cli/gegl-gpu-apply",
        "core/cli/gegl-gpu",
        "operations/gegl-gpu.so",
        "core/api/libgegl-gpu.so",
    ]
    has_vips = [b"libvips.so" in subprocess.check_output(["ldd", build / name]) for name in files]
    assert np.flatnonzero(has_vips).tolist() == [0]
