"""What each format keeps, as Pillow, tifffile, Astropy and ImageMagick read it."""

import struct
import subprocess
from pathlib import Path

import numpy as np
import tifffile
from astropy.io import fits
from PIL import Image, ImageCms, PngImagePlugin, TiffImagePlugin
from support import (
    BOX,
    MIN,
    apply,
    assert_equal,
    assert_near,
    convert,
    mean,
    minimum,
    noise,
    ramp,
    to_linear,
    to_srgb,
)

ORIENTATION, MAKE, EXIF_IFD, GPS_IFD, EXPOSURE, ISO, LATITUDE = (
    274,
    271,
    34665,
    34853,
    33434,
    34855,
    2,
)
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def linear_profile():
    """sRGB's, with curves of no points, which are straight."""
    profile = bytearray(SRGB)
    at = profile.index(b"rTRC")
    (offset,) = struct.unpack_from(">I", profile, at + 4)
    profile[offset : offset + 12] = b"curv" + bytes(8)
    return bytes(profile)


def camera_exif():
    exif = Image.Exif()
    exif.update({ORIENTATION: 6, MAKE: "Maker"})
    exif[EXIF_IFD] = {EXPOSURE: TiffImagePlugin.IFDRational(1, 8), ISO: 400}
    exif[GPS_IFD] = {LATITUDE: (52.0, 30.0, 15.5)}
    return exif


def assert_camera_exif(name):
    exif = Image.open(name).getexif()
    found = exif[MAKE], exif.get_ifd(EXIF_IFD)[EXPOSURE], exif.get_ifd(EXIF_IFD)[ISO]
    assert found == ("Maker", 0.125, 400), found
    assert exif.get_ifd(GPS_IFD)[LATITUDE] == (52, 30, 15.5)
    assert exif[ORIENTATION] == 6


def test_photographs_keep_exif_profile_and_resolution():
    for suffix in ["jpg", "png", "webp", "tif"]:
        name, exif = f"in.{suffix}", camera_exif()
        exif.update({282: 300, 283: 150, 296: 2})
        Image.fromarray(ramp((40, 60, 3))).save(
            name, exif=exif.tobytes(), icc_profile=SRGB, dpi=(300, 150)
        )
        assert convert(name, f"out.{suffix}", *MIN) == ""
        assert_camera_exif(f"out.{suffix}")
        result = Image.open(f"out.{suffix}")
        assert result.info["icc_profile"] == SRGB
        dpi = result.info["dpi"] if suffix == "png" else [result.getexif()[i] for i in [282, 283]]
        assert_near(dpi, np.array([300, 150]), 0.1)
        read = tifffile.imread if suffix == "tif" else Image.open
        lossy = suffix in ["jpg", "webp"]
        assert_near(read(f"out.{suffix}"), minimum(np.asarray(read(name))), 5 * lossy)


def test_a_malformed_tag_is_named():
    exif = Image.Exif()
    exif[EXIF_IFD] = {EXPOSURE: "long"}
    Image.new("L", (8, 8)).save("in.tif", exif=exif.tobytes())
    assert "drops a TIFF tag" in convert("in.tif", "out.tif", *MIN)


def test_another_format_keeps_what_it_can_and_names_the_rest():
    picture = Image.fromarray(ramp((40, 60, 3)))
    picture.save("in.png", exif=camera_exif(), icc_profile=SRGB, dpi=(300, 300))
    assert convert("in.png", "out.jpg", *MIN) == ""
    assert_camera_exif("out.jpg")
    assert "drops the EXIF data" in convert("out.jpg", "out.tif", *MIN)
    tags = tifffile.TiffFile("out.tif").pages[0].tags
    assert (tags[ORIENTATION].value, tags["InterColorProfile"].value) == (6, SRGB)
    assert convert("out.tif", "back.jpg", *MIN) == ""
    back = Image.open("back.jpg")
    assert (back.getexif()[ORIENTATION], back.info["icc_profile"]) == (6, SRGB)
    assert_near(back.info["dpi"], np.array([300, 300]), 1)

    deep = noise((2, 20, 30), "uint16")
    tifffile.imwrite("deep.tif", deep, description="A stack", metadata=None)
    notes = convert("deep.tif", "deep.png", *MIN)
    assert "all pages but the first" in notes and "TIFF description" in notes
    assert_near(Image.open("deep.png"), minimum(deep[0]), 0)
    assert (
        "can't hold 16-bit integers"
        in apply("deep.tif", "-o", "deep.webp", "--quality=100", "--", *MIN).stderr
    )
    assert_near(Image.open("deep.webp").convert("L"), minimum(deep[0]) / 257, 0.5)

    Image.new("RGBA", (16, 16), (0, 0, 0, 51)).save("clear.png")
    assert "laid on white" in convert("clear.png", "clear.jpg", *MIN)
    assert_near(Image.open("clear.jpg"), np.full((16, 16, 3), 204), 1)


