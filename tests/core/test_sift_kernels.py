"""Each SIFT kernel against a few lines of NumPy that say what it means."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from placeprint import _core
from placeprint_bench import town
from support import grey

PICTURE = grey(town.photograph(3, 0))[100:340, 150:471]


def extract(workspace, picture=PICTURE, count=10_000):
    workspace.shrink(picture, picture.shape[1], picture.shape[0])
    workspace.detect()
    workspace.describe(count)
    return workspace.keypoints(), workspace.descriptors()


@pytest.mark.parametrize("size", [(321, 240), (100, 77), (400, 300)])
@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_any_view_of_an_array_shrinks_as_its_copy_does(workspace, size, planar, turns, mirrored):
    colour = town.photograph(3, 0)[100:340, 150:471]
    stored = np.rot90(colour[:, :: -1 if mirrored else 1], turns)
    stored = np.moveaxis(np.moveaxis(stored, 2, 0).copy(), 0, 2) if planar else stored.copy()
    planes = []
    for pixels in np.rot90(stored, -turns)[:, :: -1 if mirrored else 1], colour.copy():
        workspace.shrink(pixels, *size)
        planes.append(workspace.plane() / 64)
    # Rows are weighted in 64ths, and a transposed view's rows are its copy's columns.
    resized = size != (321, 240)
    assert np.abs(planes[0] - planes[1]).max() <= resized * (3 if turns % 2 else 0.1)


def overlaps(source, target):
    step = source / target
    centres, half = (np.arange(target)[:, None] + 0.5) * step, max(step, 1) / 2
    edges = np.arange(source + 1)
    shares = np.diff(np.clip(edges, centres - half, centres + half))
    return shares / shares.sum(1, keepdims=True)


@given(
    st.integers(1, 90), st.integers(1, 60), st.integers(1, 70), st.integers(5, 70), st.booleans()
)
def test_shrinking_is_a_box_filter_of_the_luma(
    workspace, width, height, to_width, to_height, colour
):
    pixels = np.random.default_rng(width).integers(0, 256, (height, width, 3), np.uint8)
    luma = pixels @ [0.299, 0.587, 0.114] if colour else pixels[:, :, 0]
    workspace.shrink(pixels if colour else pixels[:, :, 0].copy(), to_width, to_height)
    expected = overlaps(height, to_height) @ luma @ overlaps(width, to_width).T
    # Rows are weighted in 64ths, which on pure noise is worth a few grey levels.
    assert np.abs(workspace.plane() / 64 - expected).max() < 6
    assert np.abs(workspace.plane() / 64 - expected).mean() < 1.5


@pytest.mark.parametrize("size", [(33, 20), (100, 80), (640, 480)])
def test_a_flat_picture_stays_flat(workspace, size):
    workspace.shrink(np.full((77, 123, 3), 255, np.uint8), *size)
    assert (workspace.plane() == 255 * 64).all()


def test_the_pyramid_holds_the_right_blurs(workspace):
    extract(workspace)
    for octave, layer in np.ndindex(3, 6):
        sigma = np.sqrt((1.6 * 2 ** (octave + layer / 3)) ** 2 - 0.25)
        expected = ndimage.gaussian_filter(PICTURE.astype(float), sigma)[:: 2**octave, :: 2**octave]
        errors = np.abs(workspace.plane(octave, layer) / 64 - expected)[12:-12, 12:-12]
        assert errors.mean() < 0.2 and errors.max() < 1.5, (octave, layer)


def test_keypoints_are_the_extrema_that_are_not_edges(workspace):
    found, _ = extract(workspace)
    expected = []
    for octave in range(4):
        d = np.diff([workspace.plane(octave, layer).astype(float) for layer in range(6)], axis=0)
        extreme = ((d == ndimage.maximum_filter(d, 3)) | (d == ndimage.minimum_filter(d, 3))) & (
            abs(d) > 16
        )
        for s, y, x in np.argwhere(extreme[1:4, 4:-4, 4:-4]) + np.array([1, 4, 4]):
            cube = d[s - 1 : s + 2, y - 1 : y + 2, x - 1 : x + 2]
            slopes = np.gradient(cube)
            hessian = np.array([np.gradient(slope) for slope in slopes])[..., 1, 1, 1]
            hessian[np.diag_indices(3)] *= 2  # differences one sample apart, not two
            if np.trace(hessian[1:, 1:]) ** 2 < 12.1 * np.linalg.det(hessian[1:, 1:]):
                ds, dy, dx = -np.linalg.pinv(hessian) @ np.array(slopes)[:, 1, 1, 1]
                settled = (
                    max(abs(dx), abs(dy)) < 0.6
                    and abs(ds) < 1.5
                    and (cube == d[s, y, x]).sum() == 1
                )
                expected.append((x, y, x + dx, y + dy, 2**octave, settled))
    expected = np.array(expected)
    in_octave = found[:, None, :2] / expected[:, 4:5]
    assert len(found) > 150
    assert (np.abs(in_octave - expected[:, :2]).max(2).min(1) < 3.5).all()
    assert (np.abs(in_octave - expected[:, 2:4]).max(2).min(0)[expected[:, 5] == 1] < 0.01).all()


@pytest.mark.parametrize(
    ("x", "y", "sigma"), [(60.3, 50.7, 2.6), (61.5, 49.2, 4.0), (58.8, 52.4, 7.0)]
)
def test_a_blob_is_found_between_pixels_and_at_its_scale(workspace, x, y, sigma):
    rows, columns = np.indices((110, 120))
    blob = 40 + 200 * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (2 * sigma**2))
    first = extract(workspace, np.rint(blob).astype(np.uint8))[0][0]
    assert first[:2] == pytest.approx((x, y), abs=0.04 * sigma)
    assert first[2] == pytest.approx(
        sigma * 2 ** (-1 / 6), rel=0.06
    )  # a difference lies between two scales


def gradients(workspace, keypoint, side, spacing, angle):
    """Around the keypoint, as x + iy, in the layer below its own."""
    octave, layer = divmod(round(3 * np.log2(keypoint[2] / 1.6)) - 1, 3)
    steps = np.arange(side) - side // 2
    points = (
        complex(*keypoint[:2])
        + (steps + 1j * steps[:, None]) * spacing * keypoint[2] * np.exp(1j * angle)
    ) / 2**octave
    p = ndimage.map_coordinates(
        workspace.plane(octave, layer).astype(float),
        [points.imag, points.real],
        order=1,
        mode="nearest",
    )
    across, down = np.diff(p, axis=1), np.diff(p, axis=0)
    return across[1:] + across[:-1] + 1j * (down[:, 1:] + down[:, :-1])


def mid_layer(found):
    levels = 3 * np.log2(found[:, 2] / 1.6)
    return np.flatnonzero(abs(levels - np.rint(levels)) < 0.2)[:60]


def test_the_angle_is_the_peak_of_the_gradient_directions(workspace):
    found, _ = extract(workspace)
    radii, angles, errors = (
        np.hypot(*np.indices((10, 10)) - 4.5),
        np.linspace(0, 2 * np.pi, 720),
        [],
    )
    for keypoint in found[mid_layer(found)]:
        g = gradients(workspace, keypoint, 11, 1.2, 0)
        weights = abs(g) * np.exp(-(radii**2) / (2 * 2.2**2)) * (radii <= 5)
        gaps = np.angle(g[..., None] / np.exp(1j * angles))
        density = (weights[..., None] * np.exp(-(gaps**2) / (2 * 0.22**2))).sum((0, 1))
        errors.append(abs(np.angle(np.exp(1j * (angles[density.argmax()] - keypoint[3])))))
    assert np.quantile(np.degrees(errors), 0.9) < 3


def test_the_descriptor_is_root_sift(workspace):
    found, descriptors = extract(workspace)
    position = (np.arange(16) - 7.5) / 3.5
    cells = np.maximum(1 - abs(position - (np.arange(4)[:, None] - 1.5)), 0) * np.exp(
        -(position**2) / 8
    )
    errors = []
    for row in mid_layer(found):
        g = gradients(workspace, found[row], 17, 1.0, found[row, 3])[..., None] * np.exp(
            -1j * np.pi / 4 * np.arange(8)
        )
        values = np.einsum(
            "ar,bc,rcd->abd", cells, cells, np.maximum(g.real - abs(g.imag), 0)
        ).ravel()
        values = np.minimum(values, 0.2 * np.linalg.norm(values))
        errors.append(np.linalg.norm(512 * np.sqrt(values / values.sum()) - descriptors[row]))
    assert np.quantile(errors, 0.9) < 8  # of a length of 512


def test_every_form_gives_the_same_bits_in_one_call_or_several(workspace):
    expected = extract(_core.Workspace("portable"), count=200)
    extract(workspace, count=77)
    workspace.describe(200)
    assert np.array_equal(workspace.keypoints(), expected[0])
    assert np.array_equal(workspace.descriptors(), expected[1])


def test_upright_keypoints_have_no_angle_and_follow_a_shift(workspace):
    found = []
    for picture in PICTURE[:200, :288], PICTURE[16:216, 32:320]:
        workspace.shrink(picture, 288, 200)
        workspace.detect(upright=True)
        workspace.describe(200)
        found.append(workspace.keypoints())
    gaps = np.abs(found[0][:, None, :2] - found[1][:, :2] - (32, 16)).max(2).min(1)
    assert not found[0][:, 3].any() and (gaps < 0.1).mean() > 0.5


@pytest.mark.parametrize("gain", [1, 0.5, 0.1])
def test_a_dim_picture_is_brightened_and_keeps_its_order_of_tones(workspace, gain):
    picture = np.rint(np.tile(np.arange(256), (40, 1)) * gain).astype(np.uint8)
    workspace.shrink(picture, 256, 40)
    workspace.detect(upright=True)
    tones = workspace.plane()[0] / 64
    assert (np.diff(tones) >= 0).all() and tones.mean() == pytest.approx(
        max(96, picture.mean()), 0.05
    )
