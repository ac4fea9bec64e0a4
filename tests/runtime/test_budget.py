"""The budget's rules, on made-up costs. Whether deadlines hold is for the benchmark to say."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from placeprint import Recognizer, deadline, plan
from placeprint.deadline import Costs
from placeprint.matcher import Matcher
from placeprint.plan import Pass, Source, Stages, plan_frame, plan_second_pass
from placeprint_trainer.settings import Settings
from placeprint_bench.town import photograph, place_name
from placeprint_export.exporting import export_model

COSTS = Stages(2e-7, 4e-6, 1.6e-3, 9e-4, 3e-4)
VGA = Source(640, 480, 1)


def test_with_time_enough_nothing_is_cut():
    assert plan_frame(VGA, 50, Settings(), COSTS, math.inf) == (640, 480, 16, (400, 3), ())
    assert plan_frame(Source(4000, 3000, 3), 50, Settings(), COSTS, 100).cut == ()
    assert plan_second_pass(400, 50, Settings(), COSTS, math.inf) == (1200, 16)


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        ((4000, 3000), (640, 480)),
        ((360, 270), (480, 360)),
        ((160, 120), (400, 300)),
        ((9000, 2), (640, 1)),
    ],
)
def test_working_size(size, expected):
    assert plan.working_size(*size, 640, 2.5) == expected


@given(st.floats(0, 8), st.floats(0, 8))
def test_less_time_never_buys_more_work_and_every_plan_fits(a, b):
    less, more = (plan_frame(VGA, 50, Settings(), COSTS, ms) for ms in sorted((a, b)))
    if less is not None:
        assert less.width <= more.width and less.first <= more.first and less.first.places >= 2
        assert COSTS.detect * less.width * less.height + plan.pass_ms(
            less.first, 0, 50, Settings(), COSTS
        ) < min(a, b)


def test_costs_follow_a_slow_spell_but_not_one_stall():
    costs = Costs()
    costs.learn("detect", 1.0, 1, True)
    costs.learn("detect", 500.0, 1, True)
    assert costs.per_unit["detect"] < 1.2
    for _ in range(30):
        costs.learn("detect", 3.0, 1, True)
    assert costs.per_unit["detect"] == pytest.approx(3, rel=0.05)
    costs.learn("detect", 0.1, 1, False)  # a stage that was stopped says nothing of its whole cost
    assert costs.per_unit["detect"] > 2.8


def test_a_budget_too_short_for_anything_does_nothing(recognizer):
    result = recognizer.recognize(photograph(0, 0), budget_ms=0.001)
    assert (result.place, result.reason, result.keypoints) == (None, "out_of_time", 0)
    assert result.cut == ["resolution", "keypoints", "places"] and result.timings_ms["detect"] == 0


def test_the_nearest_budget_wins(town_folder, tmp_path):
    path, frame = tmp_path / "hasty.places", photograph(0, 0)
    export_model(town_folder / "run", path, budget_ms=0.001)
    assert Recognizer(town_folder / "model.places").budget_ms == 100
    assert Recognizer(path).recognize(frame).reason == "out_of_time"
    assert Recognizer(path, budget_ms=math.inf).recognize(frame).reason == "matched"
    assert Recognizer(path, budget_ms=0).recognize(frame, budget_ms=math.inf).reason == "matched"


def with_time_for(monkeypatch, model, keypoints):
    """A recognizer that plans as if there were time for so many keypoints, and is never stopped."""
    recognizer = Recognizer(model, math.inf)
    monkeypatch.setattr(Costs, "learn", lambda *arguments: None)
    recognizer._pipeline._costs.per_unit = Stages(describe=1.0)._asdict()
    monkeypatch.setattr(
        deadline.Clock,
        "left_ms",
        lambda clock: 0 if clock.timings_ms["verify"] else keypoints * plan.HEADROOM,
    )
    return recognizer


def test_a_cut_frame_can_be_named_but_is_never_called_unknown(monkeypatch, model):
    recognizer = with_time_for(monkeypatch, model, 230)
    known, stranger = (recognizer.recognize(photograph(place, 1)) for place in (3, 100))
    assert (known.place, known.keypoints) == (place_name(3), 220)
    assert known.cut[:2] == ["resolution", "keypoints"]
    assert (stranger.place, stranger.reason) == (None, "out_of_time") and stranger.candidates


@pytest.mark.parametrize(
    ("verified", "scores", "named"),
    [(2, [1, 0.9, 0.1], True), (2, [1, 0.9, 0.8], False), (1, [1, 0.1, 0.1], False)],
)
def test_no_name_while_a_close_runner_up_is_unverified(
    monkeypatch, recognizer, verified, scores, named
):
    verify, shortlist = Matcher.verify, Matcher.shortlist
    monkeypatch.setattr(Matcher, "verify", lambda *arguments: verify(*arguments)[:verified])
    monkeypatch.setattr(Matcher, "shortlist", lambda *a: shortlist(*a)._replace(scores=scores))
    result = recognizer.recognize(photograph(3, 1))
    assert (result.reason, result.cut) == ("matched" if named else "out_of_time", ["places"])
    assert result.candidates[0].place == place_name(3)


def test_hopeless_budgets_do_not_spoil_what_was_learnt():
    costs = Costs()
    costs.learn("detect", 1.0, 1, True)
    for _ in range(1000):
        costs.doubt()
    assert 0 < costs.expected().detect < 0.1
    costs.learn("detect", 0.2, 1, False)
    assert costs.expected().detect == 1


def test_a_second_pass_shrinks_to_fit():
    steps = [plan_second_pass(400, 50, Settings(), COSTS, ms) for ms in (0.2, 3, 50)]
    assert steps[0] is None and Pass(400, 3) < steps[1] < steps[2]
