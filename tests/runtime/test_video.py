"""Videos as cameras, editors and broken copies leave them."""

import os
import shutil

import numpy as np
import pytest
from PIL import Image

from placeprint import ImageError
from placeprint.capture.video import Video
from placeprint_bench.town import photograph
from support import ffmpeg, write_turned_video, write_video

PICTURE = photograph(0, 0)[:240, :320]


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """Six seconds of H.264 at ten frames a second, in many containers."""
    folder = tmp_path_factory.mktemp("clips")
    film = write_video(folder / "film.avi", [np.roll(PICTURE, 3 * n, 1) for n in range(60)])
    whole = ffmpeg(folder / "whole.mp4", "-i", film, "-c:v libx264 -g 10 -movflags faststart")
    copies = [
        ("-c copy", folder / f"whole.{e}") for e in ("mov", "mkv", "avi", "flv", "ts", "h264")
    ]
    ffmpeg(folder / "whole.wmv", "-i", whole, *(part for copy in copies for part in copy))
    ffmpeg(folder / "longer sound.mkv", "-i", whole, "-f lavfi -i sine=d=20 -c:v copy -c:a mp2")
    ffmpeg(folder / "unsized.mkv", "-i", whole, "-c copy -live 1")
    ffmpeg(folder / "fragments.mp4", "-i", whole, "-c copy -movflags frag_keyframe+empty_moov")
    (folder / "trailer.mp4").write_bytes(whole.read_bytes() + b"The camera's own notes" * 9)
    return folder


def assert_same_pictures(path, whole):
    times, frames = zip(*Video(path), strict=True)
    expected = [frame for _, frame in Video(whole)]
    assert np.array_equal(frames, expected) and np.all(np.diff(times) > 0)


@pytest.mark.parametrize(
    "name",
    [
        *(f"whole.{e}" for e in ("mov", "mkv", "avi", "flv", "ts", "h264")),
        "longer sound.mkv",
        "unsized.mkv",
        "fragments.mp4",
        "trailer.mp4",
    ],
)
def test_a_whole_video_gives_every_frame(clips, name):
    assert_same_pictures(clips / name, clips / "whole.mp4")
    assert Video(clips / name).lasts_over(2) and not Video(clips / name).lasts_over(7)


def test_a_trimmed_video_gives_the_frames_that_it_shows(clips, tmp_path):
    one_key = ffmpeg(
        tmp_path / "one key.mp4", "-i", clips / "whole.mp4", "-c:v libx264 -g 99 -sc_threshold 0"
    )
    video = Video(ffmpeg(tmp_path / "trimmed.mp4", "-ss 4 -i", one_key, "-c copy"))
    assert np.array_equal(
        [frame for _, frame in video], [frame for _, frame in Video(one_key)][40:]
    )
    assert video.lasts_over(1) and not video.lasts_over(3)


@pytest.mark.parametrize(
    "name",
    [
        "whole.mp4",
        "whole.mov",
        "whole.mkv",
        "whole.avi",
        "whole.flv",
        "whole.wmv",
        "longer sound.mkv",
        "fragments.mp4",
    ],
)
def test_a_cut_off_video_says_so(clips, tmp_path, name):
    assert len(list(Video(clips / name))) == 60
    data = (clips / name).read_bytes()
    for share in 0.4, 0.95:
        (tmp_path / name).write_bytes(data[: int(share * len(data))])
        with pytest.raises(ImageError, match=f"{name}: is damaged .it is cut off"):
            list(Video(tmp_path / name))


@pytest.mark.parametrize(("end", "cause"), [(1, "cut off"), (0.6, "frames are lost")])
def test_a_video_with_zeros_for_frames_says_so(clips, tmp_path, end, cause):
    data = np.fromfile(clips / "whole.mp4", np.uint8)
    data[int(0.4 * len(data)) : int(end * len(data))] = 0
    data.tofile(tmp_path / "a.mp4")
    with pytest.raises(ImageError, match=cause):
        list(Video(tmp_path / "a.mp4"))


@pytest.mark.parametrize("name", ["金閣寺 100%d.mp4", os.fsdecode(b"caf\xe9.mp4")])
def test_any_file_name_will_do(clips, tmp_path, name):
    assert_same_pictures(shutil.copy(clips / "whole.mp4", tmp_path / name), clips / "whole.mp4")


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_phone_s_video_comes_upright(tmp_path, turns):
    path = write_turned_video(tmp_path / "portrait.mp4", [PICTURE] * 2, turns)
    played = np.asarray(Image.open(ffmpeg(tmp_path / "played.png", "-i", path, "-frames 1")))
    for frame in played, next(iter(Video(path)))[1][:, :, ::-1]:
        assert np.abs(frame - PICTURE.astype(float)).mean() < 6
