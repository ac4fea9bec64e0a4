"""The decision alone, on made-up candidates, and how the engine takes a model's scorer."""

import itertools
import math

import numpy as np
import pytest
from safetensors.numpy import load

from placeprint import ModelError, _core
from placeprint.model import Model
from placeprint_export.onnx_trees import pack_trees
from placeprint_trainer.run.model_file import encode_model
from placeprint_trainer.shortlist.ensemble import Ensemble, Tree

NAMES = [*_core.MEASUREMENTS]


def stump(feature, threshold, low, high):
    nodes = np.array([[feature, 1000 * threshold, 1, 2], [0, 0, 1, 1], [0, 0, 2, 2]], np.int32)
    return Tree(nodes, np.array([[1, 0, 256 * low], [2, 0, 256 * high]], np.int32))


def with_scorer(model, trees, doc, missing=(), **changes):
    scorer = np.frombuffer(pack_trees(Ensemble(trees, 1), 2, missing, doc), np.uint8)
    return Model(encode_model(model.manifest | changes, load(model.data) | {"scorer": scorer}))


@pytest.fixture
def decide(recognizer):
    """With a scorer whose log-odds are the evidence less 5, in whole numbers."""
    trees = [stump(0, 0, -5, -4), *(stump(0, level, 0, 1) for level in range(1, 16))]

    def decide(*candidates, least=0.9, twins=()):
        """The same in whatever order the candidates come."""
        model = with_scorer(recognizer.model, trees, "evidence", twins=twins)
        (decision,) = {
            (reason, tuple(places), confidence)
            for order in itertools.permutations(candidates)
            for reason, places, confidence in [_core.decide(model.core, order, least)]
        }
        return decision

    return decide


def candidate(place, log_odds, x=320, width=600):
    return place, log_odds + 5, x, width


def test_a_place_is_named_from_the_least_confidence(decide):
    expected = "matched", (1, 0), pytest.approx(math.exp(3) / (1 + math.exp(3) + math.exp(-4)))
    assert decide(candidate(0, -4), candidate(1, 3)) == expected
    assert decide(candidate(0, 2), candidate(1, -4))[:2] == ("unknown", (0, 1))
    assert decide(candidate(0, 2), candidate(1, -4), least=0.5)[:2] == ("matched", (0, 1))
    assert decide(candidate(0, -5), least=0)[0] == "unknown"


def test_rivals_share_one_probability(decide):
    reason, _, confidence = decide(candidate(0, 9), candidate(1, 8))
    assert (reason, confidence) == ("ambiguous", pytest.approx(1 / (1 + math.exp(-1)), abs=1e-3))
    assert decide(candidate(0, 3), candidate(1, 1))[:2] == ("unknown", (0, 1))
    assert decide(candidate(0, 9), candidate(1, 3))[:2] == ("matched", (0, 1))


def test_a_tie_is_never_named(decide):
    assert decide(candidate(1, 9), candidate(0, 9), least=0)[:2] == ("ambiguous", (0, 1))


def test_a_place_is_not_named_against_its_twin(decide):
    pair = candidate(0, 9), candidate(1, -3)
    assert decide(*pair, twins=[[0, 1]])[2] <= 0.5 < decide(*pair, twins=[[0, 2]])[2]


def test_of_two_side_by_side_the_more_central_is_named(decide):
    edge = candidate(0, 10, x=100, width=200)
    assert decide(edge, candidate(1, 4, x=340, width=240))[:2] == ("matched", (1, 0))
    assert decide(edge, candidate(1, 1, x=340, width=240))[:2] == ("matched", (0, 1))
    copies = candidate(1, 6, 340, 240), candidate(2, 5, 341, 240)
    assert decide(edge, *copies)[:2] == ("ambiguous", (1, 0, 2))


def test_a_scorer_asks_by_name_and_what_the_engine_lacks_is_missing(recognizer):
    trees = [stump(0, 1, 0, 1), stump(1, 1, 0, 2)]
    rows = np.zeros((3, len(NAMES)), np.float32)
    rows[:, NAMES.index("inliers")] = 1, 1.5, np.nan
    for missing, expected in ([1, 0, 0] * 2, [0, 2, 0]), ([0, 0, 0] * 2, [1, 3, 3]):
        model = with_scorer(recognizer.model, trees, "of_a_later_release inliers", missing)
        assert _core.log_odds(model.core, rows).tolist() == expected
    with pytest.raises(ModelError, match="does not name"):
        with_scorer(recognizer.model, trees, "inliers")


def test_a_model_with_no_scorer_gets_the_engine_s(recognizer):
    arrays = load(recognizer.model.data)
    assert arrays.pop("scorer").tobytes() == _core.SCORER
    bare = Model(encode_model(recognizer.model.manifest, arrays))
    rows = np.random.default_rng(0).lognormal(0, 2, (50, len(NAMES))).astype(np.float32)
    own, given = (_core.log_odds(model.core, rows) for model in (recognizer.model, bare))
    assert own.tolist() == given.tolist() and own.std() > 1


@pytest.mark.parametrize("name", [name for name in NAMES if _core.MEASUREMENTS[name]])
def test_the_scorer_follows_each_measurement_s_trend(recognizer, name):
    rows = np.random.default_rng(0).lognormal(-1, 2, (300, len(NAMES))).astype(np.float32)
    before = _core.log_odds(recognizer.model.core, rows)
    rows[:, NAMES.index(name)] *= 3
    change = _core.log_odds(recognizer.model.core, rows) - before
    assert (change * _core.MEASUREMENTS[name] >= 0).all()


def test_a_score_reaches_the_threshold_just_where_a_place_is_named(recognizer, town_folder):
    threshold = recognizer.model.manifest["settings"]["threshold"]
    for path in sorted(town_folder.glob("[tu][en]*/**/*.jpg")):
        result = recognizer.recognize(path)
        odds = result.confidence / (1 - result.confidence)
        assert result.candidates[0].score == pytest.approx(threshold * math.sqrt(odds / 9))
        assert (result.candidates[0].score >= threshold) == (result.place is not None)
