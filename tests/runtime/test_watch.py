import numpy as np
import pytest

from placeprint import Result, Watcher
from placeprint_bench.town import photograph, place_name
from support import assert_refused, cli, json_lines, write_video

WALL = np.full((480, 640, 3), 170, np.uint8)


@pytest.mark.parametrize(
    ("frames", "expected"),
    [("0001000", "0001000"), ("0.0.0", "00000"), ("0.....", "0000.."), ("..0...1.", "..000011")],
)
def test_a_name_shows_at_once_and_is_held(recognizer, frames, expected):
    """One frame a second, with a dot for no place."""
    watcher, names = Watcher(recognizer, hold=3), {str(n): place_name(n) for n in range(2)}
    shown = [
        watcher.update(Result(names.get(sign), "matched"), second).place
        for second, sign in enumerate(frames)
    ]
    assert shown == [names.get(sign) for sign in expected]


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
        f"00:00.000  {place_name(0)}",
        "00:02.900  no place",
        f"00:04.000  {place_name(3)}",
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
    assert lines[12]["outline"] is None and lines[11]["outline"] is None
    assert all(line["confidence"] < 0.9 for line in lines if line["place"] is None)
    assert lines[12]["info"]["opened"] == "1902-05-01"


def test_sources_that_cannot_be_used(model, tmp_path):
    (tmp_path / "notes.mp4").write_text("no video")
    assert_refused(cli("watch", model, tmp_path / "notes.mp4"), "notes.mp4", "not a video")
    assert_refused(cli("watch", model, tmp_path / "gone.mp4"), "gone.mp4", "no such video")
    assert_refused(cli("watch", model, "57"), "Camera 57 cannot be opened")
    assert_refused(cli("watch", model, "picamera"), "picamera2 is not installed")
    assert_refused(cli("watch", model, "0", "--hold", "-1"), "hold", status=2)
