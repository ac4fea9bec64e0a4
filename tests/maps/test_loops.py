"""What a map answers, on synthetic streets and corridors."""

import math

import cv2
import numpy as np
import pytest

from placeprint import Map, OptionError, _core
from placeprint_bench.drawn.corridor import FOCAL, Corridor, with_rim
from placeprint_bench.films import swaying
from placeprint_bench.town import facade
from support import grey


def new_map(**options):
    return Map(None, math.inf, **options)


def mapped(frames, **options):
    site = new_map(**options)
    assert [site.add(frame) for frame in frames] == list(range(len(frames)))
    return site


def loops_of(site, frames, **options):
    """For each frame with a loop, the frame that its keyframe was made of."""
    seen = [site.see(frame, n / 2, **options) for n, frame in enumerate(frames)]
    made = {own.keyframe: n for n, own in enumerate(seen)}
    return {n: made.get(s.loop.keyframe, s.loop.keyframe) for n, s in enumerate(seen) if s.loop}


def off(loops, lap):
    return [min((n - k) % lap, (k - n) % lap) for n, k in loops.items()]


def test_the_second_lap_closes_loops_and_adds_little(street):
    site = new_map()
    loops = loops_of(site, street(0) + street(1))
    assert min(loops) >= 35 and all(n - k > 30 for n, k in loops.items())
    assert set(range(40, 80)) <= set(loops) and max(off(loops, 40)) <= 5
    assert 20 <= len(site.keyframes) <= 60


def test_keyframes_that_overlap_are_no_rivals_and_nor_is_a_second_lap(street):
    site = mapped(street(0) + street(0))
    loops = [site.query(frame) for frame in street(1)]
    assert all(loop.confidence >= 0.9 for loop in loops)
    assert max(off({n: loop.keyframe for n, loop in enumerate(loops)}, 40)) <= 1
    assert site.query(street(1)[20], before=10) is None
    assert not [n for n in range(8) if site.query(grey(facade(60 + n)))]


def test_a_camera_that_stands_adds_one_keyframe_and_finds_no_loop(street):
    for view in street(0)[0], np.full((240, 320), 90, np.uint8):
        site = new_map()
        seen = [site.see(frame, 2 * n) for n, frame in enumerate(swaying(view, 12, 0))]
        assert not any(own.loop for own in seen) and site.keyframes == ([0] if view.std() else [])


def test_the_last_moments_end_when_the_camera_has_been_away(street):
    site, frames = new_map(), street(0)
    assert site.see(frames[0], 0).keyframe == 0
    away = [site.see(frames[20], n, add=False).loop for n in range(1, 8)]
    assert not any(away) and site.see(frames[0], 8).loop.keyframe == 0


def test_the_points_pair_up_in_each_frame_s_own_pixels():
    scene = cv2.resize(grey(facade(3)), (1600, 1200))
    loop = mapped([scene]).query(np.ascontiguousarray(scene[100::2, 200::2]))
    errors = np.hypot(*(2 * loop.points + (200, 100) - loop.keyframe_points).T)
    assert len(errors) > 100 and np.median(errors) < 3


def test_the_points_give_the_camera_s_motion():
    corridor, turn, step = Corridor(0, clutter=1.5), 0.1, np.array([0.3, 0.5])
    first, second = (
        corridor.view((9, -2) + n * step, np.pi / 2 + n * turn, 0, (640, 480)).astype(np.uint8)
        for n in (0, 1)
    )
    loop = mapped([first]).query(second)
    camera = np.array([[FOCAL * 640, 0, 319.5], [0, FOCAL * 640, 239.5], [0, 0, 1]])
    pairs = loop.keyframe_points, loop.points, camera
    essential, inliers = cv2.findEssentialMat(*pairs, cv2.USAC_MAGSAC, 0.999, 3)
    count, rotation, shift, _ = cv2.recoverPose(essential, *pairs, mask=inliers)
    assert count > 50 and cv2.Rodrigues(rotation)[0].ravel() == pytest.approx(
        [0, turn, 0], abs=0.04
    )
    assert -(rotation.T @ shift)[::2, 0] @ step > 0.97 * np.hypot(*step)


