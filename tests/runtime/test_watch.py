import numpy as np
import pytest

from placeprint import Result
from placeprint.steady import Steadier
from placeprint_bench.town import photograph, place_name
from support import assert_refused, cli, json_lines, write_video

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