def test_quality_is_95_or_as_asked():
    picture = Image.fromarray(noise((32, 32, 3)))
    picture.save("in.jpg", subsampling="4:2:0")
    for quality, words in [(95, []), (40, ["--quality", "40"])]:
        picture.save("expected.jpg", quality=quality)
        for suffix in ["jpg", "webp"]:
            apply("in.jpg", "-o", f"{quality}.{suffix}", *words, "--", *MIN)
        result, expected = Image.open(f"{quality}.jpg"), Image.open("expected.jpg")
        assert (result.quantization, result.layer) == (expected.quantization, expected.layer)
    assert Path("40.webp").stat().st_size < Path("95.webp").stat().st_size


def test_the_profile_gives_the_curve():
    picture = noise((20, 30, 3))
    Image.fromarray(picture).save("plain.png")
    Image.fromarray(picture).save("linear.png", icc_profile=linear_profile())
    apply("plain.png", "linear.png", "-o", "out", "--", *BOX)
    assert_near(Image.open("out/plain.png"), 255 * to_srgb(mean(to_linear(picture / 255))), 0.51)
    assert_near(Image.open("out/linear.png"), mean(picture), 0.51)
    convert("plain.png", "float.tif", *BOX, "precision=float")
    assert_near(tifffile.imread("float.tif"), mean(to_linear(picture / 255)), 1e-5)


def test_cmyk():
    Image.fromarray(ramp((40, 60, 4)), "CMYK").save("in.jpg", quality=100)
    before = np.asarray(Image.open("in.jpg"))
    for name in ["out.jpg", "out.tif"]:
        convert("in.jpg", name, "gpu-boxblur", "radius=9")
        assert Image.open(name).mode == "CMYK"
        assert_near(Image.open(name), mean(before, 9), 2)
    assert "CMYK" in convert("in.jpg", "out.png", *MIN)
    assert Image.open("out.png").mode == "RGB"


def test_kinds_of_png():
    grey, text = noise((20, 30, 2)), PngImagePlugin.PngInfo()
    text.add_text("Title", "Kept")
    Image.fromarray(grey, "LA").save("grey.png", pnginfo=text)
    convert("grey.png", "out.png", *MIN)
    assert_equal(Image.open("out.png"), minimum(grey))
    assert Image.open("out.png").info["Title"] == "Kept"

    Image.fromarray(noise((20, 30, 3))).quantize(16).save("palette.png", transparency=3, bits=4)
    assert "palette" in convert("palette.png", "out.png", *MIN)
    assert_equal(
        Image.open("out.png"), minimum(np.asarray(Image.open("palette.png").convert("RGBA")))
    )

    deep, raw = noise((20, 30, 4), "uint16"), ["-depth", "16", "-endian", "LSB"]
    words = ["convert", "-size", "30x20", *raw, "rgba:-", "-interlace", "PNG", "PNG64:deep.png"]
    subprocess.run(words, input=deep.astype("<u2").tobytes(), check=True)
    convert("deep.png", "out.png", *MIN)
    result = subprocess.check_output(["convert", "out.png", *raw, "rgba:-"])
    assert_equal(np.frombuffer(result, "<u2").reshape(deep.shape), minimum(deep))


def test_animations():
    frames = [noise((20, 30, 3)) >> shift for shift in range(3)]
    first, *others = map(Image.fromarray, frames)
    for name in ["in.webp", "in.png"]:
        first.save(name, save_all=True, append_images=others, duration=[50, 70, 90], lossless=True)
    apply("in.webp", "-o", "out.webp", "--quality=100", "--", *MIN)
    result = Image.open("out.webp")
    for index, frame in enumerate(frames):
        result.seek(index)
        assert_equal(result.convert("RGB"), minimum(frame))
        assert result.info["duration"] == 50 + 20 * index
    assert "drops the animation" in convert("in.png", "out.png", *MIN)


TYPES = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64"]


def test_each_type_in_tiff_and_fits():
    Path("in").mkdir()
    for dtype in TYPES:
        tifffile.imwrite(f"in/{dtype}.tif", noise((150, 30), dtype), byteorder=">")
        fits.writeto(f"in/f-{dtype}.fits", noise((150, 30), dtype))
    for suffix, read in [("tif", tifffile.imread), ("fits", fits.getdata)]:
        apply("in", "-o", suffix, "--format", suffix, "--", *MIN)
        for dtype in TYPES:
            for name in [dtype, f"f-{dtype}"]:
                assert_equal(read(f"{suffix}/{name}.{suffix}"), minimum(noise((150, 30), dtype)))