def test_corridors_that_look_alike_close_no_false_loop():
    corridor = Corridor(7, clutter=0.4)
    laps = [frame for lap in (0, 1) for frame, _ in corridor.walk(70, lap, (160, 120))]
    loops = loops_of(new_map(), laps)
    assert len(loops) > 45 and max(off(loops, 70)) <= 6 and min(loops) > 64


def test_a_rim_and_a_clock_are_learned_and_ignored(street, tmp_path):
    first, second = ([with_rim(f, n) for n, f in enumerate(street(lap))] for lap in (0, 1))
    site = Map(tmp_path / "site.map", math.inf)
    assert min(loops_of(site, first), default=40) >= 35
    again = Map(tmp_path / "site.map", math.inf)
    loops = [again.query(frame) for frame in second]
    x, y = np.vstack([loop.points for loop in loops]).T
    assert np.hypot((x / 320 - 0.5) / 0.45, (y / 240 - 0.5) / 0.6).max() < 1.02
    assert not any(again.query(with_rim(grey(facade(n))[::2, ::2], 9)) for n in range(60, 66))


def test_nothing_is_hidden_from_a_clear_camera_nor_from_one_that_stands(street):
    passers = [street(0)[0].copy() for _ in range(20)]
    for frame, other in zip(passers, street(1)[20:], strict=True):
        frame[60:180, 80:240] = other[60:180, 80:240]
    for frames in [grey(facade(n)) for n in range(24)], passers:
        overlay = _core.Overlay()
        for frame in frames:
            overlay.learn(frame[:330])  # above the shop signs, which all lie at one height
        assert overlay.mask().sum() < 0.1 * 64 * 33


def test_a_named_keyframe_answers_as_a_place(street):
    site, first, second = new_map(), street(0), street(1)
    site.name(site.see(first[0], 0).keyframe, "dock ö", {"floor": 2})
    seen = site.see(second[0], 0.5)
    assert (seen.place, seen.info, seen.loop) == ("dock ö", {"floor": 2}, None)
    assert site.query(second[1]).place == "dock ö" and site.names == {0: "dock ö"}
    assert site.see(second[20], 1).place is None
    site.name(0, None)
    assert site.query(second[0]).place is None and site.names == {}


def test_past_the_limit_the_most_redundant_go(street):
    frames, site = street(0), new_map(max_keyframes=14)
    site.name(site.add(frames[0]), "dock")
    for frame in [frames[0]] * 5 + frames:
        last = site.add(frame)
    assert len(site.keyframes) == 14 and {0, last} <= set(site.keyframes)
    assert not set(range(1, 7)) & set(site.keyframes)
    assert all(site.query(frame) for frame in street(1))


def test_with_no_time_nothing_is_found_and_a_tiny_frame_is_harmless(street):
    site = mapped([*street(0)[:3], np.zeros((1, 1), np.uint8), np.zeros((2, 900, 3), np.uint8)])
    site.budget_ms = 0
    seen = site.see(street(1)[1], 0)
    assert (seen.loop, seen.keyframe) == (None, None)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda site: Map(3), "path"),
        (lambda site: Map(max_keyframes=0), "limit"),
        (lambda site: Map(budget_ms=-1), "budget"),
        (lambda site: site.see(facade(0), math.nan), "time"),
        (lambda site: site.name(1, "dock"), "no keyframe of that number"),
        (lambda site: site.name(None, "dock"), "its number"),
        (lambda site: site.name(0, "a\0b"), "one line"),
        (lambda site: site.name(0, "dock", {"a": {1}}), "info"),
    ],
)
def test_wrong_use_is_named(call, cause):
    with pytest.raises(OptionError, match=cause):
        call(mapped([facade(0)]))
