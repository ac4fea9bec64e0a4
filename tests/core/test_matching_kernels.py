"""Projection, distances, profiles, signatures, the kd-tree and geometry, each against NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from placeprint import _core
from placeprint_trainer.engine import Match, camera_move, map_poses, pack_tree, rarity_of
from placeprint_trainer.selection.library import PlaceKeypoints, pack_library, rated
from support import to_length


def descriptors(count, seed):
    return to_length(np.random.default_rng(seed).normal(size=(count, 48)) * np.linspace(2, 0.7, 48))


def stored(rows):
    return 8 * np.clip((rows.astype(int) + 64) // 8, 0, 15) - 60


def distances(queries, rows):
    return ((queries[:, None].astype(int) - stored(rows)) ** 2).sum(2) // 16


def signs(signature):
    return np.unpackbits(
        np.ascontiguousarray(signature).view(np.uint8), axis=-1, bitorder="little"
    ).astype(int)


def test_projection(workspace):
    rng = np.random.default_rng(0)
    matrix, offset = (
        rng.integers(-4096, 4097, (48, 128), np.int16),
        rng.integers(-9999, 9999, 48, np.int32),
    )
    sift = rng.integers(
        0, 256, (50, 128), np.uint8
    )  # many above 127, where byte multiplies saturate
    exact = sift.astype(float) @ matrix.T - offset
    exact *= 112 / np.linalg.norm(exact, axis=1, keepdims=True)
    assert np.abs(workspace.project(_core.Projection(matrix, offset), sift) - exact).max() < 0.501


def test_profiles_and_signature_come_from_the_one_distance_matrix(workspace):
    queries, rows = descriptors(151, 1), descriptors(192, 2)
    edges = np.random.default_rng(3).integers(900, 1600, (2, 128), np.int16)
    references = _core.References(_core.pack_blocks(rows), edges, 64)
    for part in queries[:70], queries[70:]:
        workspace.load(part)
        profiles, signature, held = workspace.measure(references, 2)

    matrix = distances(queries, rows)
    shares = (matrix[:, None, 64:] < edges).mean(0) * 4096
    assert np.abs(profiles.reshape(3, 128)[:2] - shares).max() < 1.1
    assert np.array_equal(profiles.reshape(3, 128)[2], matrix[:, 64:].min(0))

    joins = np.zeros((151, 64), int)
    np.put_along_axis(joins, np.argsort(matrix[:, :64], axis=1, kind="stable")[:, :2], 1, 1)
    residuals = joins.T @ queries - joins.sum(0)[:, None] * stored(rows[:64])
    assert np.array_equal(signs(signature), np.column_stack([residuals[:, :47] > 0, joins.any(0)]))
    assert held == joins.any(0).sum()


@pytest.mark.parametrize("count", [1, 16, 37, 1100])
def test_similarity_is_the_cubed_agreement_of_shared_words(workspace, count):
    rows = np.random.default_rng(count).integers(-32768, 32768, (count, 128, 3), np.int16)
    query = rows[0] ^ np.int16(0x0102)
    a, b = signs(query), signs(rows)
    lead = np.maximum(47 - 2 * (a != b)[..., :47].sum(2), 0) * a[:, 47] * b[..., 47]
    stored_ = _core.Signatures(_core.signatures_by_part(rows), count, 128)
    scale = 47**3 * np.sqrt(a[:, 47].sum() * b[..., 47].sum(1))
    assert workspace.compare(stored_, query) == pytest.approx((lead**3).sum(1) / scale)


@given(st.integers(1, 700), st.integers(1, 70))
def test_the_whole_tree_equals_exhaustive_search(workspace, size, count):
    rows, queries = descriptors(size, size), descriptors(count, count)
    tree = pack_tree(rows)
    workspace.clear()
    workspace.load(queries)
    nearest, found = workspace.search(_core.Tree(*tree[:2]))
    matrix = distances(queries, rows[tree.order])
    assert np.array_equal(found, matrix.min(1))
    assert np.array_equal(nearest, matrix.argmin(1))


def test_a_margin_finds_near_neighbours_and_skips_leaves(workspace):
    rows = descriptors(2000, 0)
    near = (stored(rows[:300]) + np.random.default_rng(1).integers(-6, 7, (300, 48))).astype(
        np.int8
    )
    tree, far = pack_tree(rows), descriptors(300, 2)
    workspace.load(np.concatenate([near, far]))
    nearest, found = workspace.search(_core.Tree(*tree[:2]), 12)
    assert np.array_equal(tree.order[nearest[:300]], np.arange(300))
    assert (found[300:] > distances(far, rows).min(1)).any()


def match_on(workspace, seen, rows=slice(None), photos=None):
    rng = np.random.default_rng(0)
    poses = rng.uniform((0, 0, 2, 0), (640, 480, 6, 6.28), (200, 4)).astype(np.float32)
    own = descriptors(200, 5)
    photos = np.zeros(200, np.uint8) if photos is None else photos
    library = pack_library([PlaceKeypoints(own, poses, photos, np.array([[640, 480]] * 2))])
    workspace.clear()
    workspace.load(own[rows], seen(poses[rows].copy()), 640, 480)
    background = _core.Tree(*pack_tree(descriptors(256, 6))[:2])
    return Match(*workspace.match(_core.Library(*library), background, 0, 256))


MOVE = camera_move((640, 480), 0.8, 35, -10, 25, (0.03, 0))


def test_geometry_recovers_a_homography_among_outliers(workspace):
    def seen(poses):
        moved = map_poses(poses, MOVE)
        moved[100:, :2] = moved[100:][::-1, :2]
        return moved

    found = match_on(workspace, seen)
    inliers = found.inliers
    corners = np.float32([[0, 0, 1, 0], [640, 0, 1, 0], [640, 480, 1, 0], [0, 480, 1, 0]])
    assert (inliers < 100).sum() >= 95 and (inliers >= 100).sum() <= 3
    assert np.abs(np.reshape(found.outline, (4, 2)) - map_poses(corners, MOVE)[:, :2]).max() < 6


def test_scrambled_or_mirrored_matches_are_no_evidence(workspace):
    assert match_on(workspace, lambda p: np.random.default_rng(1).permutation(p)).evidence < 6
    assert (
        match_on(
            workspace, lambda p: p * np.float32([-1, 1, 1, 1]) + np.float32([640, 0, 0, 0])
        ).evidence
        < 0.15 * match_on(workspace, lambda p: p).evidence
    )


def test_a_keypoint_counts_once_and_geometry_holds_within_one_photo(workspace):
    once = match_on(workspace, lambda p: p, np.arange(20))
    assert match_on(workspace, lambda p: p, np.arange(20).repeat(5)).evidence == pytest.approx(
        once.evidence
    )
    split = match_on(workspace, lambda p: p, photos=(np.arange(200) >= 120).astype(np.uint8))
    assert split.inliers.max() < 120


def test_the_stored_layouts_are_those_of_the_format_page():
    rows = descriptors(32, 0)
    blocks, codes = _core.pack_blocks(rows), (stored(rows) + 60) // 8
    assert blocks[1, 32 * 5 + 2 * 3 + 1] == codes[19, 21] | codes[19, 23] << 4
    assert np.array_equal(_core.unpack_blocks(blocks), stored(rows))
    given = np.float32([[5, -70, 4, np.pi / 2], [-999, 9999, 0.1, -0.1]])
    place = PlaceKeypoints(rows[:2], given, np.zeros(2, np.uint8), np.array([[640, 480]]))
    poses = pack_library([place]).poses[:2]
    assert poses.tolist() == [260 | 200 << 10 | 24 << 20 | 16 << 26, 1023 << 10 | 63 << 26]


def test_rarity_is_the_distance_to_the_nearest_elsewhere_over_that_to_the_background():
    own, background = descriptors(96, 1), descriptors(256, 2)
    poses = np.float32([[30 * (i % 12), 30 * (i // 12), 2, 0] for i in range(96)])
    own[90], own[91], poses[91] = own[0], own[1], poses[1]
    place = PlaceKeypoints(own, poses, np.zeros(96, np.uint8), np.array([[640, 480]]))
    rarity = rarity_of(rated(place, pack_tree(background)).traits)
    elsewhere = (poses[:, None] != poses).any(2)
    nearest = np.where(elsewhere, distances(stored(own), own), 9999).min(1)
    exact = np.minimum(nearest / distances(stored(own), background).min(1), 1) ** 2
    assert rarity == pytest.approx(exact, abs=0.01) and rarity[0] == 0 < rarity[1]
