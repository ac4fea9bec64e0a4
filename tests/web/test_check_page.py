"""What the owner sees in a browser: the check page, the QR sheet and the page of verdicts."""

import shutil

import numpy as np
import pytest

from node_runner import run_node
from placeprint_bench import town
from site_support import write_files
from support import cli, ffmpeg

GUIDE = 'address = "https://example.org/"\nlabel = ["artist", "date"]\n'
SHEET = """place,title,Maker,Year,on_display,audio,link
Elm Bakery,The <i>Old</i> Bakery,,,,alac.m4a,"=HYPERLINK(""https://example.org/2"",""More"")"
Harbour Library,Untitled,A. Drawn,1902,,ima.wav
Old Museum,Untitled,B. Drawn,1902,,gsm.wav
River Station,,,,no,amr.m4a
"""


def write_audio(photos):
    """In codecs that Chromium does not play."""
    codecs = {"alac.m4a": "alac", "ima.wav": "adpcm_ima_wav", "gsm.wav": "libgsm_ms"}
    for name, codec in codecs.items():
        ffmpeg(photos / name, f"-f lavfi -i sine=r=8000:d=1 -c:a {codec}")
    frames = b"".join(b"\x3c" + np.random.default_rng(n).bytes(31) for n in range(50))
    bare = write_files(photos.parent, {"a.amr": b"#!AMR\n" + frames}) / "a.amr"
    ffmpeg(photos / "amr.m4a", "-i", bare, "-c copy -f 3gp")


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("check")
    photos = write_files(folder / "photos", {"guide.toml": GUIDE, "places.csv": SHEET})
    for index in range(6):
        town.save_photo(photos / f"{town.place_name(index)}.jpg", town.facade(index))
    town.save_photo(photos / "Wall.jpg", np.full((480, 640, 3), 200, np.uint8))
    write_audio(photos)
    for name, index in ("bakery", 0), ("theatre", 2), ("stranger", 77):
        town.save_photo(folder / f"{name}.jpg", town.photograph(index, 0))
    done = cli("guide", photos, "-o", folder / "site")
    assert done.returncode == 0, done.stderr
    shutil.copy(photos / "placeprint-run/places.html", folder / "site/owner.html")
    (folder / "screens").mkdir()
    return folder


def test_in_chromium(work):
    run_node("guide/check.test.js", WORK=work)