def test_measurements_are_filtered_as_stored():
    counts, signed = noise((20, 30), "uint16"), noise((20, 30), "int16")
    colour = noise((20, 30, 3), "uint16")
    tifffile.imwrite("counts.tif", counts)
    tifffile.imwrite("signed.tif", signed)
    tifffile.imwrite("colour.tif", colour)
    fits.writeto("counts.fits", counts)

    def as_picture(values):
        return 65535 * to_srgb(mean(to_linear(values / 65535)))

    names = ["counts.tif", "signed.tif", "colour.tif", "counts.fits"]
    assert apply(*names, "-o", "auto", "--", *BOX).stderr.count("light=auto means stored") == 1
    assert_near(tifffile.imread("auto/counts.tif"), mean(counts), 0.52)
    assert_near(tifffile.imread("auto/signed.tif"), mean(signed), 0.52)
    assert_near(fits.getdata("auto/counts.fits"), mean(counts), 0.52)
    assert_near(tifffile.imread("auto/colour.tif"), as_picture(colour), 0.6)

    assert apply("counts.tif", "-o", "a.tif", "--content=pictures", "--", *BOX).stderr == ""
    assert_near(tifffile.imread("a.tif"), as_picture(counts), 0.6)
    apply("colour.tif", "-o", "b.tif", "--content=measurements", "--", *BOX)
    assert_near(tifffile.imread("b.tif"), mean(colour), 0.52)
    assert convert("counts.tif", "c.tif", *BOX, "light=linear") == ""
    assert_near(tifffile.imread("c.tif"), as_picture(counts), 0.6)

    apply(*names, "-o", "float", "--", *BOX, "precision=float")
    assert_near(tifffile.imread("float/signed.tif"), mean(signed), 0.02)
    assert_near(fits.getdata("float/counts.fits"), mean(counts), 0.02)
    assert "clipped" in convert("signed.tif", "d.tif", "gpu-filter2d", "kernel=2")
    assert_equal(tifffile.imread("d.tif"), np.clip(2.0 * signed, -32768, 32767).astype("int16"))


def test_tiff_pages_that_differ():
    pages = [
        (noise((70, 50), "uint16"), {"tile": (32, 16), "compression": "zlib", "predictor": True}),
        (noise((21, 33, 4)), {"photometric": "rgb", "extrasamples": ["unassalpha"]}),
        (noise((9, 11), "float32"), {"resolution": (3, 4), "resolutionunit": "centimeter"}),
        (noise((9, 11), "float32") + 1, {"resolution": (5, 6), "resolutionunit": "inch"}),
        (noise((40, 35, 3), "float64"), {"photometric": "rgb", "tile": (16, 32)}),
        (noise((8, 9, 107), "int16"), {"photometric": "minisblack", "planarconfig": "contig"}),
    ]
    with tifffile.TiffWriter("in.tif", bigtiff=True) as file:
        for index, (pixels, options) in enumerate(pages):
            private = [(33550, "d", 3, (index, 2.5, 0), False), (42113, "s", 0, "-9999", False)]
            file.write(pixels, description=f"{index}", metadata=None, extratags=private, **options)
    convert("in.tif", "out.tif", *MIN)
    before, after = tifffile.TiffFile("in.tif").pages, tifffile.TiffFile("out.tif").pages
    for (pixels, _), old, new in zip(pages, before, after, strict=True):
        assert_equal(new.asarray(), minimum(pixels))
        for name in ["description", "resolution", "resolutionunit", "tile", "compression"]:
            assert getattr(new, name) == getattr(old, name), name
        assert (new.extrasamples, new.predictor) == (old.extrasamples, old.predictor)
        assert all(new.tags[tag].value == old.tags[tag].value for tag in [33550, 42113])


def test_other_kinds_of_tiff():
    planes, inverted = noise((3, 20, 30)), noise((20, 30), "uint16")
    tifffile.imwrite(
        "planes.tif", planes, photometric="rgb", planarconfig="separate", tile=(16, 16)
    )
    doubles = noise((3, 20, 30), "float64")
    tifffile.imwrite("doubles.tif", doubles, photometric="rgb", rowsperstrip=7)
    tifffile.imwrite("inverted.tif", inverted, photometric="miniswhite")
    Image.fromarray(ramp((40, 64, 3))).save("jpeg.tif", compression="jpeg")
    Image.fromarray(noise((20, 30)) > 20).save("fax.tif", compression="group4")
    Image.new("LAB", (8, 8)).save("lab.tif")
    assert "grey, RGB and CMYK" in apply(".", "-o", "out", "--", *MIN, status=1).stderr
    assert_equal(tifffile.imread("out/planes.tif"), np.stack(list(map(minimum, planes))))
    assert_equal(tifffile.imread("out/doubles.tif"), np.stack(list(map(minimum, doubles))))
    assert_equal(tifffile.imread("out/inverted.tif"), ~minimum(~inverted))
    assert_equal(Image.open("out/jpeg.tif"), minimum(np.asarray(Image.open("jpeg.tif"))))
    assert_equal(Image.open("out/fax.tif"), minimum(np.asarray(Image.open("fax.tif").convert("L"))))


