"""The pixels of chains, in bands and within the memory bound, and the choice of device."""

import os
import re
import resource
import subprocess
from pathlib import Path

import numpy as np
import tifffile
from astropy.io import fits
from PIL import Image
from support import (
    COMMAND,
    MIN,
    apply,
    assert_equal,
    assert_near,
    listing,
    mean,
    minimum,
    noise,
)

DEBUG = os.environ | {"GEGL_GPU_DEBUG": "1"}
AS_GPU = {
    "GEGL_GPU_OPENCL_LIBRARY": str(Path(os.environ["G_TEST_BUILDDIR"], "faults/opencl-layer.so")),
    "GEGL_GPU_TEST_LAYER": "gpu",
}
TALL = noise((700, 9000, 3))  # Several bands under --memory=16.


def in_bands(source, *chain, **options):
    words = [source, "-o", "out.tif", "--force", "--memory=16", "--", *chain]
    done = apply(*words, env=DEBUG, **options)
    assert len(set(re.findall(r"rect=\S+", done.stderr))) > 2, done.stderr
    return tifffile.imread("out.tif")


def test_bands_join_without_seams():
    tifffile.imwrite("in.tif", TALL)
    wrapped = ["gpu-min", "radius=1", "border=wrap"]
    left = np.concatenate([TALL[:, -3:], TALL[:, :200]], axis=1)
    found = in_bands("in.tif", *MIN, *MIN)
    assert_equal(found[:, :100], minimum(TALL[:, :200], 2)[:, :100])
    found = in_bands("in.tif", *wrapped, "gpu-boxblur", "radius=2", "light=stored")
    assert_near(found[:, 2:100], mean(minimum(left, 1, "wrap"), 2)[:, 5:103], 0.51)


