import numpy as np
import pytest

from placeprint import ImageError
from placeprint.pictures.frames import as_frame
from placeprint_bench.town import photograph
from support import grey

RGB = photograph(2, 0)
GREY = grey(RGB)


def read_only(array):
    array.flags.writeable = False
    return array


COLOUR = {
    "rgba": (np.dstack([RGB, np.zeros_like(GREY)]), "rgb"),
    "bgr": (RGB[:, :, ::-1].copy(), "bgr"),
    "bgra": (np.dstack([RGB[:, :, ::-1], GREY]), "bgr"),
    "reversed channels": (RGB[:, :, ::-1].copy()[:, :, ::-1], "rgb"),
    "planar": (RGB.transpose(2, 0, 1).copy().transpose(1, 2, 0), "rgb"),
    "fortran": (np.asfortranarray(RGB), "rgb"),
    "upside down": (RGB[::-1, ::-1].copy()[::-1, ::-1], "rgb"),
    "read-only": (read_only(RGB.copy()), "rgb"),
}


@pytest.mark.parametrize("layout", COLOUR)
def test_any_colour_layout_gives_the_same_answer_without_a_copy(recognizer, layout):
    array, format = COLOUR[layout]
    assert np.shares_memory(as_frame(array, 640, format).pixels, array)
    assert recognizer.recognize(array, format=format) == recognizer.recognize(RGB)


@pytest.mark.parametrize(
    "array",
    [
        GREY[:, :, None],
        GREY.repeat(2, 1)[:, ::2],
        GREY.T.copy().T,
        np.broadcast_to(GREY[:, :, None], RGB.shape),
    ],
)
def test_any_grey_layout_gives_the_same_answer(recognizer, array):
    assert recognizer.recognize(array) == recognizer.recognize(GREY)


def test_yuv420_with_padded_rows(recognizer):
    buffer = np.random.default_rng(0).integers(0, 256, (720, 704), np.uint8)
    buffer[:480, :640] = GREY
    assert np.shares_memory(as_frame(buffer, 640, "yuv420", (640, 480)).pixels, buffer)
    for form in buffer, buffer.ravel(), buffer.tobytes(), memoryview(buffer[:, :640]):
        assert recognizer.recognize(form, format="yuv420", size=(640, 480)) == recognizer.recognize(
            GREY
        )


@pytest.mark.parametrize("format", ["yuyv", "uyvy"])
def test_yuv422_as_drivers_give_it(recognizer, format):
    padded = np.random.default_rng(0).integers(0, 256, (480, 672, 2), np.uint8)
    padded[:, :640, format.index("y")] = GREY
    assert recognizer.recognize(padded[:, :640], format=format) == recognizer.recognize(GREY)
    for form in padded, padded.reshape(480, -1), padded.reshape(1, -1), padded.tobytes():
        assert np.array_equal(as_frame(form, 640, format, (640, 480)).pixels, GREY)


@pytest.mark.parametrize("bits", [8, 10, 12, 14, 16])
def test_uint16_is_scaled_by_the_bits_in_use(bits):
    deep = np.rint(RGB * ((2**bits - 1) / 255)).astype(np.uint16)
    opaque = np.dstack([deep, np.full_like(deep[:, :, 0], 65535)])
    for array in deep, deep.astype(">u2"), opaque:
        assert np.array_equal(as_frame(array, 640).pixels, RGB)


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64])
def test_floats_run_from_0_to_1(recognizer, kind):
    assert recognizer.recognize((RGB / 255).astype(kind)) == recognizer.recognize(RGB)
    assert as_frame(np.array([[-0.1, 0.2, 1.1]], kind), 640).pixels.tolist() == [[0, 51, 255]]


@pytest.mark.parametrize(
    ("image", "options", "advice"),
    [
        (RGB * 1.0, {}, "from 0 to 1"),
        (np.full((64, 64), np.nan), {}, "nan"),
        (np.dstack([GREY, GREY]), {}, "yuyv"),
        (GREY, {"format": "yuyv"}, "size="),
        (GREY, {"format": "uyvy", "size": (640, 480)}, "1280 bytes"),
        ("a.jpg", {"format": "yuyv", "size": (640, 480)}, "Pass bytes"),
        (RGB.astype(np.int64), {}, "uint8"),
        (GREY > 9, {}, "uint8"),
        (RGB.transpose(2, 0, 1), {}, "height, width, 3"),
        (RGB[None], {}, "height, width"),
        (GREY.ravel(), {}, "height, width"),
        (GREY[:0], {}, "no pixels"),
        (np.zeros((1, 70_000), np.uint8), {}, "Shrink"),
        (None, {}, "Pass a path"),
        (GREY.tolist(), {}, "Pass a path"),
        (b"", {}, "not a picture"),
        (RGB, {"format": "hsv"}, "bgr"),
        (GREY, {"size": (640, 480)}, "yuv420"),
        (GREY, {"format": "yuv420"}, "size="),
        (GREY, {"format": "yuv420", "size": (640, 480)}, "720 rows"),
    ],
)
def test_anything_else_is_told_what_to_pass(recognizer, image, options, advice):
    with pytest.raises(ImageError, match=advice):
        recognizer.recognize(image, **options)
