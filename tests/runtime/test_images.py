import io
import os
import struct
import subprocess
import sys
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from placeprint import ImageError
from placeprint.pictures.images import read_image
from placeprint_bench.town import photograph, place_name
from support import grey

RGB = photograph(2, 0)
PICTURE = Image.fromarray(RGB)
DEEP = Image.fromarray(grey(RGB).astype(np.uint16) * 257)


def encoded(picture, format, **options):
    data = io.BytesIO()
    picture.save(data, format, **options)
    return data.getvalue()


def ink_on_nothing():
    """Black everywhere, with the picture in the alpha channel alone."""
    return Image.fromarray(np.dstack([np.zeros_like(RGB), 255 - grey(RGB)]))


FILES = {
    "jpeg": lambda: encoded(PICTURE, "JPEG", quality=92),
    "progressive": lambda: encoded(PICTURE, "JPEG", progressive=True),
    "cmyk": lambda: encoded(PICTURE.convert("CMYK"), "JPEG"),
    "motion photo": lambda: encoded(PICTURE, "JPEG") + b"\0\0\0\x18ftypmp42" + bytes(5000),
    "hdr with a gain map": lambda: encoded(
        PICTURE, "MPO", save_all=True, append_images=[Image.new("L", (160, 120))]
    ),
    "palette": lambda: encoded(PICTURE.quantize(255), "PNG"),
    "alpha": lambda: encoded(ink_on_nothing(), "PNG"),
    "broken exif": lambda: encoded(PICTURE, "PNG", exif=b"Exif\0\0garbagegarbage"),
    "lab": lambda: encoded(Image.merge("LAB", [PICTURE.convert("L")] * 3), "TIFF"),
    "16-bit png": lambda: encoded(DEEP, "PNG"),
    "16-bit tiff": lambda: encoded(DEEP, "TIFF"),
    **{
        name.lower(): lambda name=name: encoded(PICTURE, name)
        for name in ("WEBP", "TIFF", "BMP", "AVIF", "HEIF", "JPEG2000")
    },
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_picture_whatever_its_name(recognizer, tmp_path, kind):
    data, path = FILES[kind](), tmp_path / "photo.JpG"
    path.write_bytes(data)
    assert np.abs(read_image(path, 640).pixels - grey(RGB).astype(float)).mean() < 3.5
    results = [
        recognizer.recognize(source)
        for source in (path, str(path), data, Image.open(io.BytesIO(data)))
    ]
    assert {result.place for result in results} == {place_name(2)}


STORED = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_90",
    7: "TRANSVERSE",
    8: "ROTATE_270",
}


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_orientation_is_applied_once(tmp_path, format, orientation):
    upright, exif = (
        PICTURE.resize((256, 192)).convert("L" if format == "TIFF" else "RGB"),
        Image.Exif(),
    )
    exif[0x0112] = orientation
    data = encoded(
        upright.transpose(Image.Transpose[STORED[orientation]]), format, exif=exif.tobytes()
    )
    (tmp_path / "photo").write_bytes(data)
    for source in data, tmp_path / "photo", Image.open(io.BytesIO(data)):
        pixels, size = read_image(source, 64)
        assert size == (256, 192)
        assert np.abs(pixels - np.asarray(upright.convert("L").reduce(4), float)).mean() < 3


def test_a_caller_s_pillow_image_is_left_alone():
    image = Image.open(io.BytesIO(encoded(PICTURE, "JPEG")))
    read_image(image, 64)
    assert (image.size, image.mode) == ((640, 480), "RGB")