def test_a_large_file_is_decoded_ahead():
    picture = np.tile(TALL[:, :100], (1, 120, 1))
    Image.fromarray(picture).save("in.png", compress_level=1)
    assert_equal(in_bands("in.png", *MIN)[:, :100], minimum(picture[:, :200])[:, :100])
    os.truncate("in.png", os.path.getsize("in.png") * 9 // 10)
    assert "truncated" in apply("in.png", "-o", "cut.tif", "--", *MIN, status=1).stderr
    assert listing(".") == ["in.png", "out.tif"]


def test_large_pages_are_filtered_ahead():
    pages = np.stack([np.tile(TALL[i : 650 + i, :100], (1, 100, 1)) for i in range(2)])
    tifffile.imwrite("in.tif", pages)
    apply("in.tif", "-o", "out.tif", "--jobs=2", "--", *MIN)
    for found, page in zip(tifffile.imread("out.tif"), pages, strict=True):
        assert_equal(found[:, :100], minimum(page[:, :200])[:, :100])

    def limit_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    done = apply("in.tif", "-o", "no.tif", "--jobs=2", "--", *MIN, status=1, preexec_fn=limit_size)
    assert "File too large" in done.stderr and listing(".") == ["in.tif", "out.tif"]


def test_statistics_are_of_the_whole_page():
    tifffile.imwrite(
        "in.tif", TALL[:, :4000] // 4 + (np.arange(700) // 4).astype("uint8")[:, None, None]
    )
    apply("in.tif", "-o", "whole.tif", "--", *MIN, "gpu-dehaze")
    assert_near(in_bands("in.tif", *MIN, "gpu-dehaze"), tifffile.imread("whole.tif"), 1)


def test_every_filter_matches_gegl():
    Image.fromarray(noise((40, 50, 4))).save("in.png")
    lines = [line.split() for line in apply("--list").stdout.splitlines()]
    ours = [line for line in lines if not re.match("gpu-(kernel|user)", line[0])]
    chain = [name for name, *settings in ours if "aux=" not in settings]
    assert len(chain) >= 12
    settings = ["kernel=0 1 1; 0 0 2", "normalize=true", "border=constant", "border-color=red"]
    # A long chain would blur away the mistakes of its first filters.
    for words in [chain[i::5] for i in range(5)] + [["gpu-filter2d", *settings]]:
        apply("in.png", "-o", "ours.png", "--force", "--", *words)
        subprocess.run(["gegl", "in.png", "-o", "gegl.png", "--", *words], check=True)
        assert np.array_equal(Image.open("ours.png"), Image.open("gegl.png")), words


def test_a_picture_that_grows():
    picture = noise((700, 9000))
    tifffile.imwrite("in.tif", picture)
    grow = ["gpu-max", "radius=2", "extend=true"]
    found = in_bands("in.tif", *MIN, *grow, *MIN)
    expected = minimum(~minimum(~np.pad(minimum(picture[:, :200]), 2), 2))
    assert (found.shape, tifffile.TiffFile("out.tif").pages[0].description) == ((704, 9004, 2), "")
    assert_equal(found[:, :100], np.dstack([expected, np.full_like(expected, 255)])[:, :100])

    star = np.zeros((9, 9), "float32")
    star[0, 1] = 900
    fits.writeto("in.fits", star, fits.Header({"CRPIX1": 2.0, "CRPIX2": 1.0}))
    apply("in.fits", "-o", "out.fits", "--", "gpu-boxblur", "radius=1", "extend=true")
    found, header = fits.getdata("out.fits", header=True)
    assert_near(found, mean(np.pad(star, 1), 1, "constant"), 0.001)
    assert (header["CRPIX1"], header["CRPIX2"]) == (3, 2)


def test_a_kernel_from_a_picture():
    Image.new("L", (3, 3), 255).save("psf.png")
    tifffile.imwrite("in.tif", noise((20, 30), "float32"))
    apply("in.tif", "-o", "out.tif", "--", "gpu-filter2d", "kernel-file=psf.png", "normalize=true")
    assert_near(tifffile.imread("out.tif"), mean(noise((20, 30), "float32")), 0.01)


def test_second_pictures():
    """A mask that is a guide's own edge survives. Under a flat guide, it is blurred twice."""
    edge = np.zeros((300, 40), "uint8")
    edge[130:] = 255
    for folder in ["masks", "guides"]:
        Path(folder).mkdir()
    for name, guide in [("a", edge), ("b", np.stack([edge * 0, edge]))]:
        tifffile.imwrite(f"masks/{name}.tif", np.stack([edge, edge]))
        tifffile.imwrite(f"guides/{name}.tif", guide)
    chain = ["gpu-guided2", "radius=3", "tolerance=0.01"]
    apply("masks", "-o", "out", "--", *chain, "aux=guides")
    assert_near(tifffile.imread("out/a.tif"), np.stack([edge, edge]), 1)
    assert_near(tifffile.imread("out/b.tif"), np.stack([mean(mean(edge, 3), 3), edge]), 1)

    tifffile.imwrite("small.tif", edge[:9])
    for aux, message in [("small.tif", "is 40×9"), (".", "the second picture, ./a.tif")]:
        assert message in apply("masks", "-o", "no", "--", *chain, f"aux={aux}", status=1).stderr
    words = ["guides/a.tif", "-o", "no", "--", *chain, "aux=guides/b.tif"]
    assert "2 pages" in apply(*words, status=1).stderr
    assert listing("no") == []


def peak_megabytes(*words):
    """Under a shell, since a child of ours would start with our own peak."""
    script = '"$@" >/dev/null & while grep VmHWM /proc/$!/status; do sleep 0.02; done; wait $!'
    done = subprocess.run(
        ["bash", "-c", script, "-", *COMMAND, *words], capture_output=True, check=True
    )
    return max(map(int, re.findall(rb"\d+", done.stdout))) / 1024


def test_a_huge_picture_stays_within_the_memory():
    """240 megapixels, which would take 480 MB in and out."""
    rows = noise((100, 20000)) // 64
    tifffile.memmap("in.tif", shape=(12000, 20000), dtype="uint8")[-100:] = rows
    for border, mode in [("clamp", "edge"), ("wrap", "wrap")]:
        words = ["in.tif", "-o", "out.tif", "--force", "--memory=48", "--", "gpu-max", "radius=1"]
        assert peak_megabytes(*words, f"border={border}") < 48 + 130
        expected = ~minimum(~np.pad(rows, [(100, 0), (0, 0)]), 1, mode)
        result = tifffile.memmap("out.tif")
        assert_equal(result[:99], expected[:99])
        assert_equal(result[-100:], expected[-100:])


def test_a_swap_that_fails_makes_no_output():
    tifffile.imwrite("in.tif", np.tile(TALL, (3, 1, 1)))
    words = ["in.tif", "-o", "out.tif", "--memory=16", "--", *MIN, "border=wrap"]
    done = apply(*words, env=os.environ | {"GEGL_SWAP": "/proc"}, status=1)
    assert "GEGL_SWAP" in done.stderr and listing(".") == ["in.tif"]


def test_files_share_a_device():
    """In turn, and at once if it is a GPU, as the fault layer makes it seem."""
    for index in range(4):
        tifffile.imwrite(f"{index}.tif", noise((2, 150 + index, 60), "uint16"))
    for folder, more in [("cpu", {}), ("gpu", AS_GPU)]:
        env = DEBUG | {"GEGL_GPU_DEVICE": "opencl"} | more
        done = apply(".", "-o", folder, "--jobs=4", "--", *MIN, env=env)
        assert re.findall(r"backend=(\w+)", done.stderr) == ["opencl"] * 8
        for index in range(4):
            expected = np.stack([minimum(page) for page in tifffile.imread(f"{index}.tif")])
            assert_equal(tifffile.imread(f"{folder}/{index}.tif"), expected)


def test_a_gpu_compiles_nothing_for_other_settings():
    """PoCL keeps a file for each program, and one is for the device's test calculation."""
    tifffile.imwrite("in.tif", noise((3, 150, 60), "uint16"), photometric="minisblack")
    env = DEBUG | AS_GPU | {"GEGL_GPU_DEVICE": "opencl", "POCL_CACHE_DIR": os.path.abspath("pocl")}
    log = apply("in.tif", "-o", "out.tif", "--", *MIN, env=env).stderr
    compiles = sum(map(int, re.findall(r"compiles=(\d+)", log)))
    assert int(re.findall(r"queued=(\d+)", log)[-1]) > 0
    assert len(list(Path("pocl").rglob("program.bc"))) == compiles + 1


def test_files_are_decoded_while_a_gpu_starts():
    """The size of the last file puts enough work in sight for a wait."""
    for name in "ab":
        tifffile.imwrite(f"{name}.tif", TALL, rowsperstrip=64)
    Path("z.tif").touch()
    os.truncate("z.tif", 1 << 38)
    env = os.environ | AS_GPU | {"GEGL_GPU_DEVICE": "auto", "GEGL_THREADS": "2"}
    env["XDG_CACHE_HOME"] = os.path.abspath("out/cache")
    done = apply(".", "-o", "out", "--jobs=2", "--memory=96", "--", *MIN, env=env, status=1)
    assert "2 written, 0 skipped, 1 failed" in done.stdout
    for name in "ab":
        assert_equal(tifffile.imread(f"out/{name}.tif"), minimum(TALL))


SHIFT = """%s
__kernel void shift (IMAGE_src_TYPE src, IMAGE_dst_TYPE dst, int rows)
{
  const int2 at = (int2)(get_global_id (0), get_global_id (1));
  const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE;

  WRITE_IMAGE (dst, at, READ_IMAGE (src, edge, at + (int2)(0, rows)).x);
}
"""


def test_users_kernels():
    env = DEBUG | {"GEGL_GPU_DEVICE": "opencl", "GEGL_GPU_KERNEL_PATH": os.getcwd()}
    picture = noise((300, 9000), "uint16")
    shifted = np.pad(picture, [(0, 2), (0, 0)], "edge")[2:]
    tifffile.imwrite("in.tif", picture)
    tifffile.imwrite("shifted.tif", shifted)
    Path("shift.cl").write_text(SHIFT % "// @filter Shift\n// @slider rows min=0 max=5 default=0\n")
    Path("bad.cl").write_text(SHIFT % "oops")

    def run(chain, status=0):
        words = ["in.tif", "-o", "out.tif", "--force", "--memory=16", "--", *chain.split()]
        return apply(*words, env=env, status=status).stderr

    for chain in [
        "gpu-kernel file=shift.cl args=rows=2",
        "gpu-kernel file=shift.cl args=rows=2 type=float margin=2",
        "gpu-user-shift rows=2",
    ]:
        assert "backend=opencl" in run(chain)
        assert_equal(tifffile.imread("out.tif"), shifted)
    run("gpu-kernel2 file=difference.cl margin=0 aux=[ load path=shifted.tif ]")
    assert_equal(tifffile.imread("out.tif"), abs(picture.astype(int) - shifted).astype("uint16"))
    assert 'Did you mean "rows"' in run("gpu-user-shift row=2", 2)
    assert "none.cl" in run("gpu-kernel file=none.cl", 2)
    assert "oops" in run("gpu-kernel file=bad.cl args=rows=2", 1)


def test_auto_counts_the_whole_batch():
    """The second file is large and bad, so it counts but costs nothing."""
    env = os.environ | {"GEGL_GPU_DEVICE": "auto", "GEGL_THREADS": "1", "LD_DEBUG": "files"}
    tifffile.imwrite("a.tif", noise((100, 100)))
    with open("b.tif", "wb") as file:
        file.truncate(1 << 34)
    for names, starts in [(["a.tif"], False), (["a.tif", "b.tif"], True)]:
        words = [*names, "-o", "out/", "--force", "--jobs=1", "--", *MIN]
        done = apply(*words, env=env, status=int(starts))
        assert ("file=libOpenCL" in done.stderr) == starts
