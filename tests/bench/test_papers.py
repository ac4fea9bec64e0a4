"""Each equation of the two papers, on a case small enough to work by hand."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from placeprint_bench.papers import descriptor_graph, samme
from placeprint_bench.papers.bag_of_words import BagOfWords, histogram
from placeprint_bench.papers.figure_of_merit import smoothed_f1, train_linear
from placeprint_bench.papers.image_classifiers import classify, train_classifier
from placeprint_bench.papers.neighbours import Neighbours
from placeprint_bench.papers.photo_set import Photos, squared_distances
from placeprint_bench.papers.profiles import distance_profiles
from placeprint_bench.papers.voting import VotingClassifier, fit_reduction


def on_a_line(*values):
    return np.float32(values)[:, None]


def clustered_photos(seed):
    """Three places of 40 keypoints each, seen four times with noise."""
    spots = np.random.default_rng(0).random((3, 40, 128)) ** 4
    noisy = spots.repeat(4, 0) + np.random.default_rng(seed).random((12, 40, 128)) / 10
    return Photos(
        list((noisy / np.linalg.norm(noisy, axis=2, keepdims=True)).astype(np.float32)),
        np.arange(3).repeat(4),
    )


def test_equations_1_to_3():
    reference, photo = np.float32([[1, 0]]), np.float32([[1, 0], [0.8, 0.6], [0.6, 0.8], [0, 1]])
    assert squared_distances(reference, photo)[0] == pytest.approx([0, 0.4, 0.8, 2], abs=1e-6)
    assert distance_profiles(reference, photo, bins=4).tolist() == [[0.5, 0.25, 0, 0.25]]
    assert distance_profiles(reference, photo).shape == (1, 15)


def test_equations_6_to_8_and_the_depth():
    # The root holds 2, 1 and 1 of three classes: 1 - (1/4 + 1/16 + 1/16). The best cut parts the
    # first class from the others, whose impurity is 1/2.
    cart = samme.grow_tree(on_a_line(0.1, 0.2, 0.6, 0.9), np.array([0, 0, 1, 2]), 3)
    assert cart.tree_.impurity[:3] == pytest.approx([0.625, 0, 0.5])
    assert cart.tree_.threshold[0] == pytest.approx(0.4)
    assert [samme.grow_tree(on_a_line(0, 1), np.arange(2), n).max_depth for n in (2, 10, 64)] == [
        1,
        4,
        6,
    ]


def test_equation_12_relabels_by_weight():
    leaves, labels = np.array([0, 0, 0, 1]), np.array([0, 0, 1, 2])
    assert samme.relabel(leaves, labels, np.full(4, 0.25), 3).tolist() == [0, 0, 0, 2]
    assert samme.relabel(leaves, labels, np.array([0.1, 0.1, 0.6, 0.2]), 3).tolist() == [1, 1, 1, 2]


def test_equations_9_to_11():
    # Tree 0 misses photo 2: error 1/4, alpha ln 3 + ln 2, and that photo's weight becomes 6/9.
    # Relabelled, tree 0 then misses 2/9 and tree 1 only 1/9: alpha ln 8 + ln 2.
    rounds = samme.samme(
        np.array([[0, 0, 0, 1], [0, 0, 1, 1]]), np.array([0, 0, 1, 2]), 3, rounds=2
    )
    assert [r.tree for r in rounds] == [0, 1]
    assert [r.alpha for r in rounds] == pytest.approx(np.log([6, 16]))


def test_equation_13_and_the_shortlist():
    contained = np.array([[True, True, False], [False, True, True]])
    assert samme.soft_vote(np.array([3.0, 1.0]), contained).tolist() == [0.75, 1, 0.25]
    photos, labels = [np.float32([[np.cos(a), np.sin(a)]]) for a in (0.1, 0.8, 1.5)], np.arange(3)
    reference = np.float32([[1, 0]])
    cart = samme.grow_tree(
        np.concatenate([distance_profiles(reference, p) for p in photos]), labels, 3
    )
    ensemble = samme.ProfileEnsemble(reference, [cart], np.ones(1))
    assert [ensemble.shortlist(photo) for photo in photos] == [[0], [1], [2]]


@pytest.mark.parametrize("kd_tree", [False, True])
def test_image_classifiers(kd_tree):
    classifiers, test = (
        [train_classifier(clustered_photos(1), place) for place in range(3)],
        clustered_photos(2),
    )
    assert [len(classifier.keypoints) for classifier in classifiers] == [100] * 3
    assert [
        classify(classifiers, range(3), photo, kd_tree) for photo in test.descriptors
    ] == test.labels.tolist()


def test_importance_on_the_nearest_neighbour_graph_and_equation_3():
    # 0 -> 1, 1 -> 0 and 3 -> 1, as in the trainer's PageRank test.
    points = on_a_line(0, 1, 3)
    importance = descriptor_graph.importance(points, links=1)
    assert importance == pytest.approx([0.4635, 0.4865, 0.05], abs=1e-4)
    assert descriptor_graph.select(points, importance, 2).ravel().tolist() == [1, 0]
    ratios = descriptor_graph.importance_ratios(
        [np.array([0.75, 0.25]), np.ones(1)], np.array([0.5, 0.1, 0.4])
    )
    assert [ratio.tolist() for ratio in ratios] == [[1.5, 2.5], [2.5]]


def test_approximate_neighbours_are_nearly_the_exact_ones():
    points = np.random.default_rng(0).normal(size=(3000, 5)).astype(np.float32)
    exact = np.argsort(squared_distances(points[:200], points), axis=1)[:, :4]
    assert np.array_equal(Neighbours(points).query(points[:200], 4), exact)
    assert (Neighbours(points, exact_up_to=100).query(points[:200], 4) == exact).mean() > 0.95
    assert Neighbours(points[:2]).query(points[:1], 3).tolist() == [[0, 1, -1]]


def test_voting_and_pca():
    classifier = VotingClassifier([on_a_line(0, 1), on_a_line(10)])
    assert (classifier(on_a_line(2, 7, 8)), classifier(on_a_line(2, 3, 8))) == (1, 0)
    assert fit_reduction(clustered_photos(1))(clustered_photos(2)).descriptors[0].shape == (40, 56)


def test_bag_of_words():
    assert histogram(on_a_line(*[0.1] * 3, *[9] * 4), on_a_line(0, 5, 10)) == pytest.approx(
        [0.6, 0, 0.8]
    )
    train, test = clustered_photos(1), clustered_photos(2)
    bag = BagOfWords([train.pooled(place) for place in range(3)], train)
    assert (
        len(bag.words) == 3 * 32
        and [bag(photo) for photo in test.descriptors] == test.labels.tolist()
    )


def test_smoothed_f1_by_hand_and_its_gradient():
    # With a steep sigmoid, photo 1 goes to the wrong class: F1 is 2/3 for both.
    scores, labels = np.array([[1.0, 0], [0, 1], [0, 1]]), np.array([0, 0, 1])
    assert smoothed_f1(scores, labels, slope=100)[0] == pytest.approx(2 / 3)
    scores, labels = np.random.default_rng(0).random((6, 3)) / 5, np.arange(6) % 3
    numeric = approx_fprime(
        scores.ravel(), lambda flat: smoothed_f1(flat.reshape(6, 3), labels)[0], 1e-7
    )
    assert smoothed_f1(scores, labels)[1].ravel() == pytest.approx(numeric, abs=1e-5)


def test_learning_mends_what_the_means_get_wrong():
    features, labels = (
        np.float32([[1, 0], [1, 0], [0.72, 0.69], [0.6, 0.8]]),
        np.array([0, 0, 0, 1]),
    )
    weights = train_linear(features, labels, 2)
    assert features[2] @ features[3] > features[2] @ features[:3].mean(0) / np.linalg.norm(
        features[:3].mean(0)
    )
    assert (features @ weights[:-1] + weights[-1]).argmax(1).tolist() == labels.tolist()
