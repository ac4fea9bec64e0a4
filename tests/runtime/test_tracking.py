"""Following places through films whose true corners are known."""

import math

import cv2
import numpy as np
import pytest

from placeprint import OptionError, Recognizer, Result, Watcher
from placeprint_bench.films import hand_held, pasted
from placeprint_bench.town import facade, photograph
from placeprint_bench.tracking import corner_error
from placeprint_trainer.views.textures import texture
from support import (
    ROOT,
    assert_refused,
    cli,
    json_lines,
    load,
    train_model,
    write_places,
    write_video,
)

GROUND = cv2.GaussianBlur(photograph(77, 0), (0, 0), 2)
LEFT = np.array([[20, 130], [350, 120], [345, 370], [25, 360]], float)
RIGHT = np.array([[380, 150], [630, 155], [625, 340], [385, 335]], float)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pictures")
    train_model(write_places(folder / "train", {str(n): facade(n) for n in range(3)}), folder)
    return folder


@pytest.fixture(scope="module")
def film():
    return list(hand_held(facade(0), GROUND, 40, seed=1))


def watched(recognizer, frames, rate=30, hold=2):
    watcher = Watcher(recognizer, hold)
    return [watcher.see(frame, number / rate) for number, frame in enumerate(frames)]


def test_a_film_is_tracked_to_below_a_pixel(folder, film):
    seen = watched(load(folder), (frame for frame, _ in film))
    errors = [
        corner_error(s.result.outline, truth) for s, (_, truth) in zip(seen, film, strict=True)
    ]
    assert max(errors) < 1.5 and np.median(errors) < 0.5
    assert sum(s.tracked for s in seen) >= 0.7 * len(seen)
    assert all(s.result.confidence >= 0.9 and s.result.inliers > 8 for s in seen)
    assert [s.changed for s in seen] == [True] + [False] * (len(seen) - 1)


def test_a_track_does_not_drift(folder, film):
    there_and_back = (film + film[::-1]) * 4
    seen = watched(load(folder), (frame for frame, _ in there_and_back))
    assert corner_error(seen[-1].result.outline, film[0][1]) < 0.5


def test_a_single_frame_is_refined(folder, film):
    recognizer = load(folder)
    errors = [corner_error(recognizer.recognize(f).outline, truth) for f, truth in film[::4]]
    assert np.median(errors) < 0.7


@pytest.mark.parametrize(("after", "name"), [(facade(1), "1"), (facade(50), None), (None, None)])
def test_it_lets_go_of_what_is_swapped_or_gone(folder, after, name):
    later = GROUND if after is None else pasted(after, LEFT, GROUND)
    seen = watched(load(folder), [pasted(facade(0), LEFT, GROUND)] * 3 + [later] * 2)
    assert [s.result.place for s in seen] == ["0"] * 3 + [name] * 2
    assert seen[-1].place == (name or "0")
    assert (seen[-1].steady.outline is None) == (name is None)


def test_two_places_are_both_reported_and_tracked(folder):
    """The smaller is not clear, so it earns its name only when the frame is searched again."""
    frames = [
        pasted(facade(2), RIGHT - (step, 0), pasted(facade(1), np.add(LEFT, (0, step)), GROUND))
        for step in range(15)
    ]
    seen = watched(load(folder), frames)[-1]
    single = load(folder).recognize(frames[-1])
    assert seen.tracked
    for result in seen.result, single:
        assert [match.place for match in result.matches] == ["1", "2"] and result.place == "1"
        assert corner_error(result.matches[0].outline, np.add(LEFT, (0, 14))) < 1.5
        assert corner_error(result.matches[1].outline, RIGHT - (14, 0)) < 1.5


def noisy(picture, count, level):
    rng, clean = np.random.default_rng(0), pasted(picture, LEFT, GROUND)[:, :, 1]
    for _ in range(count):
        yield (0.2 * clean + 90 + rng.normal(0, level, clean.shape)).clip(0, 255).astype(np.uint8)


def test_weak_frames_add_up_but_a_stranger_s_do_not(folder):
    recognizer = load(folder)
    frames = list(noisy(facade(0), 16, 70))
    singles = [recognizer.recognize(frame).place for frame in frames]
    seen = watched(recognizer, frames, hold=0)
    # Such frames take a quarter of a second to earn the name.
    assert {s.place for s in seen[8:]} == {"0"} and {*singles[8:]} == {"0", None}
    for strange in noisy(facade(51), 30, 72), noisy(facade(52), 30, 3):
        assert {s.place for s in watched(recognizer, strange, rate=15)} == {None}


def test_narrowing_ends_a_track_and_its_hold(folder, film):
    recognizer = load(folder)
    watcher = Watcher(recognizer)
    assert watcher.see(film[0][0], 0).place == "0"
    recognizer.narrow(["1"])
    assert watcher.see(film[1][0], 0.03).place is None


def test_a_place_taught_meanwhile_is_tracked(folder, tmp_path):
    recognizer = Recognizer(folder / "model.places", math.inf, taught=tmp_path / "own")
    corners, picture = LEFT * (1.7, 1.7) - (0, 170), texture(np.random.default_rng(0), 640, 480)
    watcher, frame = Watcher(recognizer), pasted(picture, corners, GROUND[:, :, 1].copy())
    assert watcher.see(frame, 0).place is None
    recognizer.teach("new", picture)
    first, second = watcher.see(frame, 0.03), watcher.see(frame, 0.06)
    assert first.changed and second.tracked and second.result.photo == "#1"
    assert corner_error(second.result.outline, corners) < 1.5


def test_with_no_time_nothing_is_tracked(folder, film):
    recognizer = load(folder)
    watcher = Watcher(recognizer)
    watcher.see(film[0][0], 0)
    recognizer.budget_ms = 0
    seen = watcher.see(film[1][0], 0.03)
    assert (seen.place, seen.result.reason, seen.steady.outline) == ("0", "out_of_time", None)


def test_a_model_of_format_1_is_tracked():
    fixtures = ROOT / "tests/fixtures/format-1"
    recognizer = Recognizer(fixtures / "synthetic.places", math.inf)
    path = next(p for p in sorted(fixtures.rglob("*.*g")) if recognizer.recognize(p).place)
    picture = cv2.imread(str(path))
    first, second = watched(recognizer, [picture, np.roll(picture, 3, 1)])
    assert second.tracked and second.result.photo is None
    assert corner_error(second.result.outline, np.add(first.result.outline, (3, 0))) < 1.5


def test_bad_times_and_names_are_refused(folder, film):
    watcher = Watcher(load(folder))
    with pytest.raises(OptionError, match="time is nan"):
        watcher.see(film[0][0], math.nan)
    with pytest.raises(OptionError, match="elsewhere"):
        watcher.update(Result("elsewhere", "matched"), 0)


def test_bench_sets_tracking_beside_opencv_s(folder, film, tmp_path):
    video = write_video(tmp_path / "film.mp4", [frame for frame, _ in film[:8]], 30)
    truths = [corners.ravel() + 0.5 for _, corners in film[:8]]
    np.savetxt(tmp_path / "corners.csv", truths, delimiter=",", header="x0,y0")
    command = "bench", folder / "model.places", video, "--budget-ms", "inf"
    options = "--peers", folder / "train", "--corners", tmp_path / "corners.csv", "--json"
    (figures,) = json_lines(cli(*command, *options))
    (peer,) = figures["peers"].values()
    assert figures["within_2px"] == 1 and peer["median_error_px"] < 3
    assert peer["ratio"] == peer["tracked_ms"] / figures["tracked_ms"]
    assert_refused(cli(*command), "--peers", status=2)
