"""Stops along a path: made from a video, and weighed by where the camera just was."""

import numpy as np
import pytest

from placeprint import Candidate, ImageError, Result, Watcher
from placeprint.tables import read_table
from placeprint_bench.drawn.corridor import with_rim
from placeprint_bench.films import swaying
from placeprint_bench.town import facade
from placeprint_trainer.photos.route import route_order, write_stops
from support import grey, load, train_model, write_places, write_video

STREET = np.hstack([facade(n)[::2, ::2] for n in range(30, 38)])
STOPS = [f"stop-00{n}" for n in range(1, 5)]


def view(step):
    return STREET[:, 55 * step : 55 * step + 320]


@pytest.fixture(scope="module")
def walker(tmp_path_factory):
    """Trained on twenty seconds of walking, with a long rest in the middle."""
    folder = tmp_path_factory.mktemp("route")
    steps = [*range(15), *[15] * 30, *range(16, 40)]
    train_model(write_video(folder / "walk.avi", [view(s) for s in steps], 2), folder, route=True)
    return load(folder)


def test_stops_are_in_the_order_of_their_names():
    names = ["stop-10", "Stop-3", "stop-2", "gate", "stop-2b"]
    assert [names[n] for n in route_order(names)] == [
        "gate",
        "stop-2",
        "stop-2b",
        "Stop-3",
        "stop-10",
    ]


def test_a_video_becomes_stops_that_are_found_on_the_way_back(walker):
    assert walker.places == STOPS and walker.info(STOPS[2])["seconds"] > 20
    assert walker.model.core.twins() == []
    watcher = Watcher(walker)
    seen = [watcher.see(view(step), (35 - step) / 5).place for step in (34, 24, 14, 4)]
    assert seen == STOPS[::-1]


def test_a_walk_that_comes_back_closes_its_route_and_may_branch(tmp_path):
    ring = np.hstack([STREET[:, :2200], STREET[:, :320]])
    lane = np.hstack([facade(n)[::2, ::2] for n in range(70, 73)])
    frames = [ring[:, 55 * (n % 40) :][:, :320] for n in range(60)]
    frames += [lane[:, 55 * n :][:, :320] for n in range(10)]
    write_stops(write_video(tmp_path / "walk.avi", frames, 2), tmp_path / "stops")
    tomls = sorted(tmp_path.glob("stops/*/place.toml"))
    assert [read_table(path).get("leads_to") for path in tomls] == [
        ["stop-002", "stop-004"],
        ["stop-003", "stop-005"],
        None,
        [],
        None,
    ]


def test_a_route_follows_leads_to_and_ignores_a_rim(tmp_path):
    def rimmed(step):
        return with_rim(grey(view(step)), step)

    photos = tmp_path / "photos"
    pictures = [np.dstack([rimmed(step)] * 3) for step in range(0, 40, 3)]
    write_places(photos, {stop: pictures[3 * n :][:3] for n, stop in enumerate(STOPS)})
    (photos / STOPS[0] / "place.toml").write_text('leads_to = ["stop-4"]')
    with pytest.raises(ImageError, match='stop-001: leads to "stop-4", which is no stop'):
        train_model(photos, tmp_path, route=True)
    (photos / STOPS[0] / "place.toml").write_text(f'leads_to = "{STOPS[3]}"')
    train_model(photos, tmp_path, route=True)
    walker = load(tmp_path)
    assert (shown(walker, "Addcc"), shown(walker, "Abb")) == ("addcc", "a..")
    watcher = Watcher(walker)
    seen = [watcher.see(rimmed(step), step).result for step in range(1, 34, 2)][9:]
    x, y = np.vstack([result.inlier_points for result in seen]).T
    on_rim = np.abs(np.hypot((x / 320 - 0.5) / 0.45, (y / 240 - 0.5) / 0.6) - 1.03) < 0.05
    assert sum(result.place is not None for result in seen) >= 6 and on_rim.mean() < 0.02


def test_a_video_that_stands_still_is_refused(tmp_path):
    with pytest.raises(ImageError, match="only one stop"):
        write_stops(write_video(tmp_path / "still.avi", [view(0)] * 30, 2), tmp_path / "stops")
    assert [path.name for path in tmp_path.iterdir()] == ["still.avi"]


