import numpy as np
import pytest

from placeprint.decision import Verdict, decide, read_curve
from placeprint_trainer.settings import Settings
from placeprint.shortlist import Shortlist, rank_places


def verdict(place, evidence, x=320, width=600):
    left, right = x - width / 2, x + width / 2
    return Verdict(
        place,
        evidence,
        (x, 240),
        (width / 3.5, 100),
        (left, 40, right, 40, right, 440, left, 440),
        b"",
    )


def answer(*verdicts, least=0.9):
    shortlist = Shortlist([v.place for v in verdicts], [1.0] * len(verdicts))
    decision = decide(list(verdicts), shortlist, (640, 480), Settings(), least)
    return decision.reason, [v.place for v in decision.ranking]


def test_evidence_decides_against_the_threshold_and_the_rival():
    assert answer(verdict(0, 3), verdict(1, 6.01)) == ("matched", [1, 0])
    assert answer(verdict(0, 5.9), verdict(1, 2)) == ("unknown", [0, 1])
    assert answer(verdict(0, 5.9), verdict(1, 2), least=0.5) == ("matched", [0, 1])
    assert answer(verdict(0, 40), verdict(1, 32)) == ("ambiguous", [0, 1])
    assert answer(verdict(0, 40), verdict(1, 20)) == ("matched", [0, 1])
    assert answer(verdict(0, 6.5), verdict(1, 5.5))[0] == "unknown"
    assert answer(verdict(0, 0), least=0)[0] == "unknown"


def test_level_places_keep_the_shortlist_s_order():
    assert answer(verdict(0, 36), verdict(1, 40)) == ("ambiguous", [0, 1])
    assert answer(verdict(0, 40), verdict(1, 40), least=0)[0] == "ambiguous"


def test_of_two_side_by_side_the_more_central_is_named():
    edge = verdict(0, 90, x=100, width=200)
    assert answer(edge, verdict(1, 30, x=340, width=240)) == ("matched", [1, 0])
    assert answer(edge, verdict(1, 7, x=340, width=240)) == ("matched", [0, 1])
    assert answer(edge, verdict(1, 30, 340, 240), verdict(2, 29, 341, 240)) == (
        "ambiguous",
        [1, 0, 2],
    )


def test_curves_join_their_points():
    assert [read_curve(((1, 0.2), (3, 1.0)), x) for x in (0, 2, 9)] == pytest.approx([0.2, 0.6, 1])


@pytest.mark.parametrize("count", [3, 500])
def test_ranking_breaks_ties_by_index(count):
    scores = np.random.default_rng(0).integers(-4, 4, count) / 8
    assert rank_places(scores, 17).places == np.argsort(-scores, kind="stable")[:17].tolist()
