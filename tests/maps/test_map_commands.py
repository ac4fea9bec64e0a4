"""`placeprint map`, and `evaluate` on a walk."""

import numpy as np
import pytest

from placeprint import Map
from placeprint.errors import TableError
from placeprint_bench.walks import read_positions
from support import assert_refused, cli, json_lines, write_video


@pytest.fixture(scope="module")
def walks(street, tmp_path_factory):
    """A lap and a half, and half of another lap. Positions are on a circle, one unit apart."""
    folder, turns = tmp_path_factory.mktemp("walks"), np.arange(60) * np.pi / 20
    rows = [f"{n},{6.4 * np.cos(turn)},{6.4 * np.sin(turn)}" for n, turn in enumerate(turns)]
    for name, frames in ("long", street(0) + street(1)[:20]), ("short", street(2)[:20]):
        write_video(folder / f"{name}.avi", [np.dstack([frame] * 3) for frame in frames], 2)
        (folder / f"{name}.csv").write_text("\n".join(["frame,x,y", *rows[: len(frames)]]))
    return folder


def test_map_prints_loops_writes_its_page_and_can_look_again(walks, tmp_path):
    site, page = tmp_path / "site.map", tmp_path / "site.html"
    done = cli("map", walks / "long.avi", "-o", site, "--budget-ms", "inf", "--report", page)
    *loops, summary = done.stdout.splitlines()
    assert len(loops) >= 10 and all("loop to keyframe" in line for line in loops)
    assert summary.startswith(f"60 frames: {len(Map(site).keyframes)} new keyframes")
    assert page.read_text("utf-8").count("<figure>") >= 6
    assert f"a map of {len(Map(site).keyframes)} keyframes" in cli("inspect", site).stdout
    before = site.read_bytes()
    again = cli("map", walks / "short.avi", "-o", site, "--budget-ms", "inf", "--no-add", "--json")
    lines = json_lines(again)
    assert len(lines) == 20 and site.read_bytes() == before
    assert len(lines[5]["loop"]["points"]) == len(lines[5]["loop"]["keyframe_points"]) > 20


def test_map_leaves_nothing_behind_a_wrong_source(walks, tmp_path):
    assert_refused(cli("map", tmp_path / "no.mp4", "-o", tmp_path / "a.map"), "no such video")
    assert not list(tmp_path.iterdir())
    assert_refused(cli("map", walks / "short.avi", "-o", walks / "long.avi"), "is not a map")


def test_evaluate_gives_precision_and_recall(walks, tmp_path):
    def figures(*arguments):
        (line,) = json_lines(cli("evaluate", *arguments, "--tolerance", 5.5, "--json", cwd=walks))
        return line

    alone = figures("long.avi", "--positions", "long.csv")
    assert alone["precision"] == 1 and alone["counts"]["revisits"] == 25 and alone["recall"] >= 0.8
    wrong = tmp_path / "wrong.csv"
    wrong.write_text("x y\n" + "6.4 0\n" * 20)
    second = figures("long.avi", "short.avi", "--positions", "long.csv", "--positions", wrong)
    assert second["counts"]["loops"] == 20 and 0.2 <= second["precision"] == second["recall"] <= 0.4
    done = cli("evaluate", "short.avi", "--positions", "long.csv", "--tolerance", 1, cwd=walks)
    assert done.returncode == 1 and "60 positions, but short.avi has 20 frames" in done.stderr


@pytest.mark.parametrize(
    "content",
    [
        b"1.5,2\n3,4",
        b"\xef\xbb\xbfX,Y\r\n1.5,2\r\n3,4\r\n,\r\n",
        b'"seconds";"x";"y"\n0;1,5;2\n1;3;4\n',
        b"y  x\n2 1.5\n\n4 3\n",
        "x\ty\r1.5\t2\r3\t4".encode("utf-16"),
    ],
)
def test_positions_are_read_as_users_save_them(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content)
    assert read_positions(tmp_path / "a.csv").tolist() == [[1.5, 2], [3, 4]]


@pytest.mark.parametrize(
    "content", ["", "x,y", "1,2,3,4", "lat,lon\n1,2", "1,2\n3", "x\n1,5", "nan"]
)
def test_unclear_positions_are_refused(tmp_path, content):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(TableError, match=r"a\.csv"):
        read_positions(tmp_path / "a.csv")