def shown(walker, frames):
    """Two frames a second. A to D name a stop, a to d are too weak to, and a dot shows none."""
    watcher, signs = Watcher(walker, hold=0), ""
    for number, sign in enumerate(frames):
        stop = STOPS["abcd".index(sign.lower())] if sign != "." else None
        weak = [Candidate(stop, 5.2)] if stop else []
        result = Result(stop, "matched", 1) if sign.isupper() else Result(None, "unknown", 0, weak)
        place = watcher.update(result, number / 2).place
        signs += "abcd"[STOPS.index(place)] if place else "."
    return signs


@pytest.mark.parametrize(
    ("frames", "expected"),
    [
        ("Aabbccdd", "aabbccdd"),
        ("Cbbaa", "cbbaa"),
        ("Bbbbbbbb", "bbbbbbbb"),
        ("Add", "a.."),
        ("A..............bbBc", "a................bc"),
        ("b" * 120, "." * 120),
        ("A" + "a" * 120, "a" * 41 + "." * 80),
    ],
)
def test_weak_frames_count_only_near_where_it_just_was(walker, frames, expected):
    assert shown(walker, frames) == expected


def test_a_barely_named_stop_far_off_waits_for_a_second_frame(walker):
    watcher, far = Watcher(walker), Result(STOPS[3], "matched", 0.91, outline=[(0, 0)] * 4)
    watcher.update(Result(STOPS[0], "matched", 1), 0)
    first, second = watcher.update(far, 0.5), watcher.update(far, 1)
    assert (first.place, first.steady.outline, second.place) == (STOPS[0], None, STOPS[3])


@pytest.mark.parametrize(("confidence", "held"), [(0.91, None), (0.99, STOPS[0])])
def test_a_lone_weak_name_is_not_held_against_the_next_frame(walker, confidence, held):
    watcher = Watcher(walker)
    watcher.update(Result(STOPS[0], "matched", confidence), 0)
    assert watcher.update(Result(None, "unknown", 0, [Candidate(STOPS[2], 2)]), 0.5).place == held


def test_a_caller_who_asks_for_more_gets_no_help_from_the_route(walker, monkeypatch):
    monkeypatch.setattr(walker, "min_confidence", 0.99)
    watcher, likely = Watcher(walker, hold=0), [Candidate(STOPS[1], 12)]
    assert watcher.update(Result(STOPS[0], "matched", 0.999), 0).place == STOPS[0]
    later = (watcher.update(Result(None, "unknown", 0.97, likely), n / 2) for n in range(1, 9))
    assert {seen.place for seen in later} == {None}


def test_lucky_frames_do_not_keep_a_look_alike_on_the_route(walker):
    watcher = Watcher(walker, hold=0)
    watcher.update(Result(STOPS[0], "matched", 1), 0)
    weak = Result(None, "unknown", 0.7, [Candidate(STOPS[0], 3.3)])
    frames = (weak if n % 50 else Result(STOPS[0], "matched", 0.92) for n in range(1, 300))
    names = [watcher.update(result, n / 10).place for n, result in enumerate(frames, 1)]
    assert names[100] == STOPS[0] and set(names[220:]) == {None}


def test_a_tie_names_no_stop(walker):
    watcher = Watcher(walker, hold=0)
    watcher.update(Result(STOPS[0], "matched", 1), 0)
    tie = Result(None, "ambiguous", 0.55, [Candidate(STOPS[1], 2.4), Candidate(STOPS[3], 1.9)])
    assert {watcher.update(tie, n / 2).place for n in range(1, 5)} == {None}


@pytest.mark.parametrize("stop", range(4))
def test_a_stranger_after_a_stop_is_not_taken_for_it(walker, stop):
    for number in range(6):
        watcher, stranger = Watcher(walker, hold=0), facade(60 + number)[::2, ::2]
        assert watcher.see(view(10 * stop + 4), 0).place == STOPS[stop]
        film = enumerate(swaying(stranger, 6, number), 1)
        assert {watcher.see(frame, n / 4).place for n, frame in film} == {None}
