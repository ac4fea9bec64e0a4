"""The budget's rules, on a made-up clock. Whether deadlines hold is for the benchmark to say."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from placeprint import Recognizer, _core
from placeprint.pictures.frames import as_frame
from placeprint_bench.town import photograph, place_name
from placeprint_export.exporting import export_model
from support import grey

KNOWN, STRANGER = (as_frame(grey(photograph(place, 1)), 640) for place in (3, 100))


class Device:
    """A session on a clock that ticks whenever it is read, and can stall at one reading."""

    def __init__(self, recognizer, stall_at=None):
        self.now, self.readings, self.tick = 0.0, 0, 0.02
        self.stall_at, self.stall_ms = stall_at, 200
        self.session = _core.Session(recognizer.model.core, clock=self.read)

    def read(self):
        self.readings += 1
        self.now += self.tick + (self.stall_ms if self.readings == self.stall_at else 0)
        return self.now

    def ask(self, frame, budget_ms=30):
        """The place, the reason, what was cut, and the timings."""
        place, reason, _, _, _, timings, cut, *_ = self.session.recognize(*frame, budget_ms, 0.9)
        return place, reason, cut, timings

    def readings_of(self, frame):
        before = self.readings
        assert not self.ask(frame, 1e6)[2]
        return self.readings - before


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
    assert _core.working_size(*size, 640, 2.5) == expected


@given(st.floats(0.01, 30), st.floats(0.01, 30), st.integers(0, 7), st.floats(0.3, 3))
def test_less_time_never_buys_more_work(recognizer, a, b, rung, slowness):
    costs = [slowness * ms for ms in (1e-7, 4e-6, 8e-4, 4e-4, 5e-4)]
    less, more = (_core.plan(recognizer.model.core, rung, costs, ms) for ms in sorted((a, b)))
    assert less is None or all(own <= other for own, other in zip(less, more, strict=True))


def test_more_time_never_names_fewer_frames(recognizer):
    frames = [as_frame(grey(photograph(place, shot)), 640) for place in range(6) for shot in (2, 3)]
    device, counts = Device(recognizer), []
    whole = device.tick * device.readings_of(KNOWN)
    for budget in whole * 2.0 ** np.arange(-1, 4):
        answers = [device.ask(frame, budget)[0] for frame in frames * 2][len(frames) :]
        assert all(place in (-1, number // 2) for number, place in enumerate(answers))
        counts.append(sum(place >= 0 for place in answers))
    assert counts == sorted(counts) and counts[0] < counts[-1] == len(frames)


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


def test_a_deadline_in_the_middle_of_any_stage_ends_the_frame_there(recognizer):
    device, stalled = Device(recognizer), set()
    for offset in range(2, device.readings_of(STRANGER) - 3, 7):
        device.stall_at, device.stall_ms = device.readings + offset, 2e6
        place, reason, cut, timings = device.ask(STRANGER, 1e6)
        assert place == -1 and device.readings - device.stall_at <= 7
        assert reason == "out_of_time" and "keypoints" in cut
        stalled |= {stage for stage, ms in timings.items() if ms > 1e6}
    assert stalled >= {"shrink", "detect", "describe", "shortlist", "verify"}
    assert device.ask(KNOWN, 1e6)[:3] == (3, "matched", [])


def test_a_cut_frame_can_be_named_but_is_never_called_unknown(recognizer):
    device, answers = Device(recognizer), set()
    whole = device.tick * device.readings_of(KNOWN)
    for budget in np.linspace(1.2, 0.1, 23) * whole:
        for _ in range(4):
            known, stranger = device.ask(KNOWN, budget), device.ask(STRANGER, budget)
            assert stranger[:2] == (-1, "out_of_time")
            assert max(known[3]["total"], stranger[3]["total"]) <= budget + 5 * device.tick
            answers.add((*known[:2], bool(known[2])))
    assert {(3, "matched", True), (-1, "out_of_time", True)} <= answers
    assert answers <= {(3, "matched", True), (3, "matched", False), (-1, "out_of_time", True)}


def test_it_names_again_soon_after_a_stall_at_any_moment(recognizer):
    device = Device(recognizer)
    for stall_at in range(1, device.readings + device.readings_of(KNOWN), 2):
        device = Device(recognizer, stall_at)
        answers = (device.ask(KNOWN)[:3] for _ in range(20))
        assert any(a == (3, "matched", []) and device.readings > stall_at for a in answers)


def test_it_recovers_from_a_slow_spell_and_from_hopeless_budgets(recognizer):
    device = Device(recognizer)
    device.tick = 20
    assert [device.ask(KNOWN)[1] for _ in range(60)] == ["out_of_time"] * 60
    device.tick = 0.02
    assert (3, "matched", []) in [device.ask(KNOWN)[:3] for _ in range(20)]
    assert {device.ask(KNOWN, 0)[1] for _ in range(200)} == {"out_of_time"}
    assert device.ask(KNOWN)[:3] == (3, "matched", [])


def test_an_error_in_the_clock_reaches_the_caller(recognizer):
    device = Device(recognizer)
    device.tick = None
    with pytest.raises(TypeError):
        device.ask(KNOWN)
    device.tick = 0.02
    assert recognizer.places[device.ask(KNOWN, math.inf)[0]] == place_name(3)
