"""The decision alone, on made-up verdicts. The threshold is 6.5."""

import itertools

import pytest

from placeprint import _core


def verdict(place, matched, x=320, width=600, agreement=0.3, overlaid=0):
    return place, matched, x, width, agreement, overlaid


@pytest.fixture
def decide(recognizer):
    def decide(*verdicts, least=0.9, leads=None):
        """The same in whatever order the verdicts come."""
        leads = leads or [1.0] * len(verdicts)
        (decision,) = {
            (reason, tuple(places), clear)
            for order in itertools.permutations(verdicts)
            for reason, places, clear in [_core.decide(recognizer.model.core, order, leads, least)]
        }
        return decision

    return decide


def test_evidence_decides_against_the_threshold_and_the_rival(decide):
    assert decide(verdict(0, 3), verdict(1, 6.51))[:2] == ("matched", (1, 0))
    assert decide(verdict(0, 6.4), verdict(1, 2))[:2] == ("unknown", (0, 1))
    assert decide(verdict(0, 6.4), verdict(1, 2), least=0.5)[:2] == ("matched", (0, 1))
    assert decide(verdict(0, 40), verdict(1, 20))[:2] == ("ambiguous", (0, 1))
    assert decide(verdict(0, 40), verdict(1, 17))[:2] == ("matched", (0, 1))
    assert decide(verdict(0, 7), verdict(1, 6, agreement=0.1))[0] == "unknown"
    assert decide(verdict(0, 0), least=0)[0] == "unknown"


def test_a_tie_is_never_named(decide):
    assert decide(verdict(1, 40), verdict(0, 40), least=0)[:2] == ("ambiguous", (0, 1))


def test_of_two_side_by_side_the_more_central_is_named(decide):
    edge = verdict(0, 90, x=100, width=200)
    assert decide(edge, verdict(1, 30, x=340, width=240))[:2] == ("matched", (1, 0))
    assert decide(edge, verdict(1, 7, x=340, width=240))[:2] == ("matched", (0, 1))
    twins = verdict(1, 30, 340, 240), verdict(2, 29, 341, 240)
    assert decide(edge, *twins)[:2] == ("ambiguous", (1, 0, 2))


def test_doubt_about_one_place_does_not_hand_the_name_to_a_weaker_one(decide):
    doubted = verdict(0, 50, overlaid=1)
    assert decide(doubted, verdict(1, 15))[0] != "matched"
    assert decide(doubted, verdict(1, 15, agreement=0.9))[:2] == ("matched", (1, 0))


@pytest.mark.parametrize(
    ("verified", "leads", "clear"),
    [
        (2, [1, 0.9, 0.1], True),
        (2, [1, 0.9, 0.8], False),
        (1, [1, 0.1, 0.1], False),
        (2, [-1, -1, -1], False),
    ],
)
def test_nothing_is_clear_while_a_close_runner_up_is_unverified(decide, verified, leads, clear):
    verdicts = [verdict(0, 40), verdict(1, 2)][:verified]
    assert decide(*verdicts, leads=leads)[::2] == ("matched", clear)