def test_imagej_hyperstack():
    stack = noise((2, 3, 2, 20, 30), "uint16")
    metadata = {"axes": "TZCYX", "unit": "um", "spacing": 0.5, "Ranges": (1.0, 900.0, 2.0, 800.0)}
    options = {"imagej": True, "metadata": metadata, "resolution": (8, 8), "byteorder": ">"}
    tifffile.imwrite("in.tif", stack, **options)
    convert("in.tif", "out.tif", *MIN)
    before, after = tifffile.TiffFile("in.tif"), tifffile.TiffFile("out.tif")
    expected = np.reshape([minimum(page) for page in stack.reshape(-1, 20, 30)], stack.shape)
    assert_equal(after.asarray(), expected)
    assert after.imagej_metadata == before.imagej_metadata
    assert (after.pages[0].resolution, after.pages[0].resolutionunit) == ((8, 8), 1)
    # ImageJ reads an uncompressed stack as one run of bytes.
    assert after.pages[0].compression != 1 or after.series[0].dataoffset

    tifffile.imwrite("one-header.tif", stack, truncate=True, **options)
    assert (
        "promises 12 pages" in apply("one-header.tif", "-o", "x.tif", "--", *MIN, status=1).stderr
    )


def test_fits_keeps_cards_tables_and_every_image():
    cube, plain = noise((2, 3, 20, 30), "float32"), noise((9, 8), "uint16")
    primary = fits.PrimaryHDU()
    primary.header.update(OBJECT="M 31", LONG="very " * 30 + "long", HISTORY="Flattened")
    image = fits.ImageHDU(cube, fits.Header({"CRPIX1": 3.5, "BUNIT": "Jy"}), "SCI")
    table = fits.BinTableHDU.from_columns([fits.Column("flux", "E", array=[1.5, 2.5])])
    packed = fits.CompImageHDU(plain, name="PACKED")
    fits.HDUList([primary, image, table, packed]).writeto("in.fits", checksum=True)
    assert "tile compression" in convert("in.fits", "out.fits", *MIN)
    after = fits.open("out.fits")
    assert [after[0].header[key] for key in ["OBJECT", "LONG", "HISTORY"]] == [
        primary.header[key] for key in ["OBJECT", "LONG", "HISTORY"]
    ]
    assert (after["SCI"].header["CRPIX1"], after["SCI"].header["BUNIT"]) == (3.5, "Jy")
    assert after["SCI"].verify_checksum() == 1
    expected = np.reshape([minimum(page) for page in cube.reshape(-1, 20, 30)], cube.shape)
    assert_equal(after["SCI"].data, expected)
    assert list(after[2].data["flux"]) == [1.5, 2.5]
    assert_equal(after["PACKED"].data, minimum(plain))
    after.verify("exception")
    assert "FITS cards" in convert("in.fits", "out.tif", *MIN)
    assert len(tifffile.TiffFile("out.tif").pages) == 7


def test_fits_scale_and_blank():
    stored = noise((20, 30), "int16") // 2
    stored[5, 5] = -32768
    for scale, zero in [(0.25, 100.0), (2, 0), (1, 0)]:
        image = fits.PrimaryHDU(stored)
        image.header.update(BSCALE=scale, BZERO=zero, BLANK=-32768)
        image.writeto("in.fits", overwrite=True)
        expected = mean(np.where(stored == -32768, np.nan, stored))
        convert("in.fits", "out.fits", *BOX)
        raw = fits.open("out.fits", do_not_scale_image_data=True)[0]
        assert [raw.header[key] for key in ["BITPIX", "BSCALE", "BZERO"]] == [16, scale, zero]
        assert_near(raw.data, np.nan_to_num(expected, nan=-32768), 0.51)
        convert("in.fits", "out.fits", *BOX, "precision=float")
        assert fits.getheader("out.fits")["BITPIX"] == -32
        assert_near(fits.getdata("out.fits"), expected * scale + zero, 0.02)
