import json
import queue
import sys
import threading
import types

import numpy as np
import pytest

from placeprint import CameraError, Result, Watcher, cameras
from placeprint.steady import Steadier
from placeprint_bench.town import photograph, place_name
from support import assert_refused, cli, grey, json_lines, write_video

WALL = np.full((480, 640, 3), 170, np.uint8)


def steadied(names, hold=3):
    """One frame a second, with a dot for no place."""
    steadier, places = Steadier(hold), ""
    for second, name in enumerate(names):
        steadier.update(Result(None if name == "." else name, "matched"), second)
        places += steadier.place or "."
    return places


@pytest.mark.parametrize(
    ("frames", "expected"),
    [
        ("aaabaaa", "..aaaaa"),
        ("a.a.a", "....a"),
        ("aaabbb", "..aaab"),
        ("aaa.....", "..aaaa.."),
        ("aaa...a...", "..aaaaaaaa"),
        ("ab.ab.", "......"),
    ],
)
def test_steadying(frames, expected):
    assert steadied(frames) == expected


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    """Ten frames a second: a place, a short wall, the place, a long wall, another, a stranger."""
    parts = [
        (photograph(0, 0), 10),
        (WALL, 5),
        (photograph(0, 1), 5),
        (WALL, 20),
        (photograph(3, 0), 10),
        (photograph(99, 0), 15),
    ]
    return write_video(
        tmp_path_factory.mktemp("video") / "a walk.mp4",
        [f for f, count in parts for _ in range(count)],
    )


def test_a_video_prints_each_change_with_its_time(model, walk):
    done = cli("watch", model, walk, "--hold", "0.95", "--budget-ms", "inf")
    assert done.stdout.splitlines() == [
        f"00:00.200  {place_name(0)}",
        "00:02.900  no place",
        f"00:04.200  {place_name(3)}",
        "00:05.900  no place",
    ]
    lines = json_lines(cli("watch", model, walk, "--every-frame", "--json", "--budget-ms", "inf"))
    assert len(lines) == 65 and {line["source"] for line in lines} == {str(walk)}
    assert [lines[12][key] for key in ("place", "reason", "frame_place", "frame_reason")] == [
        place_name(0),
        "matched",
        None,
        "too_few_keypoints",
    ]
    assert all((line["place"] is None) == (line["reason"] != "matched") for line in lines)
    assert lines[12]["info"]["opened"] == "1902-05-01"


def test_sources_that_cannot_be_used(model, tmp_path):
    (tmp_path / "notes.mp4").write_text("no video")
    assert_refused(cli("watch", model, tmp_path / "notes.mp4"), "notes.mp4", "not a video")
    assert_refused(cli("watch", model, tmp_path / "gone.mp4"), "gone.mp4", "no such video")
    assert_refused(cli("watch", model, "57"), "Camera 57 cannot be opened")
    assert_refused(cli("watch", model, "picamera"), "picamera2 is not installed")
    assert_refused(cli("watch", model, "0", "--hold", "-1"), "hold", status=2)


def test_a_cut_off_video_says_so(model, tmp_path):
    path = write_video(tmp_path / "cut.avi", [photograph(0, 0)] * 60)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 3])
    assert_refused(cli("watch", model, path), "cut.avi", "damaged")


def test_a_live_source_gives_its_newest_frame_and_says_when_it_goes():
    feed, waiting = queue.Queue(), threading.Semaphore(0)

    def read():
        waiting.release()
        return feed.get()

    frames = cameras.newest_frames(read, "The camera")
    feed.put(1)
    assert next(frames)[1] == 1
    for frame in 2, 3, 4:
        feed.put(frame)
    for _ in range(5):
        waiting.acquire()
    assert next(frames)[1] == 4
    feed.put(None)
    with pytest.raises(CameraError, match="The camera went away"):
        next(frames)


def test_a_camera_that_hangs_is_given_up(monkeypatch):
    monkeypatch.setattr(cameras, "SILENCE_SECONDS", 0.05)
    with pytest.raises(CameraError, match="no frame for"):
        next(cameras.newest_frames(threading.Event().wait, "The camera"))


def test_a_mock_pi_camera_is_asked_for_its_full_view(monkeypatch, recognizer):
    buffer, calls = np.zeros((720, 704), np.uint8), []
    buffer[:480, :640] = grey(photograph(1, 0))
    modes = [
        {"size": size, "crop_limits": (0, 0, *crop)}
        for size, crop in [
            ((640, 480), (1280, 960)),
            ((1640, 1232), (3280, 2464)),
            ((3280, 2464), (3280, 2464)),
        ]
    ]
    camera = types.SimpleNamespace(
        sensor_modes=modes,
        create_video_configuration=dict,
        configure=calls.append,
        start=lambda: None,
        capture_array=lambda stream: buffer,
        close=lambda: calls.append("closed"),
    )
    monkeypatch.setitem(sys.modules, "picamera2", types.SimpleNamespace(Picamera2=lambda: camera))
    sightings = Watcher(recognizer).watch("picamera")
    assert next(sightings).place == place_name(1)
    sightings.close()
    assert json.loads(json.dumps(calls)) == [
        {"main": {"format": "YUV420", "size": [640, 480]}, "raw": {"size": [1640, 1232]}},
        "closed",
    ]