@pytest.mark.parametrize(
    "kind", ["jpeg", "progressive", "palette", "webp", "tiff", "bmp", "avif", "heif", "jpeg2000"]
)
def test_a_cut_off_file_is_refused(tmp_path, kind):
    data = FILES[kind]()
    (tmp_path / "cut.jpg").write_bytes(data[: len(data) // 2])
    with pytest.raises(ImageError, match=r"cut\.jpg: is (damaged|not a picture)"):
        read_image(tmp_path / "cut.jpg", 640)


@pytest.mark.parametrize(
    ("mode", "options"),
    [
        ("RGB", {}),
        ("L", {}),
        ("CMYK", {}),
        ("RGB", {"progressive": True}),
        ("RGB", {"restart_marker_rows": 1}),
    ],
)
def test_a_cut_off_jpeg_is_refused_though_it_has_an_end_marker(mode, options):
    pixels = RGB.copy()
    pixels[300:] = 128  # just what the missing part of a cut one looks like
    assert read_image(
        encoded(Image.fromarray(pixels).convert(mode), "JPEG", **options), 640
    ).size == (640, 480)
    data = encoded(PICTURE.convert(mode), "JPEG", **options)
    for share in 0.1, 0.3, 0.5, 0.7, 0.9:
        with pytest.raises(ImageError, match="is damaged"):
            read_image(data[: int(share * len(data))] + b"\xff\xd9", 640)


@pytest.mark.parametrize("ending", [".png", ".tif"])
@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("bits", [10, 12, 16])
def test_a_deep_file_is_scaled_by_the_bits_in_use(ending, channels, bits):
    clean = grey(RGB) if channels == 1 else RGB
    deep = np.rint(np.atleast_3d(clean)[:, :, ::-1] * ((2**bits - 1) / 255)).astype(np.uint16)
    if channels == 4:
        deep = np.dstack([deep, np.full_like(deep[:, :, 0], 65535)])
    assert np.array_equal(
        read_image(cv2.imencode(ending, deep)[1].tobytes(), 640).pixels,
        read_image(Image.fromarray(clean), 640).pixels,
    )


@pytest.mark.parametrize(
    ("fill", "outline", "ground"),
    [
        ("white", None, 0),
        ("gold", None, 0),
        ("navy", None, 255),
        ("red", None, 255),
        ("white", "black", 255),
    ],
)
def test_transparent_artwork_is_laid_on_a_ground_that_sets_it_off(fill, outline, ground):
    clear, expected = (
        Image.new("RGBA", (256, 192), (9, 200, 9, 0)),
        Image.new("L", (256, 192), ground),
    )
    for picture in clear, expected:
        ImageDraw.Draw(picture).ellipse((40, 30, 200, 160), fill, outline, width=6)
    for stored in clear, clear.convert("LA"), clear.quantize():
        pixels = read_image(encoded(stored, "PNG"), 128).pixels
        assert np.abs(pixels - np.asarray(expected.reduce(2), float)).max() <= 2


def test_an_open_file_is_read_and_left_open(recognizer, tmp_path):
    data, path = encoded(PICTURE, "JPEG", quality=20), tmp_path / "photo.jpg"
    path.write_bytes(data)
    just_written, (pipe, into) = io.BytesIO(), os.pipe()
    just_written.write(data)
    os.write(into, data)
    os.close(into)
    with path.open("rb") as file, os.fdopen(pipe, "rb") as piped:
        for source in file, piped, just_written:
            assert recognizer.recognize(source) == recognizer.recognize(path) and not source.closed
    with path.open() as text:
        for source in text, file:
            with pytest.raises(ImageError, match=r'photo\.jpg: .*mode "rb"'):
                recognizer.recognize(source)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (encoded(PICTURE, "TIFF", tiffinfo={50706: b"\1\4\0\0"}), "raw file"),
        (encoded(PICTURE, "PDF"), "is PDF"),
        (encoded(PICTURE.reduce(8), "EPS"), "is EPS"),
        (b"\xff\x0a" + bytes(99), "is JPEG XL"),
    ],
    ids=["dng", "pdf", "eps", "jxl"],
)
def test_a_format_that_is_not_read_is_named(data, cause):
    with pytest.raises(ImageError, match=cause):
        read_image(data, 640)


def test_too_many_pixels_are_refused_from_the_header():
    data = bytearray(encoded(Image.new("L", (1, 1)), "PNG"))
    data[16:24] = struct.pack(">II", 20_000, 20_000)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(ImageError, match=r"179 megapixels\. Shrink"):
        read_image(data, 640)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("name", "mode", "options", "limit"),
    [
        ("a.jpg", "RGB", {"progressive": True, "subsampling": 0}, 500),
        ("a.png", "RGBA", {"compress_level": 1}, 500),
        ("a.webp", "RGB", {"method": 0}, 1000),
    ],
)
def test_50_megapixels_fit_in_memory(model, tmp_path, name, mode, options, limit):
    PICTURE.convert(mode).resize((8160, 6120), Image.Resampling.NEAREST).save(
        tmp_path / name, **options
    )
    script = (
        "import math, sys, placeprint\n"
        "print(placeprint.Recognizer(sys.argv[1], math.inf).recognize(sys.argv[2]).place)\n"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    place, kilobytes = subprocess.check_output(
        [sys.executable, "-c", script, model, tmp_path / name], text=True
    ).splitlines()
    assert place == place_name(2) and int(kilobytes) * 1024 < limit * 1e6


def test_public_orientation_and_avif_files(formats):
    for pattern, size in ("orientation/*.jpg", (1800, 1200)), ("avif/kimono*", (722, 1024)):
        frames = [read_image(path, 640) for path in sorted(formats.glob(pattern))]
        assert len(frames) >= 5 and {frame.size for frame in frames} == {size}
        assert (
            max(np.abs(frame.pixels - frames[0].pixels.astype(float)).mean() for frame in frames)
            < 4
        )


def test_public_heic_and_png_files(formats, recognizer):
    assert read_image(formats / "heic/IMG_5195.HEIC", 640).size == (2566, 3313)
    assert read_image(formats / "heic/samplefilehub.heif", 640).size == (640, 426)
    assert read_image(formats / "png/basn0g16.png", 640).pixels.mean() == pytest.approx(144, abs=1)
    assert {recognizer.recognize(path).reason for path in formats.glob("png/*.png")} == {
        "too_few_keypoints"
    }
