"""The trainer's parts, on cases small enough to work by hand."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from placeprint_trainer.engine import View, camera_move, map_poses, merge_photos
from placeprint_trainer.parallel import Workers
from placeprint_trainer.selection.boosted_keypoints import boost_keypoints
from placeprint_trainer.selection.commonness import find_commonness
from placeprint_trainer.selection.pagerank import pagerank
from placeprint_trainer.shortlist import boosted_trees
from placeprint_trainer.shortlist.ensemble import Ensemble, Tree
from support import to_length

ANGLE_STEP = 2 * np.pi / 512


def random_descriptors(count, seed=0):
    return to_length(np.random.default_rng(seed).normal(size=(count, 48)))


def test_pagerank_is_the_dense_eigenvector():
    links = np.random.default_rng(0).random((40, 40)) < 0.08
    links[:3] = False
    steps = np.where(
        links.any(1, keepdims=True), links / np.maximum(links.sum(1, keepdims=True), 1), 1 / 40
    )
    values, vectors = np.linalg.eig(0.15 / 40 + 0.85 * steps.T)
    expected = vectors[:, values.real.argmax()].real
    assert pagerank(40, *np.nonzero(links)) == pytest.approx(expected / expected.sum(), rel=1e-5)


def test_pagerank_by_hand():
    # a -> b, b -> a, c -> a. c = 0.05; a = 0.05 + 0.85 (b + c); b = 0.05 + 0.85 a.
    a = (0.05 + 0.85 * 0.1) / (1 - 0.85**2)
    assert pagerank(3, np.array([0, 1, 2]), np.array([1, 0, 0]), 200) == pytest.approx(
        [a, 0.05 + 0.85 * a, 0.05]
    )


def test_twins_from_other_views_merge_and_lookalikes_elsewhere_do_not():
    spot, other = random_descriptors(2)
    poses = np.float32(
        [[10, 10, 2, 0], [11, 10, 2, 0], [12, 10, 2, 0], [300, 10, 2, 0], [10, 10, 2, 0]]
    )
    rows, ones = np.stack([spot] * 4 + [other]), np.ones(5, np.int32)
    views = [View(poses[i], rows[i], ones[i], ones[i] < 0) for i in ([0], [1], [2], [3, 4])]
    merged, importance = merge_photos([(views, np.eye(3))])
    assert merged.poses[:, 0].tolist() == [11, 300, 10]
    assert importance[0] > 10 * importance[1] and importance[1] == importance[2]


def test_a_spot_s_importance_is_the_pagerank_of_its_sightings():
    sightings = np.int32([4, 1, 2, 1])
    spots = np.arange(4).repeat(sightings)
    ranks = pagerank(8, *np.nonzero((spots[:, None] == spots) & ~np.eye(8, dtype=bool)), 200)
    poses = np.float32([[10, 10, 2, 0]] * 4)
    view = View(poses, random_descriptors(4), sightings, sightings < 0)
    assert merge_photos([([view], np.eye(3))])[1] == pytest.approx(8 * np.bincount(spots, ranks))


def test_a_keypoint_that_every_place_has_is_important_over_all():
    places = [
        np.concatenate([random_descriptors(1), random_descriptors(20, seed)])
        for seed in range(1, 6)
    ]
    for place in find_commonness(places, 0, np.random.default_rng(0), Workers()):
        assert place.importance[0] > 3 * place.importance[1:].max()


def test_adaboost_by_hand():
    # Photos 0 and 1 are of the place. Keypoint 0 misses photo 1: error 1/4, so alpha is ln 3 and
    # that photo's weight becomes 1/2. Keypoint 1 misses photo 0, which by then weighs 1/6.
    least = np.array([[0.1, 0.9, 0.7, 0.7], [0.9, 0.3, 0.5, 0.5], [0.8, 0.8, 0.1, 0.2]])
    learners = boost_keypoints(least, np.array([True, True, False, False]), 2)
    assert learners.keypoints.tolist() == [0, 1]
    assert learners.thresholds == pytest.approx([0.4, 0.4])
    assert learners.alphas == pytest.approx(np.log([3, 5]))
    assert learners.confidence(np.array([0.5, 0.2])) == pytest.approx(np.log(5) / np.log(15))


def test_our_trees_branch_as_scikit_learn_s_do():
    rng = np.random.default_rng(0)
    profiles, unseen = rng.integers(0, 20, (300, 6)) * 2, rng.integers(0, 40, (300, 6))
    cart = DecisionTreeClassifier(max_depth=6, random_state=0).fit(
        profiles, rng.integers(0, 9, 300)
    )
    tree = Tree(boosted_trees._nodes_of(cart, np.arange(6)), np.empty((0, 3)))
    assert np.array_equal(tree.leaves(unseen), cart.apply(unseen))


def test_boosting_finds_the_references_that_tell_places_apart():
    rng = np.random.default_rng(0)
    labels = np.arange(8).repeat(30)
    profiles = rng.integers(400, 600, (240, 3, 64)).astype(np.int16)
    profiles[np.arange(240), 2, labels] = 100
    rounds = list(boosted_trees.boost(profiles[::2], labels[::2], 8, 60, rng))
    assert (np.argsort(-sum(gains for _, gains in rounds))[:7] < 8).all()
    votes = Ensemble([tree for tree, _ in rounds], 8).predict(profiles[1::2].reshape(120, -1))
    assert (votes.argmax(1) == labels[1::2]).mean() > 0.85


def test_poses_go_through_a_view_and_back():
    poses, move = (
        np.float32([[100, 200, 3, 1], [500, 50, 2, 6]]),
        camera_move((640, 480), 0.7, 30, 10, 20, (0.1, 0)),
    )
    back = map_poses(map_poses(poses, move), np.linalg.inv(move))
    assert back[:, :3] == pytest.approx(poses[:, :3], abs=1e-3)
    assert back[:, 3] == pytest.approx(poses[:, 3], abs=ANGLE_STEP)
    turned = map_poses(poses, camera_move((640, 480), 2, 0, 0, 90, (0, 0)))
    assert turned[0, :3] == pytest.approx([400, -200, 6], abs=1e-3)
    assert turned[0, 3] == pytest.approx(1 + np.pi / 2, abs=ANGLE_STEP)
